"""What every layout has to say about a clip."""

import re
from pathlib import Path
from typing import NamedTuple

from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.fileio.text import decode

LARGEST_TABLE = 200_000_000  # bytes
SEGMENT = "its offset or duration picks a segment of the audio: cut that out as a file"


class EncodingError(InputError):
    """It ends the command: one option mends it, and many files are likely to share it."""


class Entry(NamedTuple):
    where: str  # a file, with the line if it is a row
    audio: str  # as it is written there
    texts: tuple[str, ...]  # a second is the first with its numbers spelled out
    speaker: str = ""
    start: float = 0.0  # seconds into the audio
    end: float | None = None


def text_of(path: Path, max_bytes: int, encoding: str | None) -> str:
    if path.stat().st_size > max_bytes:
        raise InputError(f"it is larger than {max_bytes // 10**6} MB")
    try:
        return decode(path.read_bytes(), path, encoding)
    except InputError as error:
        raise EncodingError(printable(str(error))) from error


def lines_of(table: Path, encoding: str | None) -> list[str]:
    """Unlike `splitlines`, this ends no line at what may stand within a transcript."""
    return re.split(r"\r\n?|\n", text_of(table, LARGEST_TABLE, encoding).rstrip("\x1a"))
