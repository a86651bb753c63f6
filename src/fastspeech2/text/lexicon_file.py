"""A lexicon's file: a list as people type one, a spreadsheet's table, or CMUdict's format."""

import csv
import re
from pathlib import Path

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import read_text

LARGEST = 20_000_000  # bytes
WORD = r"(?:word|grapheme|term|text|spelling|name|phrase)s?"
SOUNDS = r"(?:pronunciation|phone|phoneme|sound|ipa|arpabet)s?\b.*"
DELIMITERS = "\t,;|"


class Layout:
    """A header among the first lines names the columns. Without one, the word comes first."""

    def __init__(self, path: Path, encoding: str | None):
        self.lines = read_text(path, LARGEST, encoding=encoding).splitlines()
        self.first, self._delimiter, self._columns = 0, "", [0, 1]
        for number, line in enumerate(self.lines[:9], 1):
            delimiter = max(DELIMITERS, key=line.count)
            names = _cells(line, delimiter) if delimiter in line else line.split(None, 1)
            found = [
                [i for i, name in enumerate(names) if re.fullmatch(kind, name, re.IGNORECASE)]
                for kind in (WORD, SOUNDS)
            ]
            if all(found):
                self.first, self._delimiter = number, delimiter * (delimiter in line)
                self._columns = [columns[0] for columns in found]
                break

    def entry(self, line: str) -> tuple[str, str] | None:
        """The word and its pronunciation, unless the line has none."""
        line = re.sub(r"(?:^|\s)#(?!\w*[,;\t]).*|^;;;.*", "", line)  # comments
        if not line.strip(DELIMITERS + ' "'):
            return None
        cells = _cells(line, self._delimiter) if self._delimiter else _two(line)
        word, sounds = ("".join(cells[i : i + 1]) for i in self._columns)
        if not (word and sounds):
            raise InputError(f"{line.strip()[:40]!r} needs a word and its pronunciation")
        # CMUdict lists further pronunciations as WORD(2), and the first is used.
        return None if re.search(r"\(\d\)$", word) else (word, sounds)


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _two(line: str) -> list[str]:
    line = line.replace('"', "").strip().rstrip(DELIMITERS + " ")
    for separator in (r"\t", r"[,;=|]|:\s", r"\s(?=[/\[])", r"\s\s"):
        if len(cells := re.split(rf"(?<=.)(?:{separator})", line, maxsplit=1)) > 1:
            return [cell.strip() for cell in cells]
    if re.fullmatch(r"\S+ [a-z]{3,} .+|\S+ [a-z]{2} .*[^\0-~].*", line):  # "van der" is also IPA
        raise InputError(f"in {line[:40]!r}, put a tab or two spaces before the pronunciation")
    return line.split(None, 1)
