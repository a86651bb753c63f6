"""What every dialect of subtitles is read into."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fastspeech2.errors import InputError, input_log

MAX_CUE_END_SECONDS = 24 * 3600


class Line(NamedTuple):
    """A line of the source that is not blank."""

    number: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def after(self, characters: int) -> "Line":
        return Line(self.number, self.start + characters, self.text[characters:])


class Entry(NamedTuple):
    """One cue as the file has it."""

    number: int  # of the line that has its times
    start: float  # seconds
    end: float
    lines: list[Line]  # its text, with the tags
    character: str | None = None


def lines_of(text: str) -> Iterator[Line]:
    start = 0
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip(" \t\xa0\ufeff\x1a\0"):
            yield Line(number, start, line)
        start += len(line) + 1


def seconds(time: str) -> float:
    """Parse a time that matches `formats.TIME`. One before zero counts as zero."""
    whole, fraction = re.findall(r"\d+", time), "0"
    if len(whole) == 4 or re.search(r"[,.，] ?\d+$", time):
        fraction = whole.pop()
    total = sum(int(field) * 60**i for i, field in enumerate(reversed(whole)))
    return 0.0 if time.startswith("-") else total + float(f"0.{fraction}")


def checked(entry: Entry) -> Entry:
    if not entry.start <= entry.end <= MAX_CUE_END_SECONDS:
        raise InputError(
            f"line {entry.number}: a cue must end after it starts, and within 24 hours"
        )
    return entry


def report_stray(line: Line) -> None:
    input_log.warning("line %d is in no cue, and is not spoken", line.number)
