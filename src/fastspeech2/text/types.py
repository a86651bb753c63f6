"""The units that a text is read into: tokens, and then words."""

from typing import Literal, NamedTuple

from fastspeech2.text.annotations import Style
from fastspeech2.text.pauses import Break

Phonemes = tuple[str, ...]
Reading = tuple[tuple[int, int], str]  # a span, and the words that are said for it
Entry = tuple[str, Phonemes]  # a user's pronunciation: words to say instead, or else phonemes


class Token(NamedTuple):
    """A span of the plain text, and what is said for it."""

    start: int
    end: int
    spoken: str  # as `FrontEnd.scan` gives it
    phonemes: Phonemes = ()  # if the user gave them


class Mark(NamedTuple):
    """A name for the time at which a word starts or ends."""

    name: str
    at: Literal["start", "end"]
    offset: float = 0.0  # seconds from there, into an exact pause


class TextWord(NamedTuple):
    """One written word. It may be said as several: "$38" is "thirty eight dollars"."""

    text: str
    span: tuple[int, int]
    spoken: str
    symbols: tuple[str, ...]  # for each word that is said, its phonemes and then a gap
    caption: str  # with its punctuation and any space after it, and without markup
    after: Break
    style: Style
    marks: tuple[Mark, ...]
    delay: float  # seconds of silence before it, if it is the first
    is_fixed: bool  # whether the user gave its phonemes
    cased: str  # as `spoken`, with the capitals that may change its sound

    @property
    def gap(self) -> str:
        return self.symbols[-1]

    @property
    def said(self) -> list[str]:
        """The spoken words, one for each run of phonemes between gaps."""
        return [self.spoken] if self.is_fixed else self.spoken.split()
