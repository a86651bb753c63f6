"""What speaking returns."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from fastspeech2.audio import files
from fastspeech2.audio.spectra import RATE, Floats


@dataclass(frozen=True, slots=True)
class TimedWord:
    text: str
    span: tuple[int, int]  # offsets into the source text
    spoken: str
    phonemes: list[str]
    start: float  # seconds
    end: float
    phoneme_times: list[tuple[float, float]]
    caption: str  # with its punctuation and any space after it
    is_last: bool  # of what is said in one go


class TimedMark(NamedTuple):
    name: str
    time: float


@dataclass(frozen=True, eq=False)
class Speech:
    """A whole text, or one chunk of a stream. Times count from the start of the whole."""

    samples: Floats  # mono, from -1 to 1
    words: list[TimedWord]
    marks: list[TimedMark] = field(default_factory=list)
    sample_rate: int = RATE
    mel: Floats | None = None  # [1, MELS, frames], if it was asked for

    @property
    def duration(self) -> float:
        return len(self.samples) / self.sample_rate

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """In the format named, or else in the one that the extension names."""
        files.save([self.samples], self.sample_rate, path, format)

    def encode(self, format: str) -> bytes:
        """What `save` would write."""
        return files.encode(self.samples, self.sample_rate, format)

    def save_timestamps(self, path: str | os.PathLike[str]) -> None:
        """As JSON, SRT, VTT or TextGrid, by the extension."""
        from fastspeech2.speech import timestamps  # it imports this

        timeline = timestamps.Timeline()
        timeline.add(self)
        timestamps.save(timeline, path)

    @classmethod
    def join(cls, chunks: Iterable["Speech"]) -> Self:
        parts = list(chunks)
        mels = [part.mel for part in parts if part.mel is not None]
        return cls(
            np.concatenate([part.samples for part in parts]),
            [word for part in parts for word in part.words],
            [mark for part in parts for mark in part.marks],
            parts[0].sample_rate,
            np.concatenate(mels, axis=2) if mels else None,
        )
