"""The user's own pronunciations."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

from fastspeech2.errors import InputError
from fastspeech2.text.annotations import FixedReading
from fastspeech2.text.languages import ENGLISH, front_end, shares_lexicon
from fastspeech2.text.types import Entry

MAX_ENTRY_WORDS = 12  # each sign counts as a word

Key = tuple[str, ...]


class Lexicon:
    """Words or phrases, each with a pronunciation in ARPAbet, IPA or a respelling.

    In another language, a pronunciation is a respelling, or IPA between slashes.
    """

    def __init__(self, entries: Mapping[str, str] | None = None, language: str = ENGLISH):
        self._language = front_end(language)
        self._entries: dict[Key, Entry] = {}  # as written
        self._any_case: dict[Key, Entry] = {}
        self._prefixes: set[Key] = set()
        self._written: list[tuple[str, str]] = []
        self._accents: dict[str, Lexicon] = {}  # the same entries, parsed for other accents
        for word, pronunciation in (entries or {}).items():
            self.add(word, pronunciation)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the entries, since a front end may hold a C library."""
        return type(self), (dict(self._written), self._language.name)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], language: str = ENGLISH, encoding: str | None = None
    ) -> Self:
        """A text file with a word and its pronunciation on each line."""
        from fastspeech2.text.lexicon_file import LexiconFile  # slow to import

        layout, lexicon = LexiconFile(Path(path), encoding), cls(language=language)
        for number, line in enumerate(layout.lines[layout.first :], layout.first + 1):
            try:
                if entry := layout.entry(line):
                    lexicon.add(*entry, replace=False)
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from error
        return lexicon

    def add(self, word: str, pronunciation: str, replace: bool = True) -> None:
        key = tuple(map(_normal, re.findall(self._language.word_pattern, word)))
        if not 0 < len(key) <= MAX_ENTRY_WORDS:
            raise InputError(f"{word[:40]!r} must have from 1 to {MAX_ENTRY_WORDS} words and signs")
        entry = self._language.entry(pronunciation, word)
        if not replace and self._entries.get(key, entry) != entry:
            raise InputError(f"{word!r} has another pronunciation already")
        self._entries[key] = entry
        self._written.append((word, pronunciation))
        self._accents.clear()
        folded = _fold(key)
        self._prefixes.update(folded[: n + 1] for n in range(len(key)))
        is_short_form = word.isupper() and len(word) <= 3  # US is not "us"
        if not is_short_form and (key == folded or folded not in self._entries):
            self._any_case[folded] = entry

    def for_language(self, name: str) -> "Lexicon":
        """The entries as a voice's language reads them. One lexicon serves all its accents."""
        if name == self._language.name:
            return self
        if not shares_lexicon(name, self._language.name):
            raise InputError(f"this voice needs a Lexicon that was made with language={name!r}")
        if name not in self._accents:
            other = Lexicon(language=name)
            for word, pronunciation in self._written:
                other.add(word, pronunciation)
            self._accents[name] = other
        return self._accents[name]

    def find(self, text: str, position: int = 0) -> Iterator[FixedReading]:
        """Each listed word of a text; the longest, where several begin together."""
        pattern = re.compile(self._language.word_pattern)
        while piece := pattern.search(text, position):
            found = self._inflected(piece)
            key: Key = (_normal(piece[0]),)
            start, position = piece.span()
            while piece and _fold(key) in self._prefixes:
                if entry := self._get(key):
                    found = FixedReading(start, piece.end(), *entry)
                if piece := pattern.search(text, piece.end()):
                    key += (_normal(piece[0]),)
            if found:
                position = found.end
                yield found

    def _get(self, key: Key) -> Entry | None:
        return self._entries.get(key) or self._any_case.get(_fold(key))

    def _inflected(self, piece: re.Match[str]) -> FixedReading | None:
        entry = self._language.inflected_entry(piece[0], lambda stem: self._get((_normal(stem),)))
        return FixedReading(*piece.span(), *entry) if entry else None


def _normal(piece: str) -> str:
    return unicodedata.normalize("NFKC", piece).replace("’", "'")


def _fold(key: Key) -> Key:
    return tuple(piece.casefold() for piece in key)
