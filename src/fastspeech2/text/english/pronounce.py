"""Spoken words to phonemes."""

import re
import unicodedata
from functools import lru_cache

from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.english.g2p import sound_out
from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.stems import add_s, derive
from fastspeech2.text.symbols import is_vowel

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


@lru_cache(maxsize=4096)
def pronounce(word: str, accent: Accent = AMERICAN) -> tuple[str, ...]:
    """A lower-case word, or a capital letter's name, said on its own."""
    if word == "A":
        return ("EY1",)
    if listed := accent.look_up(word.lower()):
        return listed
    if "'" in word:
        return _with_apostrophe(word, accent)
    if word.endswith("in") and look_up(word + "g"):  # its apostrophe was taken for a quote
        return _with_apostrophe(word + "'", accent)
    if derived := derive(word, accent):
        return derived[1]
    guess = sound_out(word)
    if any(map(is_vowel, guess)):
        return accent.convert(word, guess)
    return tuple(phoneme for letter in word.upper() for phoneme in pronounce(letter, accent))


def is_guess(word: str, accent: Accent = AMERICAN) -> bool:
    """Whether a lower-case word is neither listed nor built from listed words."""
    if word.endswith(("in", "in'")) and look_up(word.rstrip("'") + "g"):
        return False
    stem = re.sub(rf"('s|{'|'.join(CONTRACTIONS)})+$", "", word).replace("'", "")
    return not (accent.look_up(word) or accent.look_up(stem) or derive(stem, accent))


def by_accents(written: str) -> tuple[str, ...] | None:
    word = unicodedata.normalize("NFC", written.lower())
    sounds = tuple(ACCENTED.get(word.removesuffix("s"), "").split())
    return (add_s(sounds) if word.endswith("s") else sounds) if sounds else None


def _with_apostrophe(word: str, accent: Accent) -> tuple[str, ...]:
    if word.endswith("in'"):
        *start, last = pronounce(word[:-1] + "g", accent)
        return (*start, "N" if last == "NG" else last)
    for ending in filter(word.endswith, ("'s", *CONTRACTIONS)):
        if spelled := word.removesuffix(ending).strip("'"):
            stem = pronounce(spelled, accent)
            if ending == "'s":
                return add_s(stem)
            sounds = CONTRACTIONS[ending][not is_vowel(accent.before(stem, ())[-1])]
            return (*stem, *accent.convert(ending, sounds.split()))
    return pronounce(word.replace("'", ""), accent)
