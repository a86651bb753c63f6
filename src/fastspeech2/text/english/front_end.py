"""English, by its reading rules and its lexicon."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from fastspeech2.text.english import heteronyms
from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.english.characters import GREEK, is_readable, plain_text
from fastspeech2.text.english.keywords import KEYWORDS
from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.normalise.scanner import scan
from fastspeech2.text.english.normalise.words import MAX_WORD_LETTERS, TOO_LONG
from fastspeech2.text.english.phoneme_parser import parse_phonemes
from fastspeech2.text.english.pronounce import by_accents, is_guess, pronounce
from fastspeech2.text.english.script_names import name_scripts
from fastspeech2.text.english.stems import add_s
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.symbols import SPACE, SYMBOLS
from fastspeech2.text.types import Entry, Phonemes, Reading, TextWord, Token
from fastspeech2.text.unreadable import character_error

LONG_RUN = rf"(?<!\S)\S{{{MAX_WORD_LETTERS + 1}}}"


class English(FrontEnd):
    word_pattern = r"[\w\u0300-\u036f]+(?:['’](?![sS]\b)\w+)*|\S"  # "'s" is apart from its word
    keywords = KEYWORDS
    unreadable_reason = "only English can be spoken"
    symbol_letters = GREEK.keys()
    tag = "en-us"
    accent = AMERICAN

    def alphabet(self, used: Iterable[str]) -> list[str]:
        return list(SYMBOLS)

    @staticmethod
    @lru_cache(maxsize=4096)
    def plain(shown: str) -> str | None:
        return plain_text(shown) if all(map(is_readable, shown)) else None

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        return scan(plain, position)

    def is_all_sayable(self, plain: str) -> bool:
        return not re.search(LONG_RUN, plain)

    def why_unsayable(self, token: Token) -> str | None:
        if token.phonemes:
            return None
        if len(token.spoken) > MAX_WORD_LETTERS and re.search(TOO_LONG, token.spoken):
            return f"it is over {MAX_WORD_LETTERS} letters long"
        return (
            None if token.spoken.isascii() or self.plain(token.spoken) else self.unreadable_reason
        )

    def symbols(self, token: Token, following: Token | None, gap: str) -> Phonemes:
        if token.phonemes:
            return (*self.accent.before(token.phonemes, self._next_phonemes([], following)), gap)
        said = token.spoken.split()
        symbols: list[str] = []
        for i, word in enumerate(said, 1):
            if word == ",":
                symbols[-1] = ","
                continue
            sounds = pronounce(word, self.accent)
            if self.accent.varies(word, sounds):
                sounds = self.accent.before(sounds, self._next_phonemes(said[i:], following), word)
            symbols += [*sounds, SPACE]
        return (*symbols[:-1], gap)

    def in_context(self, words: list[TextWord]) -> list[TextWord]:
        for i, word in enumerate(words):
            if not word.is_fixed and (sounds := _disambiguate(words, i, self.accent)):
                after = words[i + 1].symbols if word.gap == SPACE and words[i + 1 :] else ()
                words[i] = word._replace(symbols=(*self.accent.before(sounds, after), word.gap))
        return words

    def phonemes(self, written: str, word: str, is_ipa: bool = False) -> Phonemes:
        return parse_phonemes(written, word, is_ipa, self.accent)

    def alias(self, text: str) -> str:
        for character in text:
            if not is_readable(character):
                raise character_error(character, "", self.unreadable_reason)
        from fastspeech2.text.english.respelling import is_respelling_in_prose  # rarely needed

        joined = "-".join(parts := text.split())
        if re.fullmatch("[A-Za-z-]{1,60}", joined) and is_respelling_in_prose(
            joined, not parts[1:]
        ):
            return joined
        return super().alias(text)

    def say_as(self, kind: str, text: str, format: str | None) -> str | None:
        from fastspeech2.text.english.say_as import KINDS, say_as  # only SSML needs it

        if kind not in KINDS:
            return None
        return say_as(kind, plain_text(text), format, self.accent is not AMERICAN)

    def in_role(self, word: str, role: str) -> Phonemes:
        from fastspeech2.text.english.roles import reading_in_role  # only SSML needs it

        index = reading_in_role(word.lower(), role)
        return () if index is None else heteronyms.phonemes_of(word.lower(), index, self.accent)

    def inflected_entry(self, word: str, find: Callable[[str], Entry | None]) -> Entry | None:
        if not (word.endswith("s") and (entry := find(word[:-1]))):
            return None
        is_acronym = unicodedata.normalize("NFKC", word[:-1]).isupper()
        is_plural = is_acronym or not self.knows(word.lower())  # "news" is no plural of "new"
        return ("", add_s(entry[1])) if is_plural else None

    def with_clitic(self, token: Token, plain: str) -> Token:
        start, end, spoken, phonemes = token
        if not ((spoken or phonemes) and re.compile(r"'[sS]\b").match(plain, end)):
            return token
        return Token(start, end + 2, spoken and spoken + "'s", phonemes and add_s(phonemes))

    def knows(self, word: str) -> bool:
        return bool(look_up(word))

    def is_guess(self, word: str) -> bool:
        return is_guess(word.lower(), self.accent)

    def name_scripts(self, text: str) -> str:
        return name_scripts(text)

    def describe(self, text: str) -> str:
        return name_scripts(text) or ("a long word" if text.isascii() else "a symbol")

    def _next_phonemes(self, said: list[str], following: Token | None) -> Phonemes:
        """The phonemes of the next word in the phrase, if there is one."""
        if said:
            return () if said[0] == "," else pronounce(said[0], self.accent)
        if not following:
            return ()
        return following.phonemes or self._next_phonemes(following.spoken.split(), None)


def _disambiguate(words: list[TextWord], i: int, accent: Accent) -> Phonemes | None:
    """The phonemes of word i, if its accents or its sentence decide them."""
    word = words[i]
    if not word.text.isascii() and (sounds := by_accents(word.text)):
        return accent.convert(word.spoken, sounds)
    if not heteronyms.is_heteronym(word.spoken):
        return None
    before, own, after = map(_written, (words[:i], [word], words[i + 1 :]))
    start = own.lower().find(word.spoken)
    if start < 0:  # it stands for another, as "min" does
        return None
    end = start + len(word.spoken)
    return heteronyms.choose(before + own[:start], own[start:end], own[end:] + after, accent)


def _written(words: list[TextWord]) -> str:
    text = "".join(word.caption for word in words)
    return text if text.isascii() else plain_text(text)
