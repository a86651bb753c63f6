"""Accepting connections, and closing idle ones when there is no room for more."""

import asyncio
import errno
import logging
import socket
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from fastspeech2.server.client import CLIENT, Client
from fastspeech2.server.counters import REQUEST_WEIGHT, Counters
from fastspeech2.server.log_filter import RepeatFilter

log = logging.getLogger(__name__)
log.addFilter(RepeatFilter())

SPARE_FILES = 64  # file descriptors that are reserved for other uses than connections
GRACE_SECONDS = 0.25  # a client that sent bytes this recently is never closed


class _WatchedSocket(socket.socket):
    """Reports its closing, whichever protocol has the connection by then."""

    def __init__(self, sock: socket.socket, on_close: Callable[[], None]):
        super().__init__(sock.family, sock.type, sock.proto, sock.detach())
        self._on_close = on_close

    def close(self) -> None:
        self._on_close()
        super().close()


class Connections:
    """Replaces asyncio's servers, which accept without limit and log every failure.

    On Windows, they also stop listening for good if one client leaves while it is being accepted.
    """

    def __init__(self, wanted: int, counters: Counters):
        self._counters, files = counters, _allow_files(wanted + SPARE_FILES)
        self._max_open = min(max(files - SPARE_FILES, files // 2), wanted)
        self._open: dict[Client, asyncio.Transport] = {}

    async def accept(
        self, listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
    ) -> None:
        """Accept connections until cancelled, and then close the listener."""
        listener.setblocking(False)
        with listener:
            while True:
                try:
                    await self._connect(await self._next(listener), protocol)
                except OSError as error:  # the client has left, or files took the spare descriptors
                    if error.errno in (errno.EMFILE, errno.ENFILE):
                        await self._close_one()
                    await asyncio.sleep(0.001)
                while len(self._open) > self._max_open:
                    await self._close_one()

    async def _next(self, listener: socket.socket) -> socket.socket:
        """Accept a connection, but leave it to another worker if that one has less to do.

        Left to the system, the worker that wakes first would take a whole burst of connections.
        """
        if self._counters.workers == 1:
            return (await asyncio.get_running_loop().sock_accept(listener))[0]
        while True:
            await _readable(listener)
            if self._counters.is_least_loaded():
                with suppress(BlockingIOError):
                    return listener.accept()[0]
            else:
                await asyncio.sleep(0.001)

    async def _connect(self, sock: socket.socket, protocol: Callable[[], asyncio.Protocol]) -> None:
        CLIENT.set(client := Client())
        sock = _WatchedSocket(sock, partial(self._forget, client))
        transport, _ = await asyncio.get_running_loop().connect_accepted_socket(protocol, sock)
        if sock.fileno() != -1:
            self._open[client] = transport
            self._counters.set("connections", len(self._open))

    def _forget(self, client: Client) -> None:
        self._open.pop(client, None)
        self._counters.set("connections", len(self._open))

    async def _close_one(self) -> None:
        limit = self._max_open * self._counters.workers
        log.warning("Too many connections (the limit is %d): closing idle ones", limit)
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


async def _readable(sock: socket.socket) -> None:
    loop, is_readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(sock, is_readable.set)
    try:
        await is_readable.wait()
    finally:
        loop.remove_reader(sock)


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
