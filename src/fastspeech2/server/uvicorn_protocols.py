"""uvicorn's HTTP and WebSocket protocols, which here record activity and limit their buffers."""

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from fastspeech2.server.client import CLIENT

MAX_MESSAGE_FRAMES = 100_000  # empty frames would never reach the limit on a message's size
MAX_UNREAD_BYTES = 1_000_000  # audio waits for the client to read, but answers to pings do not


class Http(H11Protocol):
    def data_received(self, data: bytes) -> None:
        CLIENT.get().record_received(data)
        super().data_received(data)

    def on_response_complete(self) -> None:
        CLIENT.get().has_sent = False
        super().on_response_complete()


class WebSocket(WebSocketsSansIOProtocol):
    def data_received(self, data: bytes) -> None:
        CLIENT.get().record_received(data)
        super().data_received(data)
        if len(self.frames) > MAX_MESSAGE_FRAMES:
            self.transport.abort()

    def handle_ping(self) -> None:
        unread = self.transport.get_write_buffer_size()
        if unread > MAX_UNREAD_BYTES + self.config.ws_max_size:
            self.transport.abort()
        elif not self.transport.is_closing():  # or else asyncio logs each write
            super().handle_ping()
