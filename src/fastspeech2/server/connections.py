"""Accepting connections, and closing idle ones when there is no room for more."""

import asyncio
import errno
import logging
import socket
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from fastspeech2.server.client import CLIENT, Client
from fastspeech2.server.log_filter import RepeatFilter

log = logging.getLogger(__name__)
log.addFilter(RepeatFilter())

SPARE_FILES = 64  # file descriptors that are reserved for other uses than connections
GRACE_SECONDS = 0.25  # a client that sent bytes this recently is never closed
REQUEST_WEIGHT = 8  # a connection in mid-request is worth this many idle ones


class Connections:
    """Replaces asyncio's servers, which accept without limit and log every failure.

    On Windows, they also stop listening for good if one client leaves while it is being accepted.
    """

    def __init__(self, wanted: int):
        files = _allow_files(wanted + SPARE_FILES)
        self._max_open = max(files - SPARE_FILES, files // 2)
        self._open: dict[Client, asyncio.Transport] = {}

    async def accept(
        self, listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
    ) -> None:
        """Accept connections until cancelled, and then close the listener."""
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        with listener:
            while True:
                try:
                    sock, _ = await loop.sock_accept(listener)
                    CLIENT.set(client := Client())
                    self._open[client], _ = await loop.connect_accepted_socket(protocol, sock)
                except OSError as error:  # the client has left, or files took the spare descriptors
                    if error.errno in (errno.EMFILE, errno.ENFILE):
                        self._forget_closed()
                        await self._close_one()
                    await asyncio.sleep(0.001)
                while self._is_overfull():
                    await self._close_one()

    def _is_overfull(self) -> bool:
        if len(self._open) > self._max_open:
            self._forget_closed()
        return len(self._open) > self._max_open

    def _forget_closed(self) -> None:
        self._open = {
            client: transport
            for client, transport in self._open.items()
            if not transport.is_closing() or transport.get_write_buffer_size()
        }

    async def _close_one(self) -> None:
        log.warning("Too many connections (the limit is %d): closing idle ones", self._max_open)
        client = self._choose_to_close()
        if client and time.monotonic() > client.last_received + GRACE_SECONDS:
            self._open.pop(client).abort()
        else:
            await asyncio.sleep(0.01)

    def _choose_to_close(self) -> Client | None:
        """Choose the longest-silent client of the commonest kind, so a flood evicts only itself."""
        kinds = defaultdict(list)
        for client, transport in self._open.items():
            if not (client.job and client.job.is_working):
                is_in_request = bool(client.job or transport.get_write_buffer_size())
                kinds[is_in_request, client.has_sent, type(transport.get_protocol())].append(client)
        if not kinds:
            return None
        kind = max(kinds, key=lambda kind: len(kinds[kind]) / (REQUEST_WEIGHT if kind[0] else 1))
        return min(kinds[kind], key=lambda client: client.last_received)


def _allow_files(wanted: int) -> int:
    """Raise the limit on open files towards `wanted`, and return it. macOS begins with 256."""
    try:
        import resource
    except ImportError:  # Windows, where sockets have no such limit
        return wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
