"""A lexicon's file: a list as people type one, a spreadsheet's table, or CMUdict's format."""

import re
from pathlib import Path

from fastspeech2.errors import InputError
from fastspeech2.fileio.tables import SEPARATORS, find_header, split_cells
from fastspeech2.fileio.text import read_text

MAX_LEXICON_BYTES = 20_000_000
MAX_HEADER_LINE = 9
WORD_COLUMN = r"(?:word|grapheme|term|text|spelling|name|phrase)s?"
PRONUNCIATION_COLUMN = (
    r"(?:pronunciation|phone|phoneme|sound|ipa|arpabet|respelling|phonetic)s?\b.*"
)


class LexiconFile:
    """A header among the first lines names the columns. Without one, the word comes first."""

    def __init__(self, path: Path, encoding: str | None):
        self.lines = read_text(path, MAX_LEXICON_BYTES, encoding=encoding).splitlines()
        self.first, self._separator, self._columns = 0, " ", [0, 1]
        if header := find_header(self.lines[:MAX_HEADER_LINE], lambda row: all(_columns(row))):
            self.first, self._separator = header.line, header.separator
            self._columns = [columns[0] for columns in _columns(header.names)]

    def entry(self, line: str) -> tuple[str, str] | None:
        """The word and its pronunciation, unless the line has none."""
        line = re.sub(r"(?:^|\s)#(?!\w*[,;\t]).*|^;;;.*", "", line)  # comments
        if not line.strip(SEPARATORS + ' "'):
            return None
        cells = _split_pair(line) if self._separator == " " else split_cells(line, self._separator)
        word, sounds = ("".join(cells[i : i + 1]) for i in self._columns)
        if not (word and sounds):
            raise InputError(f"{line.strip()[:40]!r} needs a word and its pronunciation")
        # CMUdict lists further pronunciations as WORD(2), and the first is used.
        return None if re.search(r"\(\d\)$", word) else (word, sounds)


def _columns(names: list[str]) -> list[list[int]]:
    """The columns that are named as words, and the columns that are named as pronunciations."""
    return [
        [i for i, name in enumerate(names) if re.fullmatch(pattern, name, re.IGNORECASE)]
        for pattern in (WORD_COLUMN, PRONUNCIATION_COLUMN)
    ]


def _split_pair(line: str) -> list[str]:
    """Splits a line of a typed list, where each line may have its own separator."""
    line = line.replace('"', "").strip().rstrip(SEPARATORS + " ")
    for separator in (r"\t", r"[,;=|]|:\s", r"\s(?=[/\[])", r"\s\s"):
        if len(cells := re.split(rf"(?<=.)(?:{separator})", line, maxsplit=1)) > 1:
            return [cell.strip() for cell in cells]
    if re.fullmatch(r"\S+ [a-z]{3,} .+|\S+ [a-z]{2} .*[^\0-~].*", line):  # "van der" is also IPA
        raise InputError(f"in {line[:40]!r}, put a tab or two spaces before the pronunciation")
    return line.split(None, 1)
