"""The entry that every layout gives for a clip, and reading the text files that hold entries."""

from pathlib import Path
from typing import NamedTuple

from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.fileio.tables import split_lines
from fastspeech2.fileio.text import decode

MAX_TABLE_BYTES = 200_000_000
SEGMENT_REASON = "its offset or duration picks a segment of the audio: cut that out as a file"


class EncodingError(InputError):
    """Ends the command instead of skipping a clip: `--encoding` fixes all such files at once."""


class Entry(NamedTuple):
    where: str  # a file, with the line if it is a row
    audio: str  # the audio's name, as that file writes it
    texts: tuple[str, ...]  # a second text is the first with its numbers spelled out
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
    return split_lines(text_of(table, MAX_TABLE_BYTES, encoding))
