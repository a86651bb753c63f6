"""What speaking returns."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from fastspeech2.audio import files
from fastspeech2.speech.output import Chunk, Collector


@dataclass(frozen=True, eq=False)
class Speech(Chunk):
    """A whole text, or one chunk of a stream. Times count from the start of the whole."""

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write the audio in the named format, or else in the extension's."""
        files.save([self.samples], self.sample_rate, path, format)

    def encode(self, format: str) -> bytes:
        """Return the bytes that `save` would write."""
        return files.encode(self.samples, self.sample_rate, format)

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
