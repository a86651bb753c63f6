"""What is wrong with a corpus, gathered for one summary."""

import logging
from typing import NamedTuple

log = logging.getLogger(__name__)


class SkippedClip(NamedTuple):
    """A row or clip that is left out."""

    where: str  # a file, with the line if it is a row
    reason: str


def listed(faults: list[SkippedClip]) -> list[str]:
    return [printable(f"{where}: {reason}") for where, reason in faults]


def warn_of(faults: list[SkippedClip]) -> None:
    """For the commands that give no summary."""
    for line in listed(faults):
        log.warning("left out %s", line)


def printable(line: str) -> str:
    """A file's name may hold anything, such as a terminal's commands."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
