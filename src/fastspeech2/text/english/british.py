"""British English: Received Pronunciation, and British ways to read dates and numbers.

Until a word is put in its phrase, it keeps every R that a following vowel would sound: "car" is
K AA1 R. So endings and linking r need no rules of their own.
"""

from collections.abc import Iterable, Iterator, Sequence

from fastspeech2.text.english.accent import Accent
from fastspeech2.text.english.british_rules import to_british
from fastspeech2.text.english.front_end import English
from fastspeech2.text.english.lexicon import PATH, look_up
from fastspeech2.text.english.normalise.scanner import scan
from fastspeech2.text.symbols import is_vowel
from fastspeech2.text.types import Phonemes, Reading

EXCEPTIONS = PATH.with_name("british.tsv")  # the words that `to_british` gets wrong


class ReceivedPronunciation(Accent):
    weak_forms = {
        **Accent.weak_forms,
        "for": (("F", "AH0", "R"),) * 2,
        "from": (("F", "R", "AH0", "M"),) * 2,
        "of": (("AH0", "V"),) * 2,
        "was": (("W", "AH0", "Z"),) * 2,
    }
    ipa = {
        "a": "AE",
        "ɒ": "OH",
        "ɛː": "EA",
        "ɚ": "AH R",
        **dict.fromkeys(("ɝ", "ɜɹ", "ɜr", "ɜːɹ", "ɜːr"), "ER R"),
        "ɪə": "IA",
        "ɛə": "EA",
        "eə": "EA",
        "ʊə": "UA",
        "ɪɚ": "IA R",
        "ɛɚ": "EA R",
        "eɚ": "EA R",
        "ʊɚ": "UA R",
    }

    def look_up(self, word: str) -> Phonemes | None:
        if listed := look_up(word, EXCEPTIONS):
            return listed
        american = look_up(word)
        return american and to_british(word, american)

    def convert(self, spelling: str, american: Sequence[str]) -> Phonemes:
        return to_british(spelling, american)

    def reading(self, name: str, american: Phonemes) -> Phonemes:
        return look_up(name, EXCEPTIONS) or to_british(name.partition(":")[0], american)

    def given(self, phonemes: Iterable[str]) -> Phonemes:
        return tuple(" ".join(phonemes).replace("ER0", "AH0 R").split())

    def varies(self, word: str, phonemes: Phonemes) -> bool:
        return "R" in phonemes or super().varies(word, phonemes)

    def before(self, phonemes: Phonemes, following: Phonemes, word: str = "") -> Phonemes:
        """R is sounded only before a vowel."""
        phonemes = super().before(phonemes, following, word)
        pairs = zip(phonemes, (*phonemes[1:], *following, "R"), strict=False)
        return tuple(one for one, after in pairs if one != "R" or is_vowel(after)) or phonemes


class British(English):
    tag = "en-gb"
    accent = ReceivedPronunciation()

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        return scan(plain, position, is_british=True)
