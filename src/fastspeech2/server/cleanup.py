"""Periodic cleanup: closing stalled HTTP connections, and collecting garbage."""

import asyncio
import ctypes
import gc
import sys
import time
from collections.abc import Callable
from typing import Any

from uvicorn.server import ServerState

from fastspeech2.server.client import Client
from fastspeech2.server.scheduler import MAX_BUFFERED_SECONDS, Scheduler

SLOW_COLLECTION_BYTES = 2_000_000  # requests this large in progress make a collection slow
MAX_GARBAGE_BYTES = 1_000_000  # of finished requests, after which a collection runs at once


class IdleCleanup:
    def __init__(self, scheduler: Scheduler, state: ServerState):
        self._scheduler, self._state = scheduler, state
        self._idle_since: dict[tuple[object, object], float] = {}  # when each became idle
        self._next_collection = time.monotonic()  # when the next collection is due
        self._freed = 0  # bytes received whose objects have been collected

    def run(self) -> None:
        self._close_stalled()
        self._collect_garbage()

    async def run_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self.run()
            await asyncio.sleep(0.05)

    def _close_stalled(self) -> None:
        """uvicorn would wait for ever on half a request, or on a client that does not read."""
        now, before, self._idle_since = time.monotonic(), self._idle_since, {}
        for connection in list(self._state.connections):
            cycle: Any = getattr(connection, "cycle", False)  # a WebSocket has none
            transport, is_answered = connection.transport, bool(cycle and cycle.response_complete)
            if cycle is None or is_answered or transport.is_closing():
                since = self._idle_since[connection, cycle] = before.get((connection, cycle), now)
                is_playing = is_answered and transport.get_write_buffer_size() > 0
                if (
                    now
                    > since
                    + self._scheduler.limits.timeout_seconds
                    + MAX_BUFFERED_SECONDS * is_playing
                ):
                    transport.abort()

    def _collect_garbage(self) -> None:
        """Collect on a timer, using 2% of the time at most, or when finished requests pile up.

        Python's own trigger counts objects. It would stop every thread often while a Score is
        parsed, yet be slow to free the few objects that hold an encoder, a cancelled request,
        or the reference cycle between a refused request's exception and its frames.
        """
        began, held = time.monotonic(), sum(job.size for job in self._scheduler.jobs)
        is_due = (
            began > self._next_collection + 30 * (held > SLOW_COLLECTION_BYTES)
            and gc.get_count()[0] > 100
        )
        garbage = Client.received - held - self._freed
        # Live requests make collecting slower.
        is_over_limit = garbage > MAX_GARBAGE_BYTES + held / 8
        if is_due or is_over_limit:
            gc.collect()
            if is_over_limit:
                _trim_heap()
            self._freed += garbage
            self._next_collection = began + max(50 * (time.monotonic() - began), 0.5)


def _trim_heap() -> None:
    """glibc keeps the memory of large bodies unless it is told to release it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
