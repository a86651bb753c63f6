"""What reading a text needs to know of its language. Markup, breaks and spans serve them all."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from fastspeech2.text.types import Reading, Sounds, TextWord, Token
from fastspeech2.text.unreadable import description

ENGLISH = "en"
NOTHING = "(?!)"  # a pattern that never matches


def primary(code: str) -> str:
    """A language without its region: en for en_US."""
    return code.lower().replace("_", "-").split("-")[0]


class Keywords(NamedTuple):
    """The words of a language that show a text's structure. A language may leave any out."""

    chapter_heading: str = NOTHING  # a pattern for a whole line, such as "Chapter 3: Home"
    part_heading: str = NOTHING  # a pattern for the start of a heading over several chapters
    chapter_example: str = ""  # a heading to show in messages


class FrontEnd(ABC):
    name: str
    piece: str  # a pattern for each word or sign of a lexicon's entry
    keywords = Keywords()
    inflects = False  # whether a word with a given reading also has it before -s and 's

    def speaks(self, code: str) -> bool:
        """Whether markup that names this language asks for nothing new."""
        return primary(code) == primary(self.name)

    @abstractmethod
    def plain(self, shown: str) -> str | None:
        """A character as `scan` takes it: none, one or several. None if it cannot be read."""

    @abstractmethod
    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        """What is said, from the position on."""

    def fault(self, token: Token) -> str | None:
        """Why it cannot be said, if `plain` could not tell."""
        return None

    def describe(self, text: str) -> str:
        """What to say in place of a text that cannot be said, or else nothing."""
        name = description(text)
        return "" if not name or self.fault(Token(0, 0, name)) else name

    @abstractmethod
    def symbols(self, token: Token, following: Token | None, gap: str) -> Sounds:
        """following: the next token, if no punctuation lies between."""

    def in_context(self, words: list[TextWord]) -> list[TextWord]:
        """An utterance, with each word said as those around it suggest."""
        return words

    @abstractmethod
    def phonemes(self, written: str, word: str, is_ipa: bool = False) -> Sounds:
        """A pronunciation that the user gives. `word` is for messages."""

    def entry(self, written: str, word: str) -> tuple[str, Sounds]:
        """A lexicon's pronunciation, as words to say in its place or else as phonemes."""
        return "", self.phonemes(written, word)

    def alias(self, text: str) -> str:
        """The words of a text that is said in place of another."""
        plain = "".join(self.plain(character) or "" for character in text)
        return " ".join(said for _, said in self.scan(plain))

    def say_as(self, kind: str, text: str, format: str | None) -> str | None:
        """The words for SSML's <say-as>, or None if it does not know the kind."""
        return None
