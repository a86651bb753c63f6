"""Spoken words to phonemes."""

from functools import lru_cache

from fastspeech2.text.lexicon import look_up
from fastspeech2.text.spelling import sound_out
from fastspeech2.text.stems import add_s, derive
from fastspeech2.text.symbols import is_vowel

__all__ = ["add_s", "pronounce", "pronounce_before"]

CONTRACTIONS = {  # after a vowel, and after a consonant
    "'d": ("D", "AH0 D"),
    "'ll": ("L", "AH0 L"),
    "'re": ("ER0", "ER0"),
    "'ve": ("V", "AH0 V"),
    "n't": ("N T", "AH0 N T"),
}


@lru_cache(maxsize=4096)
def pronounce(word: str) -> tuple[str, ...]:
    """A lower-case word, or a capital letter's name, said on its own."""
    if word == "A":
        return ("EY1",)
    if listed := look_up(word.lower()):
        return listed
    if "'" in word:
        return _with_apostrophe(word)
    if derived := derive(word):
        return derived[1]
    guess = sound_out(word)
    if any(map(is_vowel, guess)):
        return guess
    return tuple(phoneme for letter in word.upper() for phoneme in pronounce(letter))


def pronounce_before(word: str, following: str | None) -> tuple[str, ...]:
    """A word as it is said before the next one in its phrase, if there is one."""
    if following and word in ("the", "to"):
        before_vowel = is_vowel(pronounce(following)[0])
        if word == "the" and before_vowel:
            return ("DH", "IY0")
        if word == "to" and not before_vowel:
            return ("T", "AH0")
    return pronounce(word)


def _with_apostrophe(word: str) -> tuple[str, ...]:
    if word.endswith("in'"):
        *start, last = pronounce(word[:-1] + "g")
        return (*start, "N" if last == "NG" else last)
    for ending in filter(word.endswith, ("'s", *CONTRACTIONS)):
        if spelled := word.removesuffix(ending).strip("'"):
            stem = pronounce(spelled)
            if ending == "'s":
                return add_s(stem)
            return (*stem, *CONTRACTIONS[ending][not is_vowel(stem[-1])].split())
    return pronounce(word.replace("'", ""))
