"""What is wrong with a corpus, gathered for one summary."""

from typing import NamedTuple


class Fault(NamedTuple):
    """A row or clip that is left out."""

    where: str  # a file, with the line if it is a row
    reason: str
