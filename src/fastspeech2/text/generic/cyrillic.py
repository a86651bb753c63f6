"""What espeak-ng misses in Cyrillic: marked stress, and the words that are one consonant."""

import re

from fastspeech2.text.generic.ipa import split
from fastspeech2.text.generic.scripts import ACUTE, CYRILLIC_VOWELS
from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes

PREPOSITIONS, PARTICLES = [*"вксзйВКСЗ"], [*"бж"]
# Russian vowels change with stress: by its letter when one gains it, by its sound when it loses it.
FULL = dict(zip("аоеэуыя", "ɑoeɛuyɑ", strict=True))
REDUCED = {"ɑ": "a", "o": "ʌ", "e": "ɪ", "ja": "ɪ", "ɵ": "ɪ"}


def unmarked(word: str) -> str:
    return re.sub(rf"(?<=[{CYRILLIC_VOWELS}]){ACUTE}", "", word) if ACUTE in word else word


def stressed(word: str, sounds: Phonemes, code: str) -> Phonemes:
    """Move the stress to the vowel with an acute accent, if each vowel letter has one sound."""
    if ACUTE not in word:
        return sounds
    letters = re.findall(rf"([{CYRILLIC_VOWELS}])({ACUTE}?)", word.lower())
    vowels = [i for i, sound in enumerate(sounds) if is_vowel(sound)]
    if len(letters) != len(vowels) or not any(mark for _, mark in letters):
        return sounds
    changed = list(sounds)
    for i, (letter, mark) in zip(vowels, letters, strict=True):
        body, stress = split(sounds[i])
        if code.split("-")[0] == "ru" and bool(mark) != (stress == "1"):
            body = FULL.get(letter, body) if mark else REDUCED.get(body, body)
        changed[i] = body + ("1" if mark else "0")
    return tuple(changed)


def reduce_clitics(words: list[str], runs: list[Phonemes]) -> list[Phonemes]:
    """Say к and ж in a phrase as bare consonants, where espeak-ng would name the letters."""
    runs = list(runs)
    for i, word in enumerate(words):
        if (word in PREPOSITIONS and i + 1 < len(words)) or (word in PARTICLES and i):
            runs[i] = tuple(sound for sound in runs[i] if not is_vowel(sound))[:1] or runs[i]
    return runs
