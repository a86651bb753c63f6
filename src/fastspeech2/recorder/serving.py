"""Serving the recording page to this machine alone, until Ctrl-C."""

import logging
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn
from starlette.types import ASGIApp

from fastspeech2.errors import InputError
from fastspeech2.server import listeners

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
# At the same address, the browser remembers its permission, and a tab that is open goes on working.
USUAL_PORT = 8010
MAX_SHUTDOWN_SECONDS = 5


def listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(InputError):
            return listeners.bind(HOST, USUAL_PORT)
    return listeners.bind(HOST, port or 0)


def serve(app: ASGIApp, sock: socket.socket, opens_browser: bool) -> None:
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="critical",  # RequestGuard logs failures
        timeout_graceful_shutdown=MAX_SHUTDOWN_SECONDS,
    )
    url = f"http://{listeners.address(sock)}"
    with suppress(KeyboardInterrupt):
        log.info("Open %s to record. Each sentence is saved at once, and Ctrl-C stops.", url)
        if opens_browser:  # on a thread, since some browsers return only when they close
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        uvicorn.Server(config).run([sock])
