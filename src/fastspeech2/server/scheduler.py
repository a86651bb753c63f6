"""Sharing the cores: the next step is for the client that will run out of audio first."""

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

from fastspeech2.server import warnings as notices
from fastspeech2.server.client import CLIENT, Client
from fastspeech2.server.errors import ApiError
from fastspeech2.server.limits import Limits
from fastspeech2.speech.result import Speech

TURN = 0.01  # seconds, after which a job gives way at its next pause
PENALTY = 30  # seconds of waiting, for each second of work that has not yet given audio
AHEAD = 300  # seconds of audio that a client is believed to be still playing, at most
LARGE_BODY_BYTES = 100_000  # bytes of a request
SLICE = 32_768  # bytes, whole samples


class YieldPoint(Enum):
    """A point at which a job may give way, and how long its next step is."""

    SHORT = auto()
    LONG = auto()  # these have a thread of their own, so that no short step waits for one


class Part(NamedTuple):
    """Something to send."""

    data: bytes
    seconds: float = 0.0
    chunk: Speech | None = None  # the one that begins here

    def slices(self) -> Iterator["Part"]:
        for at in range(0, len(self.data), SLICE):
            data = self.data[at : at + SLICE]
            yield Part(data, self.seconds * len(data) / len(self.data), None if at else self.chunk)


Step = YieldPoint | Part
Steps = Iterator[Step]
T = TypeVar("T")


class Lane:
    """Threads that take the turn that is due first."""

    def __init__(self, threads: int):
        self._turns: PriorityQueue[tuple[float, int, Callable[[], Any], Future[Any]]] = (
            PriorityQueue()
        )
        self._count = itertools.count()
        for _ in range(threads):
            Thread(target=self._work, daemon=True).start()

    async def run(self, due: float, turn: Callable[[], T]) -> T:
        future: Future[T] = Future()
        self._turns.put((due, next(self._count), turn, future))
        return await asyncio.wrap_future(future)

    def _work(self) -> None:
        while True:
            self._take_turn()  # in a call, so that an idle thread holds on to no request

    def _take_turn(self) -> None:
        *_, turn, future = self._turns.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(turn())
            except Exception as error:
                future.set_exception(error)


class Scheduler:
    def __init__(self, limits: Limits, threads: int):
        self.limits, self.is_closing = limits, False
        self.pools = {YieldPoint.SHORT: Lane(threads), YieldPoint.LONG: Lane(1)}
        self.jobs: set[ScheduledJob] = set()
        self._sessions: set[Client] = set()

    @contextmanager
    def job(self, was_in_time: bool = False) -> Iterator["ScheduledJob"]:
        """It takes a place only while it works. was_in_time: asked for before any closing."""
        if self.is_closing and not was_in_time:
            raise ApiError(503, "shutting_down", "the server is shutting down")
        self.check_room()
        client = CLIENT.get(Client())
        client.job = job = ScheduledJob(self)
        self.jobs.add(job)
        try:
            yield job
        finally:
            self.jobs.remove(job)
            client.job = None

    def check_room(self, size: int = 0) -> None:
        """size: of a body. Large ones share a room of their own, and so keep out no small one."""
        is_full = sum(job.is_working for job in self.jobs) >= self.limits.requests
        if size > LARGE_BODY_BYTES:
            is_full |= (
                sum(job.size for job in self.jobs if job.size > LARGE_BODY_BYTES)
                > 4 * self.limits.score
            )
        if is_full:
            raise ApiError(429, "queue_full", "the server is busy: try again soon")

    @contextmanager
    def session(self) -> Iterator[None]:
        """A connection that stays open between its jobs. Idle ones keep out no other."""
        jobs = (client.job for client in self._sessions if client.job)
        texts = sum(job.has_text and job.is_active for job in jobs)
        if texts >= 4 * self.limits.requests:
            raise ApiError(429, "queue_full", "too many texts are in progress: try again soon")
        self._sessions.add(client := CLIENT.get())
        try:
            yield
        finally:
            self._sessions.remove(client)

    def is_idle(self) -> bool:
        return not any(job.is_active for job in self.jobs)


class ScheduledJob:
    """One text or Score, from its request to its last audio."""

    def __init__(self, scheduler: Scheduler):
        self.scheduler = scheduler
        self.is_working, self.rested = False, time.monotonic()
        self.has_text = False  # Wyoming begins a job before it
        self.size = 0  # bytes of its request
        self.warnings: notices.Notices = {}
        self._played = 0.0  # when a client that plays at once will have played all it was sent
        self._worked = 0.0  # seconds, since it was last sent audio

    @property
    def is_active(self) -> bool:
        """It is not, once its next piece is long overdue."""
        return self.is_working or time.monotonic() < self.rested + self.scheduler.limits.patience

    async def deliver(self, steps: Steps, send: Callable[[Part], Awaitable[None]]) -> None:
        """Nothing is made until the last part is sent, so a client that stalls costs no time."""
        self.is_working, self.has_text, pause = True, True, YieldPoint.SHORT
        while (step := await self._turn(steps, pause)) is not None:
            pause = step if isinstance(step, YieldPoint) else YieldPoint.SHORT
            for part in step.slices() if isinstance(step, Part) else ():
                now = time.monotonic()
                self._played = min(max(self._played, now) + part.seconds, now + AHEAD)
                self._worked *= not part.seconds
                async with asyncio.timeout(self._played - now + self.scheduler.limits.patience):
                    await send(part)
        self.is_working, self.rested = False, time.monotonic()

    async def _turn(self, steps: Steps, pause: YieldPoint) -> Step | None:
        def turn() -> Step | None:
            began = time.perf_counter()  # on Windows, monotonic() may tick only every 16 ms
            with notices.into(self.warnings):
                step = next(steps, None)
                while step is pause is YieldPoint.SHORT and time.perf_counter() < began + TURN:
                    step = next(steps, None)
            self._worked += time.perf_counter() - began
            return step

        due = max(self._played, time.monotonic()) + PENALTY * self._worked
        return await self.scheduler.pools[pause].run(due, turn)


def yield_before(is_long: bool) -> YieldPoint:
    return YieldPoint.LONG if is_long else YieldPoint.SHORT


async def race(*rivals: Awaitable[object]) -> None:
    """Until the first returns or raises. The others are cancelled."""
    tasks = [*map(asyncio.ensure_future, rivals)]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        results = await asyncio.gather(*tasks, return_exceptions=True)
    for result in results:
        if isinstance(result, Exception):
            raise result
