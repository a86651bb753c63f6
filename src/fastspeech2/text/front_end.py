"""The interface of a language: everything that reading a text needs to know about it.

Markup, pauses, spans and streaming are shared by all languages. A new language subclasses
`FrontEnd`, and takes a row in `languages.FRONT_ENDS`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from fastspeech2.text.annotations import Style
from fastspeech2.text.symbols import GAPS
from fastspeech2.text.types import Entry, Phonemes, Reading, TextWord, Token

ENGLISH = "en"
NATIVE = "-x-native"  # ends the code of a language that has its own front end: see `languages`
NOTHING = "(?!)"  # a pattern that never matches


def primary(code: str) -> str:
    """A language code without its region: en for en_US."""
    return code.lower().replace("_", "-").split("-")[0]


class Keywords(NamedTuple):
    """The words of a language that show a text's structure. A language may leave any out."""

    clause_openers: frozenset[str] = frozenset()  # a sentence that is too long breaks before one
    chapter_heading: str = NOTHING  # a pattern for a whole line, such as "Chapter 3: Home"
    part_heading: str = NOTHING  # a pattern for the start of a heading over several chapters
    chapter_example: str = ""  # a heading to show in messages
    after_negative: str = NOTHING  # a pattern for a unit: "- 5 degrees" is no item of a list
    after_number_sign: str = NOTHING  # a pattern for a word: "# of days" is no Markdown heading
    # Patterns for the start of a clause's spoken words. Without the first, no question rises.
    open_question: str | None = None  # "and where is"
    yes_no_question: str = NOTHING  # "can you"
    ticked: str = ""  # what is said for the tick of "- [x] paid"
    struck_out: str = ""  # what is said before ~~text that is struck out~~
    before_index: str = NOTHING  # a pattern for a word after which [1] is no citation: "press"
    formula_words: tuple[tuple[str, str], ...] = ()  # LaTeX, and its words: see `markup.latex`


class FrontEnd(ABC):
    """Only the four abstract methods are needed. The rest have defaults that do nothing."""

    word_pattern = r"\w+|\S"  # matches each word or sign of an entry in the user's lexicon
    keywords = Keywords()
    unreadable_reason = "this language cannot read it"  # why `plain` gave None
    symbol_letters: Collection[str] = ()  # foreign letters that are read only as symbols, as π is

    def __init__(self, name: str, symbols: Collection[str] | None = None):
        """`name` is the code that a voice stores. `symbols` are that voice's, or None for any."""
        self.name, self.voice_symbols = name, symbols

    @property
    def tag(self) -> str:
        """The BCP 47 tag that clients are told, in lower case."""
        return self.name.removesuffix(NATIVE)

    def speaks(self, code: str) -> bool:
        """Whether SSML's xml:lang names this language."""
        return primary(code) == primary(self.name)

    def alphabet(self, used: Iterable[str]) -> list[str]:
        """The symbols of a new voice, given those that its corpus uses."""
        return [*GAPS, *sorted(set(used) - set(GAPS))]

    # From characters to phonemes, in the order of the calls.

    @abstractmethod
    def plain(self, shown: str) -> str | None:
        """Simplify a character for `scan`, to any number of characters. None if unreadable."""

    @abstractmethod
    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        """Normalise plain text from a position on: yield each token's span and spoken words."""

    def is_all_sayable(self, plain: str) -> bool:
        """Whether `why_unsayable` is sure to pass every token, so that scanning can wait."""
        return False

    def why_unsayable(self, token: Token) -> str | None:
        """Why a token cannot be said although its characters are readable, or None if it can."""
        return None

    @abstractmethod
    def symbols(self, token: Token, following: Token | None, gap: str) -> Phonemes:
        """The phonemes of a token's words, with SPACE between the words and `gap` at the end.

        `following` is the next token, if no punctuation lies between.
        """

    def in_context(self, words: list[TextWord]) -> list[TextWord]:
        """Revise the phonemes of a sentence's words to suit their neighbours."""
        return words

    # Pronunciations that the user gives, in markup or in a lexicon.

    @abstractmethod
    def phonemes(self, written: str, word: str, is_ipa: bool = False) -> Phonemes:
        """Parse a pronunciation. `word` is named in any error."""

    def entry(self, written: str, word: str) -> Entry:
        """Parse the pronunciation in a lexicon's entry."""
        return "", self.phonemes(written, word)

    def alias(self, text: str) -> str:
        """The spoken words of a text that is said in place of another."""
        plain = "".join(self.plain(character) or "" for character in text)
        return " ".join(said for _, said in self.scan(plain))

    def say_as(self, kind: str, text: str, format: str | None) -> str | None:
        """The spoken words for SSML's <say-as>, or None for an unknown kind."""
        return None

    def in_role(self, word: str, role: str) -> Phonemes:
        """A word's phonemes in the role that SSML's <w> gives it, if that decides them."""
        return ()

    def inflected_entry(self, word: str, find: Callable[[str], Entry | None]) -> Entry | None:
        """The pronunciation of an inflected word, from the entry that `find` gives for its stem."""
        return None

    def with_clitic(self, token: Token, plain: str) -> Token:
        """Extend a token whose reading is given over an ending that follows it, such as 's."""
        return token

    # Other knowledge of words.

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is listed. If so, it is rejoined after a line-end hyphen."""
        return False

    def is_guess(self, word: str) -> bool:
        """Whether the phonemes of a spoken word are only a guess."""
        return False

    def name_scripts(self, text: str) -> str:
        """Words for the foreign scripts in a text, such as "Chinese text", or else nothing."""
        return ""

    def describe(self, text: str) -> str:
        """What to say in place of an unreadable text. With nothing to say, the text is skipped."""
        name = self.name_scripts(text)
        return "" if not name or self.why_unsayable(Token(0, 0, name)) else name


FrontEndOf = Callable[[Style], FrontEnd]  # for a text whose parts are in different languages
