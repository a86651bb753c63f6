"""What is wrong with a corpus, gathered for one summary."""

from typing import NamedTuple


class Fault(NamedTuple):
    """A row or clip that is left out."""

    where: str  # a file, with the line if it is a row
    reason: str


def listed(faults: list[Fault]) -> list[str]:
    return [printable(f"{where}: {reason}") for where, reason in faults]


def printable(line: str) -> str:
    """A file's name may hold anything, such as a terminal's commands."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
