"""What every layout has to say about a clip."""

import re
from pathlib import Path
from typing import NamedTuple

from fastspeech2.textfile import read_text

LARGEST_TABLE = 200_000_000  # bytes
SEGMENT = "its offset or duration picks a segment of the audio: cut that out as a file"


class Entry(NamedTuple):
    where: str  # a file, with the line if it is a row
    audio: str  # as it is written there
    texts: tuple[str, ...]  # a second is the first with its numbers spelled out
    speaker: str = ""
    start: float = 0.0  # seconds into the audio
    end: float | None = None


def lines_of(table: Path) -> list[str]:
    """Unlike `splitlines`, this ends no line at what may stand within a transcript."""
    with table.open("rb") as file:
        return re.split(r"\r\n?|\n", read_text(file, LARGEST_TABLE, "it").rstrip("\x1a"))
