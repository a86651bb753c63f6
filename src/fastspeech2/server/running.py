"""Listening, and stopping without cutting anybody off."""

import asyncio
import gc
import logging
import signal
import socket
import sys
import time
from collections.abc import Callable
from ipaddress import ip_address
from types import FrameType
from typing import Any

import uvicorn

from fastspeech2.errors import InputError
from fastspeech2.server import app, notices, wyoming
from fastspeech2.server.access import Access
from fastspeech2.server.scheduler import AHEAD, race
from fastspeech2.server.service import Service

log = logging.getLogger(__name__)

# Bytes that the system holds for a client. Left alone, it takes minutes of audio for one that
# reads nothing.
BUFFER = 65_536


def is_loopback(host: str) -> bool:
    return ip_address(_resolve(host, 0)[1][0]).is_loopback


def bind(host: str, port: int) -> socket.socket:
    if not 0 <= port < 65_536:
        raise InputError(f"a port is from 0 to 65535, not {port}")
    family, address = _resolve(host, port)
    try:
        sock = socket.create_server(address, family=family, dualstack_ipv6=host == "::")
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from error
    sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, BUFFER)
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sock


def address(sock: socket.socket) -> str:
    host, port, *_ = sock.getsockname()
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _resolve(host: str, port: int) -> tuple[socket.AddressFamily, tuple[str, int]]:
    """IPv4 first, which is what most clients try for a name like localhost."""
    try:
        family, *_, found = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot listen on {host!r}: it is no address of this machine") from error
    return family, (str(found[0]), port)


class Server(uvicorn.Server):
    def __init__(
        self, service: Service, access: Access, http: socket.socket, home: socket.socket | None
    ):
        """home: for Wyoming."""
        config = uvicorn.Config(
            app.build(service, access),
            http="h11",
            ws="websockets-sansio",
            ws_max_size=service.limits.message,
            ws_ping_timeout=AHEAD + service.limits.patience,  # a ping waits behind the audio
            ws_per_message_deflate=False,
            lifespan="off",
            log_config=None,
            log_level="critical",  # its lines may quote a request, and the gate reports failures
            access_log=False,
            proxy_headers=False,
            server_header=False,
        )
        super().__init__(config)
        self._service, self._http, self._home = service, http, home
        self._idle: dict[tuple[object, object], float] = {}  # since when
        self._collecting = time.monotonic()

    def run_until_stopped(self) -> None:
        # A sentence gives up the interpreter's lock hundreds of times. Beside a thread that does
        # not, it would wait the usual 5 ms each time.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        gc.disable()  # see _collect
        with notices.diverted():
            self.run([self._http])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._home is not None:
            self.servers.append(await wyoming.listen(self._service, self._home))
            log.info("Wyoming on tcp://%s", address(self._home))
        log.info(
            "The studio is at http://%s, and the API at /v1. Ctrl-C stops.", address(self._http)
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """As uvicorn's, but a clean stop is a success, and not the signal raised again."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

    async def on_tick(self, counter: int) -> bool:
        self._tidy()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn would close WebSockets at once, and knows nothing of Wyoming."""
        scheduler = self._service.scheduler
        scheduler.is_closing = True
        for server in self.servers:
            server.close()
        self.servers = []
        if scheduler.jobs:
            log.info("Finishing %d requests. Ctrl-C stops at once.", len(scheduler.jobs))
        await self._tidy_until(lambda: scheduler.is_idle() or self.force_exit)
        await race(super().shutdown(sockets), self._tidy_until(lambda: False))

    async def _tidy_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self._tidy()
            await asyncio.sleep(0.05)

    def _tidy(self) -> None:
        self._sweep()
        self._collect()

    def _collect(self) -> None:
        """By the clock, with a fiftieth of the time at most.

        Python goes by counts. So it would stop every thread again and again while a Score is read,
        and leave for long the few objects that hold an encoder or a cancelled request.
        """
        if (began := time.monotonic()) > self._collecting and gc.get_count()[0] > 100:
            gc.collect()
            self._collecting = began + max(50 * (time.monotonic() - began), 0.5)

    def _sweep(self) -> None:
        """uvicorn waits for ever on half a request, and on closing what a client does not read."""
        now, before, self._idle = time.monotonic(), self._idle, {}
        for connection in list(self.server_state.connections):
            cycle: Any = getattr(connection, "cycle", False)  # a WebSocket has none
            transport, is_answered = connection.transport, bool(cycle and cycle.response_complete)
            if cycle is None or is_answered or transport.is_closing():
                since = self._idle[connection, cycle] = before.get((connection, cycle), now)
                is_playing = is_answered and transport.get_write_buffer_size() > 0
                if now > since + self._service.limits.patience + AHEAD * is_playing:
                    transport.abort()
