"""The Score: what will be said and how, in units that a person can edit."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from fastspeech2.errors import InputError
from fastspeech2.score import segment as contours
from fastspeech2.text.symbols import GAPS, is_vowel
from fastspeech2.text.types import Mark

RANGES = {
    "speed": (0.25, 4, "times"),
    "pitch": (-12, 12, "semitones"),
    "pitch_range": (0, 3, "times"),
    "energy": (-40, 6, "dB"),
    "emphasis": (-1, 2, "steps"),
    "variation": (0, 2, "times the usual"),
}


def check_controls(**controls: float) -> None:
    for name, value in controls.items():
        low, high, unit = RANGES[name]
        if not low <= value <= high:
            name = name.replace("_", " ")
            raise InputError(f"{name} must be from {low} to {high} {unit}, not {value}")


def within(control: str, value: float) -> float:
    low, high, _ = RANGES[control]
    return min(max(value, low), high)


class Adjustable(ABC):
    def adjust(
        self,
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        pitch_range: float = 1.0,
        energy: float = 0.0,
    ) -> None:
        """Changes it in place: by a factor, by semitones, by a factor and by dB."""
        check_controls(speed=speed, pitch=pitch, pitch_range=pitch_range, energy=energy)
        for phrase in self._phrases():
            contours.scale(phrase, speed, pitch, pitch_range, energy)

    @abstractmethod
    def _phrases(self) -> list[list["Segment"]]:
        """Its segments, in the groups that each keep their own median pitch."""


@dataclass
class Segment(Adjustable):
    """A phoneme, or a gap between words. Its contours are stretched to fill its duration."""

    symbol: str
    duration: float  # seconds
    pitch: list[float]  # Hz, and 0 where unvoiced
    energy: list[float]  # dB of full scale

    def _phrases(self) -> list[list["Segment"]]:
        return [[self]]


@dataclass
class Word(Adjustable):
    text: str
    span: tuple[int, int]
    spoken: str
    segments: list[Segment]  # the last is the gap after the word
    caption: str = ""  # with its punctuation and any space after it
    pause: float | None = None  # exact seconds until the next word, in place of the gap
    marks: list[Mark] = field(default_factory=list)

    @property
    def phonemes(self) -> list[str]:
        return [segment.symbol for segment in self.segments if segment.symbol not in GAPS]

    def emphasize(self, level: float = 1.0) -> None:
        """Longer, and higher and louder on its stress. 2 is strong, and -1 plays it down."""
        check_controls(emphasis=level)
        sounds = self.segments[:-1]
        if not sounds:
            return
        contours.scale(sounds, speed=1 / (1 + 0.16 * level))
        # The last main stress is the one that carries a phrase: "thirty eight DOLLARS".
        symbols = [segment.symbol for segment in sounds]
        peak = max(range(len(sounds)), key=lambda i: ("1" in symbols[i], is_vowel(symbols[i]), i))
        if not is_vowel(symbols[peak]):  # plain characters do not show their stress
            peak = max(range(len(sounds)), key=lambda i: max(sounds[i].energy, default=-200))
        times = contours.starts(sounds)
        at = [0, *times[peak : peak + 2], times[-1]]
        pitch, energy = [0.8, 2.2, 2.6, 0.8], [1, 2, 2, 1]
        contours.bend(sounds, at, [level * x for x in pitch], [level * x for x in energy])

    def _phrases(self) -> list[list[Segment]]:
        return [self.segments]


@dataclass
class Sentence(Adjustable):
    """What is said in one go."""

    lead: Segment  # the gap before the first word
    words: list[Word]
    rest: Segment  # silence before the next sentence
    speaker: str | None = None  # if it is not the Score's
    delay: float = 0.0  # exact seconds of silence before it
    start: float | None = None  # it begins no sooner than this, in seconds from the very start

    @property
    def segments(self) -> list[Segment]:
        """Those that the model voices."""
        return [self.lead, *(segment for word in self.words for segment in word.segments)]

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(segment.symbol for segment in self.segments)

    def _phrases(self) -> list[list[Segment]]:
        return [[*self.segments, self.rest]]


@dataclass
class Score(Adjustable):
    speaker: str
    sentences: list[Sentence]

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for sentence in self.sentences for word in sentence.words)

    def to_json(self) -> str:
        from fastspeech2.score import (
            json_file as score_file,  # it is slow to import, and imports this
        )

        return score_file.dump(self)

    @staticmethod
    def from_json(text: str) -> "Score":
        from fastspeech2.score import json_file as score_file

        return score_file.parse(text, "the score")

    def save(self, path: str | os.PathLike[str]) -> None:
        from fastspeech2.score import json_file as score_file

        score_file.save(self, path)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Score":
        from fastspeech2.score import json_file as score_file

        return score_file.load(path)

    def _phrases(self) -> list[list[Segment]]:
        return [phrase for sentence in self.sentences for phrase in sentence._phrases()]
