"""Plain characters in any script, with no lexicon: the letters are the symbols."""

import re
import unicodedata
from collections.abc import Iterator

from fastspeech2.errors import InputError, input_log
from fastspeech2.text.generic.base import MAX_WORD_LETTERS, GenericFrontEnd
from fastspeech2.text.generic.scripts import ACUTE, CYRILLIC_VOWELS, JOINER, LETTER, SIGN, composed
from fastspeech2.text.types import Phonemes, Reading
from fastspeech2.text.unreadable import named

# Digits and signs are taken in too, so that they are refused with their word.
UNIT = rf"(?:{LETTER}|\d(?:[.,:](?=\d))?|{SIGN})"
WORD = re.compile(rf"{UNIT}(?:{JOINER}?{UNIT}){{0,{MAX_WORD_LETTERS - 1}}}")
# Combining classes. Vowels take time, so they are symbols, and other marks join their letter.
POINTS = (*range(10, 21), *range(27, 33), 35, 36)  # Hebrew, Arabic and Syriac, which may omit them
VOWEL_SIGNS = (0, 84, 91, 103, 118, 129, 130, 132)


class CharacterFrontEnd(GenericFrontEnd):
    tag = "und"  # undetermined: the voice does not know its own language

    def speaks(self, code: str) -> bool:
        return True  # the language is unknown, so any may be right

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        for word in WORD.finditer(plain, position):
            if bare := word[0].strip("<>#"):  # as brackets and ornaments, these are no words
                yield word.span(), composed(bare)

    def sounds(self, word: str) -> Phonemes:
        folded = unicodedata.normalize("NFD", unicodedata.normalize("NFD", word).casefold())
        symbols: list[str] = []
        letter = 0  # the index of the latest letter
        for c in re.sub(rf"{JOINER}|[\u200c\u200d]|(?<=i)\u0307", "", folded):  # İ folds to i̇
            kind, order = unicodedata.category(c)[0], unicodedata.combining(c)
            if kind not in "LM":
                raise InputError("digits and signs cannot be said from characters: spell them out")
            if symbols and order not in (*POINTS, *VOWEL_SIGNS):
                symbols[letter] += c
            else:
                letter = len(symbols) if kind == "L" else letter
                symbols.append(c)
        return tuple(map(_symbol, symbols))

    def nearest(self, symbol: str, known: list[str]) -> Phonemes:
        """The same letter with the most of its marks. Only stress goes without a warning."""
        if (bare := symbol.removesuffix("1")) in known:
            return (bare,)
        if unicodedata.combining(symbol[0]) in POINTS:
            input_log.warning("this voice never learned %s, and leaves it out", named(symbol))
            return ()
        letter, marks = _parts(bare)
        candidates = [one for one in known if _parts(one)[0] == letter]
        if not candidates:
            raise InputError(f"this voice never learned {named(bare)}")
        best = min(
            candidates, key=lambda one: (len(_parts(one)[1] - marks), len(_parts(one)[1] ^ marks))
        )
        input_log.warning("this voice never learned %s, and says %r for it", named(bare), best)
        return (best,)

    def phonemes(self, written: str, word: str, is_ipa: bool = False) -> Phonemes:
        raise InputError(
            f"this voice reads characters, and has no phonemes for {word[:40]!r}: "
            "respell it, in a lexicon or with SSML's <sub>"
        )


def _symbol(letter: str) -> str:
    """On a Cyrillic vowel an acute is stress, which the model and the aligner take as a digit."""
    bare = unicodedata.normalize("NFC", letter.replace(ACUTE, ""))
    if ACUTE in letter and bare and bare in CYRILLIC_VOWELS:
        return bare + "1"
    return unicodedata.normalize("NFC", letter)


def _parts(symbol: str) -> tuple[str, set[str]]:
    parts = unicodedata.normalize("NFD", symbol)
    return parts[0], set(parts[1:])
