"""A log filter that keeps clients from flooding the log."""

import logging
import math
import time

REPEAT_SECONDS = 60  # before the same line is logged again


class RepeatFilter(logging.Filter):
    """Drops a line that was logged recently. It remembers every line, so they must be few."""

    def __init__(self) -> None:
        super().__init__()
        self._logged: dict[str, float] = {}  # when each line was last logged

    def filter(self, record: logging.LogRecord) -> bool:
        now, line = time.monotonic(), record.getMessage()
        if now < self._logged.get(line, -math.inf) + REPEAT_SECONDS:
            return False
        self._logged[line] = now
        return True
