"""Clips as the aligner sees them: learning from them, and aligning them."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fastspeech2.audio.spectra import FRAME, HOP, RATE, Floats
from fastspeech2.corpus import features
from fastspeech2.corpus.aligner import Aligner, Ints, Sample, fits, norm_of, observe
from fastspeech2.corpus.faults import Fault
from fastspeech2.corpus.layout import Clip
from fastspeech2.text import symbols_of

ENOUGH = 30 * 60 / FRAME  # frames to learn the aligner from


@dataclass(frozen=True)
class Recording:
    clip: Clip
    features: Path
    frames: int
    norm: tuple[Floats, Floats]  # the mean and spread of its speaker's cepstra
    rate: int

    def sample(self) -> Sample:
        return Sample(symbols_of(self.clip.words), observe(_cepstra(self.features), *self.norm))


@dataclass(frozen=True)
class Utterance:
    clip: Clip
    features: Path
    symbols: list[str]
    durations: Ints  # [symbols], in frames
    rate: int = RATE

    @property
    def frame(self) -> float:
        """In seconds."""
        return HOP / self.rate


def gather(cached: list[tuple[Clip, Path]], rate: int) -> tuple[list[Recording], list[Fault]]:
    """From clips with their features' files. Shortest first: neighbours are aligned together."""
    found, faults = [], []
    for clip, path in cached:
        frames = len(features.load(path))
        if fits(symbols_of(clip.words), frames):
            found.append((clip, path, frames))
        else:
            faults.append(Fault(str(clip.audio), "it is too short for its transcript"))
    speakers = {clip.speaker for clip, _, _ in found}
    norms = {name: _norm([p for c, p, _ in found if c.speaker == name]) for name in speakers}
    recordings = (Recording(clip, path, n, norms[clip.speaker], rate) for clip, path, n in found)
    return sorted(recordings, key=lambda recording: recording.frames), faults


def learn_aligner(recordings: list[Recording], start: Aligner | None = None) -> Aligner:
    stride = max(1, round(sum(recording.frames for recording in recordings) / ENOUGH))
    return Aligner.learn([recording.sample() for recording in recordings[::stride]], start)


def align(recordings: list[Recording], aligner: Aligner) -> list[Utterance]:
    samples = (recording.sample() for recording in recordings)
    found = tqdm(aligner.durations(samples), "aligning", len(recordings), unit="clip")
    return [
        Utterance(one.clip, one.features, symbols_of(one.clip.words), durations, one.rate)
        for one, durations in zip(recordings, found, strict=True)
    ]


def _cepstra(path: Path) -> Floats:
    return np.array(features.load(path)["cepstrum"], np.float32)


def _norm(paths: list[Path]) -> tuple[Floats, Floats]:
    cepstra = np.vstack([_cepstra(p) for p in random.Random(0).sample(paths, min(len(paths), 300))])
    return norm_of(cepstra)
