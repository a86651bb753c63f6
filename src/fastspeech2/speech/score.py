"""The Score: what will be said and how, in units that a person can edit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass

from fastspeech2.errors import InputError
from fastspeech2.text.symbols import GAPS

RANGES = {"speed": (0.25, 4, "times"), "pitch": (-12, 12, "semitones"), "energy": (-40, 6, "dB")}


def check_controls(**controls: float) -> None:
    for name, value in controls.items():
        low, high, unit = RANGES[name]
        if not low <= value <= high:
            raise InputError(f"{name} must be from {low} to {high} {unit}, not {value}")


class Adjustable(ABC):
    def adjust(self, *, speed: float = 1.0, pitch: float = 0.0, energy: float = 0.0) -> None:
        """Changes it in place: by a factor, by semitones and by dB."""
        check_controls(speed=speed, pitch=pitch, energy=energy)
        factor = 2 ** (pitch / 12)
        for segment in self._segments():
            segment.duration /= speed
            segment.pitch = [hertz * factor for hertz in segment.pitch]
            segment.energy = [level + energy for level in segment.energy]

    @abstractmethod
    def _segments(self) -> Iterable["Segment"]: ...


@dataclass
class Segment(Adjustable):
    """A phoneme, or a gap between words. Its contours are stretched to fill its duration."""

    symbol: str
    duration: float  # seconds
    pitch: list[float]  # Hz, and 0 where unvoiced
    energy: list[float]  # dB of full scale

    def _segments(self) -> list["Segment"]:
        return [self]


@dataclass
class Word(Adjustable):
    text: str
    span: tuple[int, int]
    spoken: str
    segments: list[Segment]  # the last is the gap after the word

    @property
    def phonemes(self) -> list[str]:
        return [segment.symbol for segment in self.segments if segment.symbol not in GAPS]

    def _segments(self) -> list[Segment]:
        return self.segments


@dataclass
class Sentence(Adjustable):
    """What is said in one go."""

    lead: Segment  # the gap before the first word
    words: list[Word]
    rest: Segment  # silence before the next sentence

    @property
    def segments(self) -> list[Segment]:
        """Those that the model voices."""
        return [self.lead, *(segment for word in self.words for segment in word.segments)]

    def _segments(self) -> list[Segment]:
        return [*self.segments, self.rest]


@dataclass
class Score(Adjustable):
    speaker: str
    sentences: list[Sentence]

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for sentence in self.sentences for word in sentence.words)

    def _segments(self) -> list[Segment]:
        return [segment for sentence in self.sentences for segment in sentence._segments()]
