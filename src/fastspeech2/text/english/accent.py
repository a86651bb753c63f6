"""What pronouncing a word needs to know of an accent. The base class is General American."""

from collections.abc import Iterable, Mapping, Sequence

from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes

NEAREST_AMERICAN = {"OH": ("AA",), "IA": ("IH", "AH0"), "EA": ("EH", "AH0"), "UA": ("UH", "AH0")}


class Accent:
    weak_forms: Mapping[str, tuple[Phonemes, Phonemes]] = {  # before a consonant, and a vowel
        "the": (("DH", "AH0"), ("DH", "IY0")),
        "to": (("T", "AH0"), ("T", "UW1")),
    }
    ipa: Mapping[str, str] = {}  # the signs that it reads otherwise than `phoneme_parser.IPA`

    def look_up(self, word: str) -> Phonemes | None:
        """The phonemes of a lower-case word, if it is listed."""
        return look_up(word)

    def convert(self, spelling: str, american: Sequence[str]) -> Phonemes:
        """The phonemes of a word or an affix, from its American ones."""
        return tuple(american)

    def reading(self, name: str, american: Phonemes) -> Phonemes:
        """The phonemes of a heteronym's reading, which has a name such as read:1."""
        return american

    def given(self, phonemes: Iterable[str]) -> Phonemes:
        """A user's phonemes, with the nearest sounds for those that the accent lacks."""
        found: list[str] = []
        for phoneme in phonemes:
            vowel, *glide = NEAREST_AMERICAN.get(phoneme[:2], [phoneme[:2]])
            found += [vowel + phoneme[2:], *glide]
        return tuple(found)

    def varies(self, word: str, phonemes: Phonemes) -> bool:
        """Whether a word needs `before`. Most do not, which saves finding the next one."""
        return word in self.weak_forms

    def before(self, phonemes: Phonemes, following: Phonemes, word: str = "") -> Phonemes:
        """A word as it is said before the next one's phonemes, or before a pause."""
        if following and word in self.weak_forms:
            return self.weak_forms[word][is_vowel(following[0])]
        return phonemes


AMERICAN = Accent()
