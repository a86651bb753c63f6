"""Clearing away what clients leave behind: idle connections, and garbage."""

import asyncio
import ctypes
import gc
import sys
import time
from collections.abc import Callable
from typing import Any

from uvicorn.server import ServerState

from fastspeech2.server.client import Client
from fastspeech2.server.scheduler import AHEAD, Scheduler

DEAR = 2_000_000  # bytes of requests, whose objects make a collection slow enough to put off
MOST_GARBAGE_BYTES = 1_000_000  # of finished requests, before a collection is due at once


class IdleCleanup:
    def __init__(self, scheduler: Scheduler, state: ServerState):
        self._scheduler, self._state = scheduler, state
        self._idle: dict[tuple[object, object], float] = {}  # since when
        self._collecting = time.monotonic()  # when next
        self._freed = 0  # bytes received, of which nothing is left

    def tidy(self) -> None:
        self._sweep()
        self._collect()

    async def tidy_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self.tidy()
            await asyncio.sleep(0.05)

    def _sweep(self) -> None:
        """uvicorn waits for ever on half a request, and on closing what a client does not read."""
        now, before, self._idle = time.monotonic(), self._idle, {}
        for connection in list(self._state.connections):
            cycle: Any = getattr(connection, "cycle", False)  # a WebSocket has none
            transport, is_answered = connection.transport, bool(cycle and cycle.response_complete)
            if cycle is None or is_answered or transport.is_closing():
                since = self._idle[connection, cycle] = before.get((connection, cycle), now)
                is_playing = is_answered and transport.get_write_buffer_size() > 0
                if now > since + self._scheduler.limits.patience + AHEAD * is_playing:
                    transport.abort()

    def _collect(self) -> None:
        """By the clock, with a fiftieth of the time at most, and by the bytes of finished requests.

        Python goes by counts. So it would stop every thread again and again while a Score is read,
        and leave for long the few objects that hold an encoder or a cancelled request.
        A refused request is left too, as its exception and the frames refer to each other.
        """
        began, held = time.monotonic(), sum(job.size for job in self._scheduler.jobs)
        is_due = began > self._collecting + 30 * (held > DEAR) and gc.get_count()[0] > 100
        garbage = Client.received - held - self._freed
        is_much = garbage > MOST_GARBAGE_BYTES + held / 8  # what is held makes collecting slower
        if is_due or is_much:
            gc.collect()
            if is_much:
                _trim_heap()
            self._freed += garbage
            self._collecting = began + max(50 * (time.monotonic() - began), 0.5)


def _trim_heap() -> None:
    """glibc keeps what large bodies took, unless it is told to give it back."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
