"""What speaking returns."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fastspeech2.audio import files
from fastspeech2.audio.formats import FORMATS
from fastspeech2.audio.mastering import Mastering
from fastspeech2.speech.output import Chunk, Collector


@dataclass(frozen=True, eq=False)
class Speech(Chunk):
    """A whole text, or one chunk of a stream. Times count from the start of the whole."""

    def save(
        self,
        path: str | os.PathLike[str],
        format: str | None = None,
        *,
        loudness: float | None = None,
        bitrate: int | None = None,
    ) -> None:
        """Write the named format, or else the extension's. loudness: LUFS. bitrate: kbit/s."""
        files.save([self.samples], self.sample_rate, path, format, Mastering(loudness, bitrate))

    def encode(
        self, format: str, *, loudness: float | None = None, bitrate: int | None = None
    ) -> bytes:
        """Return the bytes that `save` would write."""
        return files.encode(self.samples, self.sample_rate, format, Mastering(loudness, bitrate))

    def with_loudness(self, loudness: float | None) -> Self:
        """A copy whose samples have this loudness in LUFS. None leaves them as they are."""
        mastering = Mastering(loudness)
        format = mastering.check(FORMATS["pcm"])
        (samples,) = mastering.apply([self.samples], self.sample_rate, format, math.inf)
        return replace(self, samples=samples)

    def save_timestamps(self, path: str | os.PathLike[str]) -> None:
        """Write the words' times as JSON, SRT, VTT or TextGrid, by the extension."""
        collector = Collector()
        collector.add(self)
        collector.save_timestamps(path)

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
