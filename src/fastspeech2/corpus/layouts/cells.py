"""Splitting a table into cells. The csv module would let a lone quotation mark swallow rows."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

SEPARATORS = "|\t;,"
PUNCTUATION = ";,"  # the separators that people also write within a transcript
SAMPLE = 200  # rows
IsAudio = Callable[[str], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]  # those that are not quoted keep their spaces


def choose_separator(lines: list[str], is_audio: IsAudio) -> str:
    """The one that sets the most names of audio apart. A space is the last resort."""
    filled = [line[:10_000] for line in lines if line.strip()]
    sample = filled[:: len(filled) // SAMPLE + 1]

    def names(mark: str) -> int:
        return sum(any(map(is_audio, line.split(mark))) for line in sample if mark in line)

    if names(best := max(SEPARATORS, key=names)):
        return best
    if any(is_audio(line.split()[0]) for line in sample if line.strip()):
        return " "
    return next((m for m in SEPARATORS if 2 * sum(m in s for s in sample) >= len(sample)), "|")


def split(lines: list[str], separator: str, is_audio: IsAudio) -> Iterator[Row]:
    """Without blank rows. Quotation marks are CSV's where they are well formed, and else text."""
    if separator == " ":
        yield from (Row(n, line.split(None, 1)) for n, line in enumerate(lines, 1) if line.strip())
        return
    text, mark = "\n".join(lines) + "\n", re.escape(separator)
    quoted = re.compile(rf' *+"((?:[^"]|""){{0,10000}}+)" *+([{mark}\n])')
    bare = re.compile(rf"([^{mark}\n]*+)([{mark}\n])")
    position, line, row = 0, 1, Row(1, [])
    while position < len(text):
        cell = quoted.match(text, position)
        if cell and not _swallows(cell[1], separator, is_audio):
            row.cells.append(cell[1].replace('""', '"').strip())
        else:
            cell = bare.match(text, position)
            assert cell  # the text ends with a line break
            row.cells.append(cell[1])
        position, line = cell.end(), line + cell[0].count("\n")
        if cell[2] == "\n":
            if "".join(row.cells).strip('|,;"\t '):
                yield row
            row = Row(line, [])


def _swallows(inside: str, separator: str, is_audio: IsAudio) -> bool:
    """Whether what stands between two quotation marks is rows, and not a text with line breaks."""
    if "\n" not in inside:
        return False
    parted = (line.split(separator) for line in inside.split("\n") if separator in line)
    return any(
        separator not in PUNCTUATION or any(map(is_audio, cells)) or _is_like_row(cells)
        for cells in islice(parted, SAMPLE)
    )


def _is_like_row(cells: list[str]) -> bool:
    """A row whose audio is missing: no prose has a first word that runs into the next."""
    return " " not in cells[0] and bool(re.match(r"[^\s\d]", cells[1]))
