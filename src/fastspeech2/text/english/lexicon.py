"""CMUdict, searched in place so that starting to speak costs no loading time."""

import mmap
from bisect import bisect_left
from functools import cache
from pathlib import Path

PATH = Path(__file__).parent / "data" / "lexicon.tsv"
HEADWORDS = PATH.with_name("headwords.txt")


def look_up(word: str) -> tuple[str, ...] | None:
    """The phonemes of a lower-case word, if it is listed."""
    listed, _, phonemes = _search(PATH, word).partition("\t")
    return tuple(phonemes.split()) if listed == word else None


def is_headword(word: str) -> bool:
    """Whether a word is a listed headword, and not only one of CMUdict's many names."""
    return _search(HEADWORDS, word) == word


def _search(path: Path, start: str) -> str:
    """The first line of a sorted file that is not before `start`, or else its last."""
    table = _mapped(path)

    def line_at(offset: int) -> bytes:
        return table[table.rfind(b"\n", 0, offset) + 1 : table.find(b"\n", offset)].rstrip(b"\r")

    return line_at(bisect_left(range(len(table) - 1), start.encode(), key=line_at)).decode()


@cache
def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
