"""Starting the server, and stopping it without cutting off a request."""

import asyncio
import gc
import logging
import signal
import socket
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from types import FrameType
from typing import Any

import uvicorn

from fastspeech2.server import app, uvicorn_protocols, warnings
from fastspeech2.server.cleanup import IdleCleanup
from fastspeech2.server.connections import Connections
from fastspeech2.server.counters import Counters
from fastspeech2.server.listeners import Listeners
from fastspeech2.server.protocols import wyoming
from fastspeech2.server.scheduler import MAX_BUFFERED_SECONDS, Scheduler, first_completed
from fastspeech2.server.service import Service
from fastspeech2.server.settings import Settings
from fastspeech2.server.voices import VoiceRegistry

log = logging.getLogger(__name__)

WINDOWS_RESET = 64  # ERROR_NETNAME_DELETED: a client left while it was being accepted


class Server(uvicorn.Server):
    """The whole server, or one of its workers."""

    def __init__(
        self,
        settings: Settings,
        listeners: Listeners,
        announce: Callable[[], Awaitable[None]],
        counters: Counters | None = None,
    ):
        """announce: runs once the server is ready, and is cancelled when it begins to stop."""
        voices = VoiceRegistry(
            settings.voices, settings.lexicon, settings.encoding, settings.vocoder
        )
        scheduler = Scheduler(settings.limits, settings.threads, counters)
        service = Service(voices, scheduler, settings.unreadable)
        config = uvicorn.Config(
            app.build(service, settings.access),
            loop="asyncio",  # on Windows the proactor, as select() takes only 512 sockets there
            http=uvicorn_protocols.Http,
            ws=uvicorn_protocols.WebSocket,
            ws_max_size=service.limits.message_bytes,
            ws_ping_timeout=MAX_BUFFERED_SECONDS
            + service.limits.timeout_seconds,  # a ping waits behind the audio
            ws_per_message_deflate=False,
            lifespan="off",
            log_config=None,
            log_level="critical",  # its lines may quote a request, and RequestGuard logs failures
            access_log=False,
            proxy_headers=False,
            server_header=False,
        )
        super().__init__(config)
        self._service, self._listeners, self._announce = service, listeners, announce
        self._cleanup = IdleCleanup(service.scheduler, self.server_state)
        self._tasks: list[asyncio.Future[None]] = []  # cancelled as soon as the server is stopping

    def run_until_stopped(self) -> None:
        # Rendering a sentence releases the GIL hundreds of times. Beside a thread that holds
        # the GIL, it would wait the default 5 ms each time to get it back.
        sys.setswitchinterval(0.0005)
        gc.freeze()
        gc.disable()  # IdleCleanup collects instead
        with warnings.diverted():
            self.run([])  # `startup` accepts the connections, so uvicorn gets no socket

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        asyncio.get_running_loop().set_exception_handler(_report)
        counters, listeners = self._service.scheduler.counters, self._listeners
        counters.beat()
        accept = Connections(self._service.limits.connections // counters.workers, counters).accept
        http = partial(uvicorn_protocols.Http, self.config, self.server_state, {})
        tasks = [self._announce(), accept(listeners.http, http)]
        if listeners.wyoming is not None:
            tasks.append(accept(listeners.wyoming, partial(wyoming.protocol, self._service)))
        self._tasks = [*map(asyncio.ensure_future, tasks)]

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, it does not raise the signal again, so a clean stop exits with 0."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = True

    async def on_tick(self, counter: int) -> bool:
        self._service.scheduler.counters.beat()
        self._service.scheduler.count_texts()
        self._cleanup.run()
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Let requests finish first: uvicorn would cut WebSockets, and does not know Wyoming."""
        scheduler = self._service.scheduler
        scheduler.is_closing = True
        scheduler.counters.set("heartbeat", 0)
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        if scheduler.jobs:
            log.info("Finishing %d requests. Ctrl-C stops at once.", len(scheduler.jobs))
        await self._cleanup.run_until(lambda: scheduler.is_idle() or self.force_exit)
        await first_completed(super().shutdown(sockets), self._cleanup.run_until(lambda: False))


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """On Windows, asyncio would log a traceback for each client that resets its connection."""
    error = context.get("exception")
    if not isinstance(error, ConnectionError) and getattr(error, "winerror", 0) != WINDOWS_RESET:
        loop.default_exception_handler(context)
