"""Consonants that a guess leaves out, as it does in libxml, and where to cut such a word."""

import re

from fastspeech2.text.english.informal import CODA, ONSET
from fastspeech2.text.english.lexicon import look_up

# These may be silent, in English or in the languages that its names come from.
SILENT = (
    r"[hwy]|(?<=[aeiouy])(?:r+|gh|j|ll|g(?=n|li|m$))|(?<=[ao])l(?=[fkm])|(?<=[ao]u)l|(?<=i)s(?=l)"
    r"|(?<=s)t(?=le|en)|(?<=[aeiou])[stxz]$|(?<=ul)[dtx]$|^(?:[gkmp](?=n)|p(?=[fst]))"
)
# Letters that may share one sound, or else a single consonant.
SOUNDED = (
    r"s?ch|t[cs]h|[^aeiouy]h|c[kqz]|[sx]c|d[gjt]|[rst]z|[tz]s|ng|ll|m[bn]|(?!^)(?P<twice>[^aeiouy])"
    r"(?P=twice)|[^aeiouy]"
)
# No word begins or ends so, whatever sounds the letters are given.
UNSAYABLE = r"^[^aeiouyhz]{4}|[^aeiouyhlnrw][^aeiouyh]{2}[^aeiouyhsz]$"


def first_lost(word: str, sounds: list[str]) -> int | None:
    """The place of the first consonant that is not or cannot be said.

    `sounds` has each letter's phonemes.
    """
    for letters in re.finditer(f"(?P<silent>{SILENT})|{SOUNDED}", word):
        said = " ".join(sounds[slice(*letters.span())])
        if not letters["silent"] and not re.search(r"\b[^AEIOU\W]|ER", said):
            return letters.start()
    unsayable = re.search(UNSAYABLE, word)
    return unsayable.start() if unsayable else None


def cut(word: str, lost: int) -> tuple[str, str, str]:
    """What can be said before a lost consonant, what must be spelled, and what can be said after.

    Each part is shorter than the word, unless the whole word is spelled.
    """
    start = len(word[:lost].rstrip("bcdfghjklmnpqrstvwxz"))
    end = len(word) - len(word[lost:].lstrip("bcdfghjklmnpqrstvwxz"))
    ends = range(min(end, len(word) - 1), start - 1, -1) if start else [0]
    sayable = [at for at in ends if re.fullmatch(CODA, word[start:at])]
    first = next((at for at in sayable if at > start and look_up(word[:at])), sayable[0])
    onsets = (at for at in range(max(first, 1), end) if re.fullmatch(ONSET, word[at:end]))
    last = end if end == len(word) or look_up(word[first:end]) and not first else next(onsets, end)
    return word[:first], word[first:last], word[last:]
