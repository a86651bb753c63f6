"""What speaking returns."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from fastspeech2.audio import files
from fastspeech2.audio.spectra import RATE, Floats


@dataclass(frozen=True)
class TimedWord:
    text: str
    span: tuple[int, int]  # offsets into the source text
    spoken: str
    phonemes: list[str]
    start: float  # seconds
    end: float


@dataclass(frozen=True, eq=False)
class Speech:
    """A whole text, or one chunk of a stream. Times count from the start of the whole."""

    sample_rate: ClassVar[int] = RATE
    samples: Floats  # mono, from -1 to 1
    words: list[TimedWord]

    @property
    def duration(self) -> float:
        return len(self.samples) / self.sample_rate

    def save(self, path: str | os.PathLike[str]) -> None:
        """As WAV, FLAC, OGG or MP3, by the extension."""
        files.save([self.samples], path)

    @classmethod
    def join(cls, chunks: Iterable["Speech"]) -> Self:
        parts = list(chunks)
        samples = np.concatenate([part.samples for part in parts])
        return cls(samples, [word for part in parts for word in part.words])
