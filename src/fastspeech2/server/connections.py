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

SPARE_FILES = 64  # descriptors kept for what is no connection
GRACE_SECONDS = 0.25  # in which a client that was just heard is not closed
REQUEST_WEIGHT = 8  # idle connections, that count as much as one that is in mid-request


class Connections:
    """asyncio's own servers accept without limit, and log every failure.

    On Windows, they also stop listening for good if one client leaves while it is being accepted.
    """

    def __init__(self, wanted: int):
        files = _allow_files(wanted + SPARE_FILES)
        self._most = max(files - SPARE_FILES, files // 2)
        self._open: dict[Client, asyncio.Transport] = {}

    async def accept(
        self, listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
    ) -> None:
        """Until it is cancelled. Then it closes the listener."""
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
        if len(self._open) > self._most:
            self._forget_closed()
        return len(self._open) > self._most

    def _forget_closed(self) -> None:
        self._open = {
            client: transport
            for client, transport in self._open.items()
            if not transport.is_closing() or transport.get_write_buffer_size()
        }

    async def _close_one(self) -> None:
        log.warning("Too many connections (the limit is %d): closing idle ones", self._most)
        client = self._idlest()
        if client and time.monotonic() > client.heard + GRACE_SECONDS:
            self._open.pop(client).abort()
        else:
            await asyncio.sleep(0.01)

    def _idlest(self) -> Client | None:
        """The longest silent of the commonest kind, so that a flood displaces only its like."""
        kinds = defaultdict(list)
        for client, transport in self._open.items():
            if not (client.job and client.job.is_working):
                is_in_request = bool(client.job or transport.get_write_buffer_size())
                kinds[is_in_request, client.has_sent, type(transport.get_protocol())].append(client)
        if not kinds:
            return None
        kind = max(kinds, key=lambda kind: len(kinds[kind]) / (REQUEST_WEIGHT if kind[0] else 1))
        return min(kinds[kind], key=lambda client: client.heard)


def _allow_files(wanted: int) -> int:
    """How many of these descriptors the process may have. macOS begins with only 256."""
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
