"""Serving, and stopping without cutting anybody off."""

import gc
import logging
import signal
import socket
import sys
from types import FrameType

import uvicorn

from fastspeech2.server import app, notices, wyoming
from fastspeech2.server.access import Access
from fastspeech2.server.janitor import Janitor
from fastspeech2.server.scheduler import AHEAD, race
from fastspeech2.server.service import Service
from fastspeech2.server.sockets import address

log = logging.getLogger(__name__)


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
        self._janitor = Janitor(service.scheduler, self.server_state)

    def run_until_stopped(self) -> None:
        # A sentence gives up the interpreter's lock hundreds of times. Beside a thread that does
        # not, it would wait the usual 5 ms each time.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        gc.disable()  # the janitor collects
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
        self._janitor.tidy()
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
        await self._janitor.tidy_until(lambda: scheduler.is_idle() or self.force_exit)
        await race(super().shutdown(sockets), self._janitor.tidy_until(lambda: False))
