"""The options of `plan`, `speak` and `stream`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self, TypedDict, get_args

from fastspeech2.errors import InputError
from fastspeech2.score.controls import check_controls
from fastspeech2.score.score import Score
from fastspeech2.text import Lexicon
from fastspeech2.text.options import InputFormat, Unreadable

File = str | os.PathLike[str]
CHOICES = {"unreadable": get_args(Unreadable), "input_format": get_args(InputFormat)}


class Keywords(TypedDict, total=False):
    """The fields of Options, for type checkers and editors."""

    speaker: str | None
    speed: float
    pitch: float
    pitch_range: float
    energy: float
    variation: float
    seed: int
    like: File | None
    duration: float | None
    sentence_pause: float | None
    lexicon: Lexicon | Mapping[str, str] | File | None
    unreadable: Unreadable
    input_format: InputFormat


@dataclass(frozen=True)
class Options:
    speaker: str | None = None
    speed: float = 1.0  # a factor
    pitch: float = 0.0  # semitones
    pitch_range: float = 1.0  # a factor
    energy: float = 0.0  # dB
    variation: float = 0.0
    seed: int = 0
    like: File | None = None  # a recording of the same words
    duration: float | None = None  # seconds
    sentence_pause: float | None = None  # seconds
    lexicon: Lexicon | Mapping[str, str] | File | None = None
    unreadable: Unreadable = "error"
    input_format: InputFormat = "auto"

    def __post_init__(self) -> None:
        pause = self.sentence_pause or 0
        check_controls(**self.controls, variation=self.variation, sentence_pause=pause)
        if self.seed < 0:
            raise InputError(f"the seed must be 0 or more, not {self.seed}")
        for name, choices in CHOICES.items():
            if (given := getattr(self, name)) not in choices:
                *others, last = choices
                raise InputError(f"{name} must be {', '.join(others)} or {last}, not {given!r}")
        if self.duration is not None and self.speed != 1:
            raise InputError("give a speed or a duration, not both")

    def for_score(self, score: Score) -> Self:
        """Return the options with the Score's speaker. Raise if they cannot apply to a Score."""
        if self.speaker not in (None, score.speaker):
            raise InputError(
                f"this score has the pitch of {score.speaker}: plan for {self.speaker}"
            )
        if self.lexicon is not None:
            raise InputError("a score has its phonemes already: plan it with the lexicon")
        return replace(self, speaker=score.speaker)

    @property
    def controls(self) -> dict[str, float]:
        return {
            "speed": self.speed,
            "pitch": self.pitch,
            "pitch_range": self.pitch_range,
            "energy": self.energy,
        }
