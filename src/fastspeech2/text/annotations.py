"""What markup can say about a text. Every position is an offset into the source."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from fastspeech2.text.pauses import Break

BARRIER = " \ufffc "  # replaces markup: it is silent, and no reading rule matches across it


class Edit(NamedTuple):
    """Replaces a span of the source with other characters, or with none."""

    start: int
    end: int
    text: str = ""


class FixedReading(NamedTuple):
    """One word whose reading is given, in phonemes or as `FrontEnd.scan` would give it."""

    start: int
    end: int
    spoken: str = ""
    phonemes: tuple[str, ...] = ()


class Change(NamedTuple):
    """A change of frequency: +1 octave is (2, 0), +30 Hz is (1, 30) and 200 Hz is (0, 200)."""

    factor: float = 1.0
    hertz: float = 0.0

    def of(self, value: float) -> float:
        return value * self.factor + self.hertz

    def after(self, other: "Change") -> "Change":
        return Change(other.factor * self.factor, self.of(other.hertz))


class Silence(NamedTuple):
    """A pause for each gap of some kinds."""

    gaps: tuple[str, ...]
    seconds: float
    is_extra: bool  # whether it adds to the gap's own pause, or else replaces it


class Shape(NamedTuple):
    """A duration, a pitch contour or pauses for several words together."""

    where: str  # its place, for messages and to tell two equal shapes apart
    duration: float | None = None  # seconds
    contour: tuple[tuple[float, Change], ...] = ()  # at fractions of the duration
    is_limit: bool = False  # whether the words may take less than the duration
    silence: Silence | None = None


class Cue(NamedTuple):
    """The time slot of one subtitle."""

    line: int  # of the file, for messages
    start: float  # seconds
    end: float
    following: float  # where the next cue starts
    until: float  # where the whole track ends
    run: int  # the same for consecutive cues that a sentence may run over


class Style(NamedTuple):
    """How a word is to be said."""

    speaker: str | None = None  # a name, a blend, "male" or "female"
    speed: float = 1.0
    pitch: Change = Change()
    pitch_range: Change = Change()
    energy: float = 0.0  # dB, and minus infinity for silence
    emphasis: float = 0.0
    shapes: tuple[Shape, ...] = ()  # the outermost first
    cue: Cue | None = None
    language: str | None = None  # a lower-case BCP 47 tag that a voice speaks, such as en-gb
    character: str | None = None  # who says it, as subtitles name them
    is_bleeped: bool = False
    is_whispered: bool = False

    @property
    def turn(self) -> object:
        """What all the words of a sentence share: where it changes, the sentence ends."""
        return self.speaker, self.language, self.character, self.cue and self.cue.run

    @property
    def is_plain(self) -> bool:
        """Whether it leaves the speaker's own delivery as it is."""
        return self == Style(self.speaker, language=self.language, character=self.character)


LanguageOf = Callable[[Style], str]  # the code of the front end that reads words of a style


@dataclass
class Markup:
    """All the annotations of one text."""

    edits: list[Edit] = field(default_factory=list)
    fixed: list[FixedReading] = field(default_factory=list)
    breaks: list[tuple[int, Break]] = field(default_factory=list)
    marks: list[tuple[int, str]] = field(default_factory=list)
    # What seems meant as markup but is wrong, and why. It can still be read as text.
    mistakes: list[tuple[int, str]] = field(default_factory=list)
    # What is left out although the user may expect it: where, its text, and why.
    skipped: list[tuple[int, str, str]] = field(default_factory=list)
    styles: list[tuple[int, Style]] = field(default_factory=lambda: [(0, Style())])  # from there on


def place(text: str, offset: int) -> str:
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, column {column}"
