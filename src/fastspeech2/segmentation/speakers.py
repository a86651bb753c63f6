"""Telling a recording's people apart by the spectrum and pitch of their voiced speech.

No pretrained model is needed, because within one recording the microphone is the same for all.
Spectra are compared in units of their spread within an excerpt, which is mostly that of the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fastspeech2.audio.spectra import Floats, log_mel
from fastspeech2.segmentation.passages import Passage

BANDS, TOP_HZ = 48, 7600
COEFFICIENTS = np.arange(2, 31)  # of the cepstrum. The first two change with level and effort.
VOICED_BELOW_PEAK_DB = 20
EXCERPT_FRAMES = 120  # voiced: about two seconds of speech
MIN_EXCERPT_FRAMES = 8
FRAMES_PER_SOUND = 10  # which count as one observation
PITCH_UNIT_SEMITONES = 4.0  # which adds 1 to a squared distance
# Each is a squared distance between means.
SAMPLING_FRAMES = 450  # over the number of frames, it is how far the words alone may move a mean
MAX_SAME_DISTANCE = 3.0  # one person's sessions differ by up to 2, and most people by over 5
# Only these shares of the spectra's distance count between files, since the microphone may differ.
OTHER_FILE_SHARE, OTHER_ROOM_SHARE = 0.5, 0.15
OTHER_ROOM_DB = 8  # of clarity
MAX_GROUPS = 24  # before they are merged
ROUNDS = 8


class Excerpt(NamedTuple):
    source: Path
    frames: int
    spectrum: Floats
    semitones: float
    clarity: float  # dB


@dataclass(frozen=True)
class _Group:
    members: np.ndarray
    frames: float
    mean: np.ndarray  # the spectrum, and then the pitch
    sources: frozenset[Path]
    clarity: float


class Diariser:
    """Takes excerpts of the speech as it comes, and at the end groups them by person."""

    def __init__(self) -> None:
        self._scatter = np.eye(len(COEFFICIENTS))
        self._frames = 1

    def excerpts(self, passage: Passage, frames: slice, clarity: float) -> list[Excerpt]:
        _, energy, pitch = (values[frames] for values in passage.features)
        is_voiced = (pitch > 0) & (energy > energy.max() - VOICED_BELOW_PEAK_DB)
        if (count := is_voiced.sum()) < MIN_EXCERPT_FRAMES:
            return []
        cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, COEFFICIENTS))
        cepstra = log_mel(passage.part(frames), 512, BANDS, TOP_HZ) @ cosines
        found = []
        for part in np.array_split(np.flatnonzero(is_voiced), max(count // EXCERPT_FRAMES, 1)):
            mean = cepstra[part].mean(0)
            self._scatter += (cepstra[part] - mean).T @ (cepstra[part] - mean)
            self._frames += len(part)
            semitones = float(12 * np.log2(np.median(pitch[part])))
            found.append(Excerpt(passage.source, len(part), mean, semitones, clarity))
        return found

    def people(self, excerpts: Sequence[Excerpt]) -> list[int]:
        """A number for each excerpt, which is the same for those of one person."""
        if not excerpts:
            return []
        dimensions = len(COEFFICIENTS)  # a spread from few frames is too narrow along some
        frames = max(self._frames - FRAMES_PER_SOUND * dimensions, self._frames / 3)
        spread = np.linalg.cholesky(self._scatter / frames)
        spectra = np.linalg.solve(spread, np.array([one.spectrum for one in excerpts]).T).T
        points = np.c_[spectra, [one.semitones / PITCH_UNIT_SEMITONES for one in excerpts]]
        weights = np.array([one.frames for one in excerpts])

        def group(members: np.ndarray) -> _Group:
            mean = np.average(points[members], 0, weights[members])
            sources = frozenset(excerpts[i].source for i in members)
            clarity = np.mean([excerpts[i].clarity for i in members])
            return _Group(members, weights[members].sum(), mean, sources, float(clarity))

        def regrouped(means: Sequence[np.ndarray]) -> list[_Group]:
            nearest = np.argmin([np.square(points - mean).sum(1) for mean in means], 0)
            return [group(np.flatnonzero(nearest == i)) for i in np.unique(nearest)]

        groups = regrouped(_far_apart(points, weights))
        for _ in range(ROUNDS):  # k-means
            groups = regrouped([one.mean for one in groups])
        while len(groups) > 1:
            pairs = [pair for pair in combinations(groups, 2) if _are_one_person(*pair)]
            if not pairs:
                break
            a, b = min(pairs, key=lambda pair: _ward(*pair))
            groups = [one for one in groups if one is not a and one is not b]
            groups.append(group(np.r_[a.members, b.members]))
        labels = np.empty(len(excerpts), int)
        for i, one in enumerate(groups):
            labels[one.members] = i
        return labels.tolist()


def _far_apart(points: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """Each next one is the point that those before explain least, so that nobody is missed."""
    chosen = [points[weights.argmax()]]
    distances = np.full(len(points), np.inf)
    while len(chosen) < min(MAX_GROUPS, len(points)):
        distances = np.minimum(distances, np.square(points - chosen[-1]).sum(1))
        chosen.append(points[(distances * weights).argmax()])
    return chosen


def _ward(a: _Group, b: _Group) -> float:
    """The squared error that merging would add."""
    return float(np.square(a.mean - b.mean).sum() / (1 / a.frames + 1 / b.frames))


def _are_one_person(a: _Group, b: _Group) -> bool:
    squares = np.square(a.mean - b.mean)
    share = 1.0
    if a.sources.isdisjoint(b.sources):
        share = OTHER_ROOM_SHARE if abs(a.clarity - b.clarity) > OTHER_ROOM_DB else OTHER_FILE_SHARE
    chance = SAMPLING_FRAMES * (1 / a.frames + 1 / b.frames)
    pitch = min(squares[-1], MAX_SAME_DISTANCE)  # never enough alone: one person may shout
    return bool(share * squares[:-1].sum() + pitch < MAX_SAME_DISTANCE + chance)
