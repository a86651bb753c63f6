"""Several worker processes behind the same ports: starting, replacing and stopping them."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import NamedTuple

from fastspeech2.errors import InputError
from fastspeech2.server.counters import ROW_BYTES, Counters
from fastspeech2.server.listeners import Listeners
from fastspeech2.server.log_filter import RepeatFilter
from fastspeech2.server.settings import Settings

log = logging.getLogger(__name__)
retry_log = log.getChild("retry")
retry_log.addFilter(RepeatFilter())

MAX_WORKERS = 256
RETRY_SECONDS = 5  # after a worker failed to start


class Assignment(NamedTuple):
    """What a worker is sent. The sockets and the counters are descriptors that it inherits."""

    settings: Settings
    number: int
    counters: int
    listeners: list[int]


def check_workers(count: int) -> None:
    if not 1 <= count <= MAX_WORKERS:
        raise InputError(f"the number of workers must be from 1 to {MAX_WORKERS}, not {count}")
    if count > 1 and sys.platform == "win32":  # its event loop cannot share a listening socket
        raise InputError("--workers needs Linux or macOS: on Windows, use --threads")


class Supervisor:
    """It serves nothing itself. Each worker loads the voices, and accepts its own connections."""

    def __init__(self, settings: Settings, listeners: Listeners, count: int):
        self._settings, self._listeners, self._count = settings, listeners, count
        self._processes: set[asyncio.subprocess.Process] = set()
        self._ready: set[int] = set()  # the numbers of the workers that are serving
        self._all_started, self._stopping = asyncio.Event(), asyncio.Event()

    def run_until_stopped(self, announce: Callable[[], Awaitable[None]]) -> None:
        with TemporaryFile() as self._counters_file:
            self._counters_file.truncate(self._count * ROW_BYTES)
            asyncio.run(self._run(announce))

    async def _run(self, announce: Callable[[], Awaitable[None]]) -> None:
        async def announce_when_started() -> None:
            await self._all_started.wait()
            await announce()

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self._on_signal, number)
        announcing = asyncio.create_task(announce_when_started())
        keeping = asyncio.gather(*map(self._keep, range(self._count)), return_exceptions=True)
        await self._stopping.wait()
        announcing.cancel()
        await asyncio.wait([announcing])
        for error in filter(None, await keeping):
            raise error

    def _on_signal(self, number: int) -> None:
        if not self._stopping.is_set():
            if jobs := Counters.in_file(self._counters_file.fileno()).total("jobs"):
                log.info("Finishing %d requests. Ctrl-C stops at once.", jobs)
            self._stop(signal.SIGTERM)
        elif number == signal.SIGINT:
            self._stop(signal.SIGKILL)

    def _stop(self, number: int) -> None:
        self._stopping.set()
        self._listeners.close()
        for process in self._processes:
            with suppress(ProcessLookupError):
                os.kill(process.pid, number)  # `send_signal` could reap it before asyncio does

    async def _keep(self, number: int) -> None:
        """Keep one worker running until the server stops."""
        counters = Counters.in_file(self._counters_file.fileno(), number)
        try:
            while not self._stopping.is_set():
                try:
                    await self._run_worker(number)
                except (InputError, OSError, ImportError) as error:
                    is_lasting = not isinstance(error, ChildProcessError)  # unlike a kill
                    if not self._all_started.is_set() or (is_lasting and not self._ready):
                        raise
                    retry_log.warning("A worker cannot start, and will be tried again: %s", error)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._stopping.wait(), RETRY_SECONDS)
                counters.clear_gauges()
                counters.add("worker_restarts", not self._stopping.is_set())
        except Exception:
            self._stop(signal.SIGTERM)
            raise

    async def _run_worker(self, number: int) -> None:
        """Return when the worker has ended. Raise its error if it could not start."""
        counters = self._counters_file.fileno()
        listeners = [sock.fileno() for sock in self._listeners if sock is not None]
        ours, theirs = socket.socketpair()
        with ours:  # the worker ends at once if this closes, as it does if this process is killed
            with theirs:
                process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "fastspeech2.server.worker_process"),
                    stdin=theirs.fileno(),
                    pass_fds=[counters, *listeners],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                    start_new_session=True,  # so that Ctrl-C reaches only this process
                )
            self._processes.add(process)
            if self._stopping.is_set():
                self._stop(signal.SIGTERM)
            failure = await _exchange(ours, Assignment(self._settings, number, counters, listeners))
            if failure is None:
                self._ready.add(number)
                if len(self._ready) == self._count:
                    self._all_started.set()
            status = await process.wait()
        self._processes.remove(process)
        self._ready.discard(number)
        if not self._stopping.is_set():
            if failure is not None:
                raise failure
            cause = signal.strsignal(-status) if status < 0 else f"Status {status}"
            log.warning("%s: worker %d ended, and another is starting", cause, process.pid)


async def _exchange(channel: socket.socket, assignment: Assignment) -> Exception | None:
    """Send a worker its assignment, and return the error that keeps it from starting, if any."""
    loop, answer = asyncio.get_running_loop(), b""
    channel.setblocking(False)
    with suppress(ConnectionError):
        await loop.sock_sendall(channel, pickle.dumps(assignment))
        while piece := await loop.sock_recv(channel, 4096):
            answer += piece
    return pickle.loads(answer) if answer else ChildProcessError("a worker ended as it started")
