"""Telling a recording's people apart by the spectrum and pitch of their voiced speech.

No pretrained model is needed. Mean spectra are compared in units of their spread within an excerpt,
which is mostly that of the words. Another microphone, or another place before it, moves the mean
too. But it leaves that spread as it is, and the spread differs from person to person.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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
MIN_SPREAD_FRAMES = 500  # of a group, for its spread to tell who speaks
MANNER_FRAMES = 800  # one person's spread changes with their manner as much as by chance in these
MAX_SPREAD_RATIO = 1.15  # of two groups' difference to what chance and manner give
MAX_SAME_SEMITONES = 7  # between one person's groups, as when they act a part
MAX_GROUPS = 24  # before they are merged
ROUNDS = 8


class Excerpt(NamedTuple):
    source: Path
    frames: int
    spectrum: Floats
    scatter: Floats  # [coefficients, coefficients], of the frames around that mean
    semitones: float
    clarity: float  # dB


class _Spread(NamedTuple):
    covariance: np.ndarray
    frames: int


@dataclass(frozen=True)
class _Group:
    members: np.ndarray
    frames: float
    mean: np.ndarray  # the spectrum, and then the pitch
    sources: frozenset[Path]
    clarity: float
    excerpts: list[Excerpt]

    @cached_property
    def spread(self) -> _Spread:
        return _spread(self.excerpts)

    @cached_property
    def spread_error(self) -> float:
        """Over the number of frames, it is how far the words alone move the spread."""
        a, b = _spread(self.excerpts[::2]), _spread(self.excerpts[1::2])
        return _difference(a, b) / (1 / a.frames + 1 / b.frames)


def excerpts_of(passage: Passage, frames: slice, clarity: float) -> list[Excerpt]:
    _, energy, pitch = (values[frames] for values in passage.features)
    is_voiced = (pitch > 0) & (energy > energy.max() - VOICED_BELOW_PEAK_DB)
    if (count := is_voiced.sum()) < MIN_EXCERPT_FRAMES:
        return []
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, COEFFICIENTS))
    cepstra = log_mel(passage.part(frames), 512, BANDS, TOP_HZ) @ cosines
    found = []
    for part in np.array_split(np.flatnonzero(is_voiced), max(count // EXCERPT_FRAMES, 1)):
        mean = cepstra[part].mean(0)
        scatter = ((cepstra[part] - mean).T @ (cepstra[part] - mean)).astype(np.float32)
        semitones = float(12 * np.log2(np.median(pitch[part])))
        found.append(Excerpt(passage.source, len(part), mean, scatter, semitones, clarity))
    return found


def people_of(excerpts: Sequence[Excerpt]) -> list[int]:
    """A number for each excerpt, which is the same for those of one person."""
    if not excerpts:
        return []
    dimensions = len(COEFFICIENTS)  # a spread from few frames is too narrow along some
    covariance, frames = _spread(excerpts)
    widening = frames / max(frames - FRAMES_PER_SOUND * dimensions, frames / 3)
    spread = np.linalg.cholesky(widening * covariance)
    spectra = np.linalg.solve(spread, np.array([one.spectrum for one in excerpts]).T).T
    points = np.c_[spectra, [one.semitones / PITCH_UNIT_SEMITONES for one in excerpts]]
    weights = np.array([one.frames for one in excerpts])

    def group(members: np.ndarray) -> _Group:
        mean = np.average(points[members], 0, weights[members])
        own = [excerpts[i] for i in np.sort(members)]
        sources, clarity = frozenset(x.source for x in own), np.mean([x.clarity for x in own])
        return _Group(members, weights[members].sum(), mean, sources, float(clarity), own)

    def regrouped(means: Sequence[np.ndarray]) -> list[_Group]:
        nearest = np.argmin([np.square(points - mean).sum(1) for mean in means], 0)
        return [group(np.flatnonzero(nearest == i)) for i in np.unique(nearest)]

    groups = regrouped(_far_apart(points, weights))
    for _ in range(ROUNDS):  # k-means
        groups = regrouped([one.mean for one in groups])
    while len(groups) > 1:
        pairs = [pair for pair in combinations(groups, 2) if _have_one_mean(*pair)]
        pairs = pairs or [pair for pair in combinations(groups, 2) if _have_one_spread(*pair)]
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


def _have_one_mean(a: _Group, b: _Group) -> bool:
    squares = np.square(a.mean - b.mean)
    share = 1.0
    if a.sources.isdisjoint(b.sources):
        share = OTHER_ROOM_SHARE if abs(a.clarity - b.clarity) > OTHER_ROOM_DB else OTHER_FILE_SHARE
    chance = SAMPLING_FRAMES * (1 / a.frames + 1 / b.frames)
    pitch = min(squares[-1], MAX_SAME_DISTANCE)  # never enough alone: one person may shout
    return bool(share * squares[:-1].sum() + pitch < MAX_SAME_DISTANCE + chance)


def _have_one_spread(a: _Group, b: _Group) -> bool:
    semitones = abs(a.mean[-1] - b.mean[-1]) * PITCH_UNIT_SEMITONES
    if min(a.frames, b.frames) < MIN_SPREAD_FRAMES or semitones > MAX_SAME_SEMITONES:
        return False
    error = (a.spread_error + b.spread_error) / 2
    usual = error * (1 / a.frames + 1 / b.frames + 1 / MANNER_FRAMES)
    return _difference(a.spread, b.spread) < MAX_SPREAD_RATIO * usual


def _spread(excerpts: Sequence[Excerpt]) -> _Spread:
    frames = sum(one.frames for one in excerpts)
    return _Spread(
        sum((one.scatter for one in excerpts), np.eye(len(COEFFICIENTS))) / frames, frames
    )


def _difference(a: _Spread, b: _Spread) -> float:
    """The mean squared log ratio of their variances, along the axes that they share."""
    ratios = np.linalg.eigvals(np.linalg.solve(a.covariance, b.covariance)).real
    return float(np.square(np.log(ratios)).mean())
