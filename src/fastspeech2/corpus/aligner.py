"""A hidden Markov model that learns where each phoneme lies, from the corpus alone.

Each phoneme is three states and each state a Gaussian over cepstra. All gaps share one silence,
which is optional. It starts from an even split of each clip and is refined by Viterbi training.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee
from typing import Self

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus.search import STATES, search
from fastspeech2.text.symbols import CONSONANTS, GAPS, SPACE, VOWELS

Ints = NDArray[np.int64]

ARPABET = ["", *CONSONANTS, *VOWELS, "AH0", "ER0"]  # the units of an aligner that names none
FEWEST = 3  # times that a symbol is met, to have a unit of its own
OTHER = " "  # the unit that all other symbols share
PAUSE_COST = 30.0  # log likelihood, where no punctuation asks for a pause
ROUNDS = 24
PRIOR = 100  # frames' worth of belief in the prior, which carries rare phonemes


@dataclass(frozen=True)
class Sample:
    """One clip as the aligner sees it."""

    symbols: Sequence[str]
    frames: Floats  # [frames, dimensions]

    def states(self, names: dict[str, int]) -> Ints:
        """[STATES * symbols]: the Gaussian of each state."""
        other = names.get(OTHER, len(names) - 1)
        units = np.array([names.get(_unit(symbol), other) for symbol in self.symbols])[:, None]
        return (units * STATES + np.arange(STATES) * (units > 0)).ravel()

    @property
    def entry_costs(self) -> Floats:
        costs = [PAUSE_COST if s == SPACE else 0 if s in GAPS else np.nan for s in self.symbols]
        return np.array(costs, np.float32)


def fits(symbols: Sequence[str], frames: int) -> bool:
    return frames >= STATES * sum(symbol not in GAPS for symbol in symbols)


def norm_of(cepstra: Floats) -> tuple[Floats, Floats]:
    """The mean and spread that `observe` takes."""
    return cepstra.mean(0), cepstra.std(0) + 1e-3


def observe(cepstra: Floats, mean: Floats, spread: Floats) -> Floats:
    """[frames, 3 * cepstra]: normalised for the speaker, with slope and curvature."""
    x = np.pad((cepstra - mean) / spread, ((2, 2), (0, 0)), "edge")
    slope = x[3:-1] - x[1:-3]
    return np.hstack([x[2:-2], slope, x[4:] - 2 * x[2:-2] + x[:-4]], dtype=np.float32)


class Aligner:
    def __init__(self, means: Floats, covariances: Floats, units: np.ndarray | None = None):
        names = ARPABET if units is None else units.tobytes().decode().split("\n")
        self.units = {name: i for i, name in enumerate(names)}
        self.means = means  # [Gaussians, dimensions]
        self.covariances = covariances  # [Gaussians, dimensions, dimensions]
        roots = np.linalg.cholesky(np.linalg.inv(covariances.astype(np.float64)))
        self._roots = roots.astype(np.float32)
        self._centres = np.einsum("gd,gde->ge", means, self._roots)
        self._heights = np.log(np.diagonal(self._roots, axis1=1, axis2=2)).sum(1)

    @classmethod
    def learn(cls, samples: list[Sample], start: "Aligner | None" = None) -> Self:
        """From nothing, or by adapting an aligner that was learned on other speech."""
        counts = Counter(_unit(symbol) for sample in samples for symbol in sample.symbols)
        if start and 10 * sum(counts[name] for name in start.units) < 9 * counts.total():
            start = None
        common = sorted(name for name, count in counts.items() if name and count >= FEWEST)
        units = start.units if start else {n: i for i, n in enumerate(["", *common, OTHER])}
        paths = list(start.paths(samples)) if start else [_even_path(s, units) for s in samples]
        for turn in tqdm(range(ROUNDS - 3 if start else 0, ROUNDS), "aligner", unit="round"):
            # One shared covariance at first: freer Gaussians would settle on the first guess.
            aligner = cls._estimate(samples, paths, units, shared=turn < ROUNDS - 4, prior=start)
            paths = list(aligner.paths(samples)) if turn < ROUNDS - 1 else []
        return aligner

    @property
    def tensors(self) -> dict[str, np.ndarray]:
        return {"means": self.means, "covariances": self.covariances, "units": _pack(self.units)}

    def durations(self, samples: Iterable[Sample]) -> Iterator[Ints]:
        """[symbols] for each sample: frames, adding up to all of the clip's."""
        samples, again = tee(samples)
        for sample, path in zip(again, self.paths(samples), strict=True):
            yield _durations(sample, path)

    def test(self, sample: Sample) -> tuple[Ints, Floats]:
        """Its durations, and for each frame the log likelihood lost by having to follow them."""
        (path,) = self.paths([sample])
        scores = self._likelihoods(sample.frames, np.arange(len(self.means)))
        lost = scores.max(0) - scores[sample.states(self.units)[path], np.arange(len(path))]
        return _durations(sample, path), lost

    def paths(self, samples: Iterable[Sample]) -> Iterator[Ints]:
        samples = iter(samples)
        while batch := list(islice(samples, 8)):
            yield from search([*map(self._scores, batch)], [s.entry_costs for s in batch])

    def _scores(self, sample: Sample) -> Floats:
        used, order = np.unique(sample.states(self.units), return_inverse=True)
        return self._likelihoods(sample.frames, used)[order].T

    def _likelihoods(self, frames: Floats, used: Ints) -> Floats:
        """[used, frames]"""
        white = frames @ self._roots[used] - self._centres[used, None]  # [used, frames, d]
        return self._heights[used, None] - 0.5 * np.einsum("gtd,gtd->gt", white, white)

    @classmethod
    def _estimate(
        cls,
        samples: list[Sample],
        paths: list[Ints],
        units: dict[str, int],
        shared: bool,
        prior: "Aligner | None",
    ) -> Self:
        frames = np.vstack([sample.frames for sample in samples])
        labels = np.hstack([s.states(units)[path] for s, path in zip(samples, paths, strict=True)])
        groups = [frames[labels == label] for label in range(STATES * len(units))]
        counts = np.array([len(group) for group in groups])
        sums = np.array([group.sum(0) for group in groups])
        means = (sums + (prior.means if prior else 0)) / (counts[:, None] + 1)
        scatters = np.array([(g - m).T @ (g - m) for g, m in zip(groups, means, strict=True)])
        pooled = scatters.sum(0) / len(frames) + 1e-3 * np.eye(frames.shape[1])
        covariances = (scatters + PRIOR * pooled) / (counts + PRIOR)[:, None, None]
        if shared:
            covariances[:] = pooled
        return cls(means.astype(np.float32), covariances.astype(np.float32), _pack(units))


def _unit(symbol: str) -> str:
    """Stress and tone change a sound little, except that they reduce two English vowels."""
    return (
        ""
        if symbol in GAPS
        else symbol
        if symbol in ARPABET
        else symbol.rstrip("0123456789") or symbol
    )


def _pack(units: Iterable[str]) -> NDArray[np.uint8]:
    return np.array(list("\n".join(units).encode()), np.uint8)


def _durations(sample: Sample, path: Ints) -> Ints:
    return np.bincount(path // STATES, minlength=len(sample.symbols))


def _even_path(sample: Sample, units: dict[str, int]) -> Ints:
    """The first guess: quiet frames are silence, and the phonemes share the rest evenly."""
    loudness = sample.frames[:, 0]
    low, high = np.percentile(loudness, [1, 90])
    speech = loudness >= low + 0.25 * (high - low)
    spoken = np.flatnonzero(sample.states(units))
    share = (np.cumsum(speech) - speech) * len(spoken) // speech.sum()
    return np.where(speech, spoken[share.clip(max=len(spoken) - 1)], 0)
