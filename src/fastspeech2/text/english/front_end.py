"""English, by its reading rules and its lexicon."""

import re
from collections.abc import Iterator
from functools import lru_cache

from fastspeech2.text.english import heteronyms
from fastspeech2.text.english import normalise as readings
from fastspeech2.text.english.characters import is_readable, plain_text
from fastspeech2.text.english.keywords import KEYWORDS
from fastspeech2.text.english.normalise.spellings import LONGEST_WORD, TOO_LONG
from fastspeech2.text.english.notation import parse_phonemes
from fastspeech2.text.english.pronounce import by_accents, pronounce
from fastspeech2.text.front_end import ENGLISH, FrontEnd
from fastspeech2.text.symbols import SPACE, is_vowel
from fastspeech2.text.types import Reading, Sounds, TextWord, Token
from fastspeech2.text.unreadable import NOT_ENGLISH, check_readable, description

LINKED = {  # before a consonant, and before a vowel
    "the": (("DH", "AH0"), ("DH", "IY0")),
    "to": (("T", "AH0"), ("T", "UW1")),
}


class English(FrontEnd):
    name = ENGLISH
    piece = r"[\w\u0300-\u036f]+(?:['’](?![sS]\b)\w+)*|\S"  # "'s" stands apart from its word
    keywords = KEYWORDS
    inflects = True

    @staticmethod
    @lru_cache(maxsize=4096)
    def plain(shown: str) -> str | None:
        return plain_text(shown) if all(map(is_readable, shown)) else None

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        return readings.scan(plain, position)

    def fault(self, token: Token) -> str | None:
        if token.phonemes:
            return None
        if len(token.spoken) > LONGEST_WORD and re.search(TOO_LONG, token.spoken):
            return f"it is over {LONGEST_WORD} letters long"
        return None if token.spoken.isascii() or self.plain(token.spoken) else NOT_ENGLISH

    def describe(self, text: str) -> str:
        return description(text) or ("a long word" if text.isascii() else "a symbol")

    def symbols(self, token: Token, following: Token | None, gap: str) -> Sounds:
        if token.phonemes:
            return (*token.phonemes, gap)
        said = token.spoken.split()
        symbols: list[str] = []
        for i, word in enumerate(said, 1):
            if word == ",":
                symbols[-1] = ","
                continue
            sounds = pronounce(word)
            if word in LINKED and (after := _sounds(said[i:], following)):
                sounds = LINKED[word][is_vowel(after[0])]
            symbols += [*sounds, SPACE]
        return (*symbols[:-1], gap)

    def in_context(self, words: list[TextWord]) -> list[TextWord]:
        for i, word in enumerate(words):
            if not word.is_fixed and (sounds := _choice(words, i)):
                words[i] = word._replace(symbols=(*sounds, word.gap))
        return words

    def phonemes(self, written: str, word: str, is_ipa: bool = False) -> Sounds:
        return parse_phonemes(written, word, is_ipa)

    def alias(self, text: str) -> str:
        check_readable(text)
        return super().alias(text)

    def say_as(self, kind: str, text: str, format: str | None) -> str | None:
        from fastspeech2.text.english.say_as import KINDS, say_as  # only SSML needs it

        if kind not in KINDS:
            return None
        return say_as(kind, plain_text(text), format)


def _sounds(said: list[str], following: Token | None) -> tuple[str, ...]:
    """Of the next word in the phrase, if there is one."""
    if said:
        return () if said[0] == "," else pronounce(said[0])
    return following.phonemes or _sounds(following.spoken.split(), None) if following else ()


def _choice(words: list[TextWord], i: int) -> tuple[str, ...] | None:
    word = words[i]
    if not word.text.isascii() and (sounds := by_accents(word.text)):
        return sounds
    if not heteronyms.is_heteronym(word.spoken):
        return None
    before, own, after = map(_written, (words[:i], [word], words[i + 1 :]))
    start = own.lower().find(word.spoken)
    if start < 0:  # it stands for another, as "min" does
        return None
    end = start + len(word.spoken)
    return heteronyms.choose(before + own[:start], own[start:end], own[end:] + after)


def _written(words: list[TextWord]) -> str:
    text = "".join(word.caption for word in words)
    return text if text.isascii() else plain_text(text)
