"""The word lists, searched in place so that starting to speak costs no loading time."""

import mmap
from functools import cache
from pathlib import Path

PATH = Path(__file__).parent / "data" / "lexicon.tsv"
HEADWORDS = PATH.with_name("headwords.txt")
INITIALISMS = PATH.with_name("initialisms.txt")  # sorted; those with no vowel need no listing
MAX_INITIALISM_LETTERS = 5


def look_up(word: str, path: Path = PATH) -> tuple[str, ...] | None:
    """The phonemes of a lower-case word, if it is listed."""
    listed, _, phonemes = _search(path, word).partition("\t")
    return tuple(phonemes.split()) if listed == word else None


def is_headword(word: str) -> bool:
    """Whether a word is a listed headword, and not only one of CMUdict's many names."""
    return _search(HEADWORDS, word) == word


def is_initialism(word: str) -> bool:
    """Whether a lower-case word is listed as one that is said letter by letter."""
    return len(word) <= MAX_INITIALISM_LETTERS and _search(INITIALISMS, word) == word


def _search(path: Path, start: str) -> str:
    """The first line of a sorted file that is not before `start`, or else its last."""
    table, key = _mapped(path), start.encode()
    low, high = 0, table.rfind(b"\n", 0, len(table) - 1) + 1  # each is the start of a line
    while low < high:
        line = table.rfind(b"\n", 0, (low + high) // 2) + 1
        if table[line : line + len(key)] < key:
            low = table.find(b"\n", line) + 1
        else:
            high = line
    return table[low : table.find(b"\n", low)].rstrip(b"\r").decode()


@cache
def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
