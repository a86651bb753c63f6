"""The user's own pronunciations."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

from fastspeech2.errors import InputError
from fastspeech2.text.lexicon import look_up
from fastspeech2.text.markup.notes import Fixed
from fastspeech2.text.notation import parse_phonemes
from fastspeech2.text.stems import add_s

LONGEST = 12  # words and signs in one entry
PIECE = r"[\w\u0300-\u036f]+(?:['’](?![sS]\b)\w+)*|\S"  # "'s" stands apart from its word

Key = tuple[str, ...]


class Lexicon:
    """Words or phrases, each with a pronunciation in ARPAbet or IPA."""

    def __init__(self, entries: Mapping[str, str] | None = None):
        self._entries: dict[Key, tuple[str, ...]] = {}  # as written
        self._any_case: dict[Key, tuple[str, ...]] = {}
        self._beginnings: set[Key] = set()
        for word, pronunciation in (entries or {}).items():
            self.add(word, pronunciation)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """A text file with a word and its pronunciation on each line."""
        from fastspeech2.text.lexicon_file import Layout  # slow to import

        layout, lexicon = Layout(Path(path)), cls()
        for number, line in enumerate(layout.lines[layout.first :], layout.first + 1):
            try:
                if entry := layout.entry(line):
                    lexicon.add(*entry, replace=False)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
        return lexicon

    def add(self, word: str, pronunciation: str, replace: bool = True) -> None:
        key = tuple(map(_normal, re.findall(PIECE, word)))
        if not 0 < len(key) <= LONGEST:
            raise InputError(f"{word[:40]!r} must have from 1 to {LONGEST} words and signs")
        phonemes = parse_phonemes(pronunciation, word)
        if not replace and self._entries.get(key, phonemes) != phonemes:
            raise InputError(f"{word!r} has another pronunciation already")
        self._entries[key] = phonemes
        folded = _fold(key)
        self._beginnings.update(folded[: n + 1] for n in range(len(key)))
        is_short_form = word.isupper() and len(word) <= 3  # US is not "us"
        if not is_short_form and (key == folded or folded not in self._entries):
            self._any_case[folded] = phonemes

    def find(self, text: str, position: int = 0) -> Iterator[Fixed]:
        """Each listed word of a text; the longest, where several begin together."""
        pattern = re.compile(PIECE)
        while piece := pattern.search(text, position):
            found = self._plural(piece)
            key: Key = (_normal(piece[0]),)
            start, position = piece.span()
            while piece and _fold(key) in self._beginnings:
                if phonemes := self._get(key):
                    found = Fixed(start, piece.end(), phonemes=phonemes)
                if piece := pattern.search(text, piece.end()):
                    key += (_normal(piece[0]),)
            if found:
                position = found.end
                yield found

    def _get(self, key: Key) -> tuple[str, ...] | None:
        return self._entries.get(key) or self._any_case.get(_fold(key))

    def _plural(self, piece: re.Match[str]) -> Fixed | None:
        stem = (_normal(piece[0][:-1]),)
        phonemes = piece[0][-1] == "s" and self._get(stem)
        if phonemes and (stem[0].isupper() or not look_up(piece[0].lower())):  # "news" is no plural
            return Fixed(*piece.span(), phonemes=add_s(phonemes))
        return None


def _normal(piece: str) -> str:
    return unicodedata.normalize("NFKC", piece).replace("’", "'")


def _fold(key: Key) -> Key:
    return tuple(piece.casefold() for piece in key)
