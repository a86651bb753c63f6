"""Spoken words to phonemes."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from fastspeech2.text.english import informal
from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.english.g2p import letter_sounds
from fastspeech2.text.english.lexicon import is_initialism
from fastspeech2.text.english.stems import add_s, derive
from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes

# Only their accents tell these from other words.
ACCENTED = {
    "divorcé": "D IH0 V AO2 R S EY1",
    "exposé": "EH2 K S P OW0 Z EY1",
    "lamé": "L AA0 M EY1",
    "maté": "M AA1 T EY2",
    "pâté": "P AA0 T EY1",
    "resumé": "R EH1 Z AH0 M EY2",
    "rosé": "R OW0 Z EY1",
    "résumé": "R EH1 Z AH0 M EY2",
    "saké": "S AA1 K EY2",
}
CONTRACTIONS = {  # after a vowel, and after a consonant
    "'d": ("D", "AH0 D"),
    "'ll": ("L", "AH0 L"),
    "'re": ("ER0", "ER0"),
    "'ve": ("V", "AH0 V"),
    "n't": ("N T", "AH0 N T"),
}

Guess = Callable[[str, Accent], Phonemes]


@lru_cache(maxsize=4096)
def pronounce(word: str, accent: Accent = AMERICAN) -> Phonemes:
    """A lower-case word, a capital letter's name or a hyphenated respelling, said on its own."""
    return _build(word, accent, _guess)


def is_guess(word: str, accent: Accent = AMERICAN) -> bool:
    """Whether a lower-case word is neither listed nor built from listed words."""
    return not _build(word, accent, lambda *_: ())


def by_accents(written: str) -> Phonemes | None:
    word = unicodedata.normalize("NFC", written.lower())
    sounds = tuple(ACCENTED.get(word.removesuffix("s"), "").split())
    return (add_s(sounds) if word.endswith("s") else sounds) if sounds else None


def _build(word: str, accent: Accent, guess: Guess) -> Phonemes:
    """Gives nothing if a part of the word needs a guess, and `guess` gives nothing."""
    if word == "A":
        return ("EY1",)
    if is_initialism(word):
        return _letters(word, accent)
    if listed := accent.look_up(word.lower()):
        return listed
    if "-" in word:
        from fastspeech2.text.english.respelling import parse_respelling  # rarely needed

        return parse_respelling(word, accent)
    if "'" in word:
        return _with_apostrophe(word, accent, guess)
    if is_initialism(word.removesuffix("s")):
        return add_s(_letters(word[:-1], accent))
    if meant := informal.standard_spelling(word):
        return _build(meant, accent, guess)
    if derived := derive(word, accent):
        return derived[1]
    return guess(word, accent) if re.search("[aeiouy]", word) else _letters(word, accent)


def _guess(word: str, accent: Accent) -> Phonemes:
    from fastspeech2.text.english import consonants  # most texts need no guess

    if letters := informal.leading_letters(word):
        return (*_letters(letters, accent), *pronounce(word[len(letters) :], accent))
    if informal.is_unpronounceable(word):
        return _letters(word, accent)
    by_letter = letter_sounds(word)
    if (lost := consonants.first_lost(word, by_letter)) is not None:
        before, spelled, after = consonants.cut(word, lost)
        parts = ((pronounce, before), (_letters, spelled), (pronounce, after))
        return tuple(phoneme for say, part in parts if part for phoneme in say(part, accent))
    sounds = tuple(" ".join(by_letter).split())
    return accent.convert(word, sounds) if any(map(is_vowel, sounds)) else _letters(word, accent)


def _letters(word: str, accent: Accent) -> Phonemes:
    """The names of a word's letters, with the main stress on the last."""
    *first, last = (pronounce(letter, accent) for letter in word.upper())
    return (*(phoneme.replace("1", "2") for name in first for phoneme in name), *last)


def _with_apostrophe(word: str, accent: Accent, guess: Guess) -> Phonemes:
    if word.endswith("in'"):
        full = _build(word[:-1] + "g", accent, guess)
        return (*full[:-1], "N") if full[-1:] == ("NG",) else full
    for ending in filter(word.endswith, ("'s", *CONTRACTIONS)):
        if spelled := word.removesuffix(ending).strip("'"):
            if not (stem := _build(spelled, accent, guess)) or ending == "'s":
                return stem and add_s(stem)
            sounds = CONTRACTIONS[ending][not is_vowel(accent.before(stem, ())[-1])]
            return (*stem, *accent.convert(ending, sounds.split()))
    return _build(word.replace("'", ""), accent, guess)
