"""Runs the aligner over a corpus: trains it on the clips, and then aligns each clip."""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.alignment.features import AlignerFeatures, AlignerInput, Norm, fits, norm_of
from fastspeech2.alignment.forward_backward import Ints
from fastspeech2.audio.spectra import FRAME, HOP, RATE
from fastspeech2.corpus import features
from fastspeech2.corpus.reader import Clip
from fastspeech2.corpus.skipped import SkippedClip
from fastspeech2.text import symbols_of

MAX_ALIGNER_FRAMES = 20 * 60 / FRAME  # to learn from
MAX_NORM_CLIPS = 300  # from which a speaker's cepstral mean and spread are found


@dataclass(frozen=True)
class Recording:
    """A clip with cached features, ready to be aligned."""

    clip: Clip
    features: Path
    frames: int
    norm: Norm  # its speaker's
    rate: int

    def sound(self) -> AlignerFeatures:
        return _load(self.features)

    def aligner_input(self) -> AlignerInput:
        return self.sound().aligner_input(symbols_of(self.clip.words), self.norm)


@dataclass(frozen=True)
class Utterance:
    """An aligned clip, ready to train on."""

    clip: Clip
    features: Path
    symbols: list[str]
    durations: Ints  # [symbols], in frames
    rate: int = RATE

    @property
    def frame(self) -> float:
        """The length of a frame, in seconds."""
        return HOP / self.rate


def make_recordings(
    cached: list[tuple[Clip, Path]], rate: int
) -> tuple[list[Recording], list[SkippedClip]]:
    """Makes recordings of clips and their features' files, shortest first."""
    found, skipped = [], []
    for clip, path in cached:
        frames = len(features.load(path))
        if fits(symbols_of(clip.words), frames):
            found.append((clip, path, frames))
        else:
            skipped.append(SkippedClip(str(clip.audio), "it is too short for its transcript"))
    speakers = {clip.speaker for clip, _, _ in found}
    norms = {name: _norm([p for c, p, _ in found if c.speaker == name]) for name in speakers}
    recordings = (Recording(clip, path, n, norms[clip.speaker], rate) for clip, path, n in found)
    return sorted(recordings, key=lambda recording: recording.frames), skipped


def learn_aligner(recordings: list[Recording], start: Aligner | None = None) -> Aligner:
    """`start` is adapted if it knows the corpus's symbols, and is otherwise ignored."""
    samples, frames = [], 0
    for recording in random.Random(0).sample(recordings, len(recordings)):
        samples.append(recording.aligner_input())
        if (frames := frames + len(samples[-1].frames)) > MAX_ALIGNER_FRAMES:
            break
    return Aligner.learn(samples, start)


def align(recordings: list[Recording], aligner: Aligner) -> list[Utterance]:
    utterances = []
    for one in tqdm(recordings, "aligning", unit="clip"):
        symbols, durations = symbols_of(one.clip.words), aligner.durations(one.aligner_input())
        utterances.append(Utterance(one.clip, one.features, symbols, durations, one.rate))
    return utterances


def _load(path: Path) -> AlignerFeatures:
    record = features.load(path)
    return AlignerFeatures(
        *(np.array(record[name], np.float32) for name in ("cepstrum", "energy", "pitch"))
    )


def _norm(paths: list[Path]) -> Norm:
    chosen = random.Random(0).sample(paths, min(len(paths), MAX_NORM_CLIPS))
    return norm_of([*map(_load, chosen)])
