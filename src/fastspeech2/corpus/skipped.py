"""The rows and clips that are left out of a corpus, each with the reason."""

import logging
from typing import NamedTuple

log = logging.getLogger(__name__)


class SkippedClip(NamedTuple):
    """A row or clip that is left out."""

    where: str  # a file, with the line if it is a row
    reason: str


def describe_skipped(skipped: list[SkippedClip]) -> list[str]:
    return [printable(f"{where}: {reason}") for where, reason in skipped]


def warn_skipped(skipped: list[SkippedClip]) -> None:
    """Logs each one, for the commands that print no summary."""
    for line in describe_skipped(skipped):
        log.warning("left out %s", line)


def printable(line: str) -> str:
    """Escapes control characters, since a file's name may contain a terminal's commands."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
