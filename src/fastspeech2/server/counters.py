"""The numbers that the limits and the metrics rest on, in memory that all workers share."""

import math
import mmap
import time
from collections.abc import Hashable
from itertools import product
from typing import Literal, Self, get_args

import numpy as np

ProtocolName = Literal["http", "websocket", "wyoming"]
PROTOCOLS = get_args(ProtocolName)
ERROR_STATUSES = (400, 401, 403, 404, 405, 408, 413, 415, 429, 500, 503)
FIRST_AUDIO_BOUNDS_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, math.inf)

# These describe a running worker, and end with it.
GAUGES = ["heartbeat", "connections", "jobs", "working", "texts", "large_body_bytes"]
# These only grow. A worker that replaces another goes on from its counts.
TOTALS = [
    *product(["requests", "audio_seconds"], PROTOCOLS),
    *product(["errors"], PROTOCOLS, ERROR_STATUSES),
    *product(["first_audio"], FIRST_AUDIO_BOUNDS_SECONDS),
    "first_audio_seconds",
    "synthesis_seconds",
    "worker_restarts",
]
COLUMNS = {key: column for column, key in enumerate(GAUGES + TOTALS)}
ROW_BYTES = 8 * len(COLUMNS)

REQUEST_WEIGHT = 8  # a connection in mid-request is worth this many idle ones
MAX_HEARTBEAT_SECONDS = 0.5  # the others leave no connection to a worker that is silent for longer


class Counters:
    """A table with a row for each worker. A row has only one writer, so there is no lock."""

    def __init__(self, memory: mmap.mmap | None = None, worker: int = 0):
        table = np.frombuffer(bytearray(ROW_BYTES) if memory is None else memory, np.float64)
        self._table = table.reshape(-1, len(COLUMNS))
        self._worker, self._row = worker, self._table[worker]
        self.workers = len(self._table)

    @classmethod
    def in_file(cls, descriptor: int, worker: int = 0) -> Self:
        return cls(mmap.mmap(descriptor, 0), worker)

    def add(self, key: Hashable, amount: float = 1) -> None:
        self._row[COLUMNS[key]] += amount

    def set(self, key: Hashable, value: float) -> None:
        self._row[COLUMNS[key]] = value

    def total(self, key: Hashable) -> float:
        """Return the sum over all workers."""
        return sum(self._column(key))

    def count_error(self, protocol: ProtocolName, status: int) -> None:
        self.add(("errors", protocol, status if status in ERROR_STATUSES else status // 100 * 100))

    def count_first_audio(self, seconds: float) -> None:
        self.add(("first_audio", min(b for b in FIRST_AUDIO_BOUNDS_SECONDS if seconds <= b)))
        self.add("first_audio_seconds", seconds)

    def beat(self) -> None:
        """Tell the other workers that this one is taking connections."""
        self.set("heartbeat", time.monotonic())  # the clock is the same in every process

    def is_least_loaded(self) -> bool:
        """Whether no other worker that is taking connections has less to do than this one."""
        since = time.monotonic() - MAX_HEARTBEAT_SECONDS
        pairs = zip(self._column("connections"), self._column("working"), strict=True)
        loads = [connections + REQUEST_WEIGHT * working for connections, working in pairs]
        beats = zip(loads, self._column("heartbeat"), strict=True)
        return all(load >= loads[self._worker] for load, beat in beats if beat > since)

    def running_workers(self) -> int:
        return sum(map(bool, self._column("heartbeat")))

    def clear_gauges(self) -> None:
        self._row[: len(GAUGES)] = 0

    def _column(self, key: Hashable) -> list[float]:
        return self._table[:, COLUMNS[key]].tolist()
