"""Spoken words to phonemes."""

from functools import lru_cache

from fastspeech2.text.lexicon import look_up
from fastspeech2.text.spelling import sound_out
from fastspeech2.text.symbols import is_vowel


@lru_cache(maxsize=4096)
def pronounce(word: str) -> tuple[str, ...]:
    """A lower-case word, or a capital letter's name, said on its own."""
    if word == "A":
        return ("EY1",)
    if listed := look_up(word.lower()):
        return listed
    if word.endswith("'s"):
        stem = pronounce(word[:-2])
        if stem[-1] in ("S", "Z", "SH", "ZH", "CH", "JH"):
            return (*stem, "IH0", "Z")
        return (*stem, "S" if stem[-1] in ("P", "T", "K", "F", "TH") else "Z")
    letters = word.replace("'", "")
    guess = sound_out(letters)
    if any(map(is_vowel, guess)):
        return guess
    return tuple(phoneme for letter in letters.upper() for phoneme in pronounce(letter))


def pronounce_before(word: str, following: str | None) -> tuple[str, ...]:
    """A word as it is said before the next one in its phrase, if there is one."""
    if following and word in ("the", "to"):
        before_vowel = is_vowel(pronounce(following)[0])
        if word == "the" and before_vowel:
            return ("DH", "IY0")
        if word == "to" and not before_vowel:
            return ("T", "AH0")
    return pronounce(word)
