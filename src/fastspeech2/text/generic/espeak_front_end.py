"""The front end for any language of espeak-ng, which also reads its numbers and signs."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import NATIVE
from fastspeech2.text.generic import cyrillic, espeak, ipa, phrases
from fastspeech2.text.generic.base import MAX_WORD_LETTERS, GenericFrontEnd, words_of
from fastspeech2.text.generic.espeak_library import library
from fastspeech2.text.generic.scripts import JOINER, LETTER, SIGN, composed
from fastspeech2.text.symbols import SPACE
from fastspeech2.text.types import Phonemes, Reading, TextWord, Token
from fastspeech2.text.unreadable import named

# Nothing else reaches espeak-ng, so neither do its [[phonemes]] and its commands.
UNIT = rf"(?:{LETTER}|\d|{SIGN})"
INSIDE = rf"{JOINER}|[./]|(?<=\d)[,:*](?=\d)"
GROUPED = r"\d{1,3}(?: \d{3}){1,3}(?!\d)"  # 1 000 000
WORD = re.compile(
    rf"(?:(?<![\w)])-(?=\d))?(?:{GROUPED}|{UNIT})"
    rf"(?:(?:{INSIDE})?{UNIT}){{0,{MAX_WORD_LETTERS - 1}}}"
)
DIGIT_LIMIT = re.compile(r"(?:\D*\d){12}(?=\D*\d)")  # more in a word can crash espeak-ng
CONSONANT = "[b-df-hj-np-tv-xzбвгджзк-нп-тф-щ]"
VOWELLESS = re.compile(rf"(?i:{CONSONANT}){CONSONANT}{{0,2}}")
# Before these, a number with a point is an ordinal: "am 3. Mai".
GERMAN_MONTHS = tuple("Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez Jahrh".split())
SPELLED = ("characters", "spell-out", "verbatim", "letters", "digits", "number_digit")
MIN_DESCRIPTION_PHONEMES = 7  # so long a name for a letter is one like "Chinese letter"
MAX_PHRASE_PHONEMES = 400  # matching them to words takes quadratic time
# Names another library, for a voice that was trained with it. No voice with a NATIVE code was.
LIBRARY_VARIABLE = "PHONEMIZER_ESPEAK_LIBRARY"


class EspeakFrontEnd(GenericFrontEnd):
    """A subclass with a code such as de-x-native has the phonemes of espeak-ng's de."""

    def __init__(self, name: str, symbols: Collection[str] | None = None):
        is_native = name.endswith(NATIVE)
        self._library = library(None if is_native else os.environ.get(LIBRARY_VARIABLE) or None)
        self._code = espeak.code_of(self._library, name.removesuffix(NATIVE))
        super().__init__(name if is_native else self._code, symbols)

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        while found := WORD.search(plain, position):
            word = found[0][: _length(found[0])]
            position = found.start() + len(word)
            after = plain[position : position + 7]
            if after.startswith(". ") and is_abbreviation(word, after[2:]):
                word, position = word + ".", position + 1
            word = composed(re.sub("^-", "−", word).replace(" ", ""))  # espeak-ng may miss a hyphen
            if word.strip("<>#") or self._alone(word):  # these may be brackets or ornaments
                yield (found.start(), position), word

    def sounds(self, word: str) -> Phonemes:
        for c in re.findall("[^A-Za-z]", word):
            if self._is_unknown(c, word):
                raise InputError(f"espeak-ng cannot read {named(c)} in the language {self._code}")
        if not (alone := self._alone(word)):
            raise InputError(f"espeak-ng has no sound for it in the language {self._code}")
        return cyrillic.stressed(word, sum(alone, ()), self._code)

    def nearest(self, symbol: str, known: list[str]) -> Phonemes:
        if (found := ipa.nearest(symbol, known)) is None:
            raise InputError(f"this voice never learned the phoneme {symbol!r}, nor one like it")
        return found

    def symbols(self, token: Token, following: Token | None, gap: str) -> Phonemes:
        if token.phonemes:
            token = token._replace(phonemes=ipa.joined(token.phonemes, self.known or []))
        return super().symbols(token, following, gap)

    def in_context(self, words: list[TextWord]) -> list[TextWord]:
        said: list[TextWord] = []
        first = 0
        for end, word in enumerate(words, 1):
            if word.gap != SPACE or end == len(words):
                said += self._phrase(words[first:end])
                first = end
        return said

    def phonemes(self, written: str, word: str, is_ipa: bool = False) -> Phonemes:
        return ipa.parse(written, word)

    def say_as(self, kind: str, text: str, format: str | None) -> str | None:
        if kind in SPELLED:  # with a point, even "a" and "в" are names of letters
            letters = self.alias(" ".join(re.findall(rf"{LETTER}|\S", text))).split()
            return " ".join(letter + "." * letter.isalpha() for letter in letters)
        return self.alias(text) if kind in ("cardinal", "number") else None

    def _is_unknown(self, character: str, word: str) -> bool:
        """espeak-ng passes over a sign that it does not know, and describes such a letter."""
        if re.match(SIGN, character):
            return character not in "<>#" and not self._alone(character)
        is_alone = word.rstrip(".") == character and character.lower() != character.upper()
        if character.isascii() or not character.isalpha() or is_alone:  # then its name is right
            return False
        name, said = (
            [s[0] for own in self._alone(text) for s in own] for text in (character, word)
        )
        return len(name) >= MIN_DESCRIPTION_PHONEMES and "".join(name) in "".join(said)

    def _alone(self, text: str) -> tuple[Phonemes, ...]:
        return espeak.phonemes(self._library, self._code, cyrillic.unmarked(text))

    def _phrase(self, words: list[TextWord]) -> Iterator[TextWord]:
        """Read words as one phrase. A word keeps its own phonemes if the voice lacks the new."""
        # A word whose phonemes are given is still context for its neighbours.
        parts = [words_of(self.alias(w.cased) if w.is_fixed else w.cased) for w in words]
        written = [part for own in parts for part in own]
        alone = [self._alone(part) for part in written]
        if sum(len(word) for own in alone for word in own) > MAX_PHRASE_PHONEMES or not any(alone):
            yield from words
            return
        # Only before a small letter does espeak-ng take "3." for "third".
        phrase = re.sub(r"(?<=\d\. )\w", lambda letter: letter[0].lower(), " ".join(written))
        runs = iter(
            cyrillic.reduce_clitics(written, phrases.split_by_word(self._alone(phrase), alone))
        )
        for word, own in zip(words, parts, strict=True):
            sounds = [cyrillic.stressed(part, next(runs), self._code) for part in own]
            if not word.is_fixed:
                with suppress(InputError):
                    word = word._replace(symbols=self.with_gaps(sounds, word.gap, word.cased))
            yield word


def _length(word: str) -> int:
    """Where to cut a word: at the limit on digits, or at a full stop that lacks its space."""
    if digits := DIGIT_LIMIT.match(word):
        word = digits[0]
    stops = (stop.start() for stop in re.finditer(r"(?<=\w\w)\.(?=\D)", word))
    return next((at for at in stops if word[at + 1].isupper()), len(word))


def is_abbreviation(word: str, following: str) -> bool:
    """Whether the point after it ends no sentence: "z.B. so", "Dr. Roux", "J. Bach", "3. Mai"."""
    first = following[:1]
    if len(word) <= 4 and first != first.title():  # a small letter, in a script that has capitals
        return True
    if word.isdigit():
        return len(word) <= 2 and following.startswith(GERMAN_MONTHS)
    last = word.rpartition(".")[2]
    is_initial = len(last) == 1 and last.isupper() and last != "Я"
    return is_initial or bool(VOWELLESS.fullmatch(word)) or (last != word and first.isdigit())
