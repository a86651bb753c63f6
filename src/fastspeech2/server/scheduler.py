"""Shares the cores: the next step goes to the client that will run out of audio first."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from enum import Enum, auto
from queue import PriorityQueue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

from fastspeech2.server import warnings
from fastspeech2.server.client import CLIENT, Client
from fastspeech2.server.counters import Counters, ProtocolName
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits
from fastspeech2.speech.result import Speech

TURN_SECONDS = 0.01  # after this much work, a job gives way at its next yield point
WORK_PENALTY = 30  # seconds of delay, for each second of work that gave no audio
MAX_BUFFERED_SECONDS = 300  # of audio that a client is assumed to be still playing
LARGE_BODY_BYTES = 100_000  # a request body over this size is parsed as a long step
SLICE_BYTES = 32_768  # sent at a time; a whole number of samples


class YieldPoint(Enum):
    """A point at which a job may give way, and how long its next step is."""

    SHORT = auto()
    LONG = auto()  # long steps have their own thread, so that no short step waits for one


class Part(NamedTuple):
    """Bytes to send, and the seconds of audio in them."""

    data: bytes
    seconds: float = 0.0
    chunk: Speech | None = None  # the chunk whose audio begins in this part
    is_last: bool = False  # no step is taken after it, which saves a turn

    def slices(self) -> Iterator["Part"]:
        for at in range(0, len(self.data), SLICE_BYTES):
            data = self.data[at : at + SLICE_BYTES]
            yield Part(data, self.seconds * len(data) / len(self.data), None if at else self.chunk)


Step = YieldPoint | Part
Steps = Iterator[Step]
T = TypeVar("T")


class WorkerPool:
    """Threads that run the queued function with the earliest deadline."""

    def __init__(self, threads: int):
        self._queue: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]] = (
            PriorityQueue()
        )
        self._count = itertools.count()
        for _ in range(threads):
            Thread(target=self._work, daemon=True).start()

    async def run(self, deadline: float, turn: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._queue.put((deadline, next(self._count), turn, future))
        return await asyncio.wrap_future(future)

    def _work(self) -> None:
        while True:
            self._run_next()  # a separate call, so that an idle thread keeps no request alive

    def _run_next(self) -> None:
        *_, turn, future = self._queue.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(turn())
            except Exception as error:
                future.set_exception(error)


class Scheduler:
    """The jobs of one worker. Its limits count those of all workers."""

    def __init__(self, limits: Limits, threads: int, counters: Counters | None = None):
        self.limits, self.counters, self.is_closing = limits, counters or Counters(), False
        self.pools = {YieldPoint.SHORT: WorkerPool(threads), YieldPoint.LONG: WorkerPool(1)}
        self.jobs: set[ScheduledJob] = set()
        self._sessions: set[Client] = set()

    @contextmanager
    def job(
        self, protocol: ProtocolName = "http", began_before_closing: bool = False
    ) -> Iterator["ScheduledJob"]:
        """Admit a job, which counts against the request limit only while it is working.

        began_before_closing: admit it even though the server is now shutting down.
        """
        if self.is_closing and not began_before_closing:
            raise ApiError(503, "shutting_down", "the server is shutting down")
        self.check_room()
        client = CLIENT.get(Client())
        client.job = job = ScheduledJob(self, protocol)
        self.jobs.add(job)
        self.counters.add("jobs")
        self.counters.add(("requests", protocol))
        try:
            yield job
        finally:
            self.jobs.remove(job)
            self.counters.add("jobs", -1)
            job.size, client.job = 0, None
            if client in self._sessions:
                self.count_texts()

    def check_room(self, size: int = 0) -> None:
        """Raise 429 if the server is busy. size: the bytes of a body that have arrived.

        Large bodies share a budget of their own, so that they never keep out a small one.
        """
        is_full = self.counters.total("working") >= self.limits.requests
        if size > LARGE_BODY_BYTES:
            is_full |= self.counters.total("large_body_bytes") > 4 * self.limits.score_bytes
        if is_full:
            raise _queue_full()

    @contextmanager
    def working(self, job: "ScheduledJob") -> Iterator[None]:
        """Count a job against the request limit, which may refuse only its first text."""
        self.counters.add("working")  # before the check, or two workers could take the last place
        try:
            job.is_working = True
            if not job.has_text:
                if self.counters.total("working") > self.limits.requests:
                    raise _queue_full()
                job.has_text = True
                if job.protocol != "http":
                    self.count_texts()
            yield
        finally:
            self.counters.add("working", -1)
            job.is_working, job.idle_since = False, time.monotonic()

    @contextmanager
    def session(self) -> Iterator[None]:
        """Admit a connection that stays open between jobs. Idle ones count against no limit."""
        self.count_texts()
        if self.counters.total("texts") >= 4 * self.limits.requests:
            raise ApiError(429, "queue_full", "too many texts are in progress: try again soon")
        self._sessions.add(client := CLIENT.get())
        try:
            yield
        finally:
            self._sessions.remove(client)

    def count_texts(self) -> None:
        """Update the count of unfinished texts, which also falls as their clients stay silent."""
        jobs = (client.job for client in self._sessions if client.job)
        self.counters.set("texts", sum(job.has_text and job.is_active for job in jobs))

    def is_idle(self) -> bool:
        return not any(job.is_active for job in self.jobs)


class ScheduledJob:
    """One text or Score, from its request to its last audio."""

    def __init__(self, scheduler: Scheduler, protocol: ProtocolName):
        self.scheduler, self.protocol = scheduler, protocol
        self.is_working, self.idle_since = False, time.monotonic()
        self.has_text = False  # Wyoming starts a job before any text has arrived
        self._size = 0
        self.warnings: warnings.Warnings = {}
        # When the client will have played all its audio, if it plays at once.
        self._played_until = 0.0
        self._work_seconds = 0.0  # seconds, since it was last sent audio
        self._has_audio = False

    @property
    def size(self) -> int:
        """The bytes of its request."""
        return self._size

    @size.setter
    def size(self, size: int) -> None:
        old, new = (one * (one > LARGE_BODY_BYTES) for one in (self._size, size))
        self.scheduler.counters.add("large_body_bytes", new - old)
        self._size = size

    @property
    def is_active(self) -> bool:
        """False once the client has taken too long to send more text."""
        return (
            self.is_working
            or time.monotonic() < self.idle_since + self.scheduler.limits.timeout_seconds
        )

    async def deliver(self, steps: Steps, send: Callable[[Part], Awaitable[None]]) -> None:
        """Run the steps and send their parts in turn, so a stalled client uses no processor."""
        began, yield_point = time.perf_counter(), YieldPoint.SHORT
        with self.scheduler.working(self):
            while (step := await self._turn(steps, yield_point)) is not None:
                yield_point = step if isinstance(step, YieldPoint) else YieldPoint.SHORT
                if isinstance(step, Part):
                    self._count_audio(step.seconds, began)
                    for part in step.slices():
                        await self._send(part, send)
                    if step.is_last:
                        return

    def _count_audio(self, seconds: float, began: float) -> None:
        self.scheduler.counters.add(("audio_seconds", self.protocol), seconds)
        if seconds and not self._has_audio:
            self._has_audio = True
            self.scheduler.counters.count_first_audio(time.perf_counter() - began)

    async def _send(self, part: Part, send: Callable[[Part], Awaitable[None]]) -> None:
        now = time.monotonic()
        self._played_until = min(
            max(self._played_until, now) + part.seconds, now + MAX_BUFFERED_SECONDS
        )
        self._work_seconds *= not part.seconds
        async with asyncio.timeout(
            self._played_until - now + self.scheduler.limits.timeout_seconds
        ):
            await send(part)

    async def _turn(self, steps: Steps, yield_point: YieldPoint) -> Step | None:
        def turn() -> Step | None:
            began = time.perf_counter()  # on Windows, monotonic() may tick only every 16 ms
            with warnings.collecting(self.warnings):
                step = next(steps, None)
                while (
                    step is yield_point is YieldPoint.SHORT
                    and time.perf_counter() < began + TURN_SECONDS
                ):
                    step = next(steps, None)
            self._work_seconds += time.perf_counter() - began
            return step

        before = self._work_seconds
        step = await self.scheduler.pools[yield_point].run(self._deadline(), turn)
        self.scheduler.counters.add("synthesis_seconds", self._work_seconds - before)
        return step

    def _deadline(self) -> float:
        """When the client will run out of audio, or later if the job's work has given it none."""
        return max(self._played_until, time.monotonic()) + WORK_PENALTY * self._work_seconds


def _queue_full() -> ApiError:
    return ApiError(429, "queue_full", "the server is busy: try again soon")


def yield_before(is_long: bool) -> YieldPoint:
    return YieldPoint.LONG if is_long else YieldPoint.SHORT


async def first_completed(*awaitables: Awaitable[object]) -> None:
    """Wait until one of the awaitables returns or raises, and cancel the others."""
    tasks = [*map(asyncio.ensure_future, awaitables)]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        results = await asyncio.gather(*tasks, return_exceptions=True)
    for result in results:
        if isinstance(result, Exception):
            raise result
