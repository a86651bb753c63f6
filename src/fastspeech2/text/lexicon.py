"""CMUdict, searched in place so that starting to speak costs no loading time."""

import mmap
from bisect import bisect_left
from functools import cache
from pathlib import Path

PATH = Path(__file__).parent / "data" / "lexicon.tsv"


@cache
def _table() -> mmap.mmap:
    with PATH.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _line_at(offset: int) -> bytes:
    table = _table()
    return table[table.rfind(b"\n", 0, offset) + 1 : table.find(b"\n", offset)]


def look_up(word: str) -> tuple[str, ...] | None:
    """The phonemes of a lower-case word, if it is listed."""
    key = word.encode() + b"\t"
    line = _line_at(bisect_left(range(len(_table()) - 1), key, key=_line_at))
    return tuple(line[len(key) :].decode().split()) if line.startswith(key) else None
