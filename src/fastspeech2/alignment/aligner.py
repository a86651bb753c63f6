"""A hidden Markov model that learns where each symbol lies, from the corpus alone.

Each unit is three states and each state a Gaussian over cepstra. All gaps share one silence, which
is optional. It starts knowing only that silence is quiet, and is refined by Baum-Welch training.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import Self

import numpy as np
from tqdm import tqdm

from fastspeech2.alignment.features import AlignerInput
from fastspeech2.alignment.forward_backward import STATES, Ints, occupancy
from fastspeech2.alignment.gaussians import estimate, products, weights
from fastspeech2.audio.spectra import Floats
from fastspeech2.text.symbols import CONSONANTS, GAPS, SPACE, VOWELS

ARPABET = ["", *CONSONANTS, *VOWELS, "AH0", "ER0"]  # the units of an aligner that names none
SILENCE, OTHER = 0, 1  # Gaussians of the first unit: for gaps, and for symbols without a unit
MAX_UNITS = 500  # the commonest symbols get one each
PAUSE_COST = 30.0  # log likelihood, where no punctuation asks for a pause
SILENCE_BONUS = 20.0  # log likelihood, by which frames that are clearly silent favour a gap
# Neighbouring frames say much the same, so each counts for only a part of a fresh observation.
ACOUSTIC_SCALE = 0.12
TIED_ITERATIONS, UNTIED_ITERATIONS = 8, 4
ADAPTING_ITERATIONS = 1  # untied, where every unit is known: more place no boundary better
MAX_FRAME_LOSS = 40.0  # log likelihood that one frame can lose, since a click fits no transcript
MISMATCH_PRIOR_FRAMES = 50  # counted in a transcript's favour, since a word or two prove little
MAX_MISMATCH = 0.7  # above this the words are wrong, even for a voice that the aligner never heard


class Aligner:
    def __init__(self, means: Floats, covariances: Floats, units: np.ndarray | None = None):
        self.means = means  # [Gaussians, dimensions]
        self.covariances = covariances  # [Gaussians, dimensions, dimensions]
        self.units = ARPABET if units is None else units.tobytes().decode().split("\n")
        self._unit_indices = {name: i for i, name in enumerate(self.units)}
        self._weights = weights(means, covariances)

    @classmethod
    def learn(cls, samples: list[AlignerInput], start: "Aligner | None" = None) -> "Aligner":
        """Trains from a flat start, or adapts `start` if it knows most of the symbols."""
        counts = Counter(_unit(s) for sample in samples for s in sample.symbols if s not in GAPS)
        if start and sum(counts[name] for name in start.units) < 0.9 * counts.total():
            start = None
        common = {name for name, _ in counts.most_common(MAX_UNITS)}
        units = sorted(common.union(start.units if start else [""]))
        size = samples[0].frames.shape[1]
        aligner = start._with_units(units) if start else cls._flat_start(units, size)
        prior, first = aligner.means, TIED_ITERATIONS - 1 if start else 0
        untied = ADAPTING_ITERATIONS if start and common <= {*start.units} else UNTIED_ITERATIONS
        for i in tqdm(range(first, TIED_ITERATIONS + untied), "aligner", unit="round"):
            moments = aligner._moments(samples)
            # One shared covariance at first: freer Gaussians would settle on the first guess.
            aligner = cls(*estimate(moments, prior, i < TIED_ITERATIONS), _pack(units))
        return aligner

    @property
    def tensors(self) -> dict[str, np.ndarray]:
        return {"means": self.means, "covariances": self.covariances, "units": _pack(self.units)}

    def durations(self, sample: AlignerInput) -> Ints:
        """[symbols]: frames, adding up to all of the clip's. They are the mean over all paths."""
        scores = self._scores(sample) / np.float32(2)  # less sure, so that more paths count
        found = self._occupancy(sample.symbols, scores)
        lengths = found.sum(0, dtype=np.float64).reshape(-1, STATES).sum(1)
        # A gap too short to be a pause was only a possibility, so its neighbours share it.
        edges = np.r_[0, np.cumsum(lengths)]
        for i in np.flatnonzero((lengths < STATES) & np.isin(sample.symbols, GAPS)):
            share = 0 if i == 0 else 1 if i == len(lengths) - 1 else 0.5
            edges[i : i + 2] = edges[i] + share * lengths[i]
        places = np.flatnonzero(sample.kept)
        onsets = np.r_[places, places[-1] + 1][np.floor(edges[1:-1] + 0.5).astype(int)]
        return np.diff(np.r_[0, onsets, len(sample.kept)])

    def mismatch(self, sample: AlignerInput) -> float:
        """Near 0 if the sound says its symbols, and near 1 if it says something else.

        It is the likelihood lost by having to follow them. How well any text can fit depends on
        the voice and the room, so the loss is divided by that of the reversed symbols.
        """
        scores = self.tied._scores(sample)

        def lost(symbols: Sequence[str]) -> float:
            likeliest = self.states(symbols)[self._occupancy(symbols, scores).argmax(1)]
            losses = scores.max(1) - scores[np.arange(len(scores)), likeliest]
            return float(losses.clip(max=MAX_FRAME_LOSS).sum())

        ratio = lost(sample.symbols) / (lost(sample.symbols[::-1]) + 1)
        return ratio * len(scores) / (len(scores) + MISMATCH_PRIOR_FRAMES)

    def losses(self, sample: AlignerInput) -> Floats:
        """[frames, Gaussians]: the log likelihood by which each falls short of the frame's best."""
        scores = self._scores(sample)
        return scores.max(1, keepdims=True) - scores

    @cached_property
    def tied(self) -> "Aligner":
        """A copy with one covariance for all speech: separate ones memorise wrong transcripts."""
        covariances = self.covariances.copy()
        covariances[OTHER:] = covariances[OTHER:].mean(0)
        return Aligner(self.means, covariances, _pack(self.units))

    @classmethod
    def _flat_start(cls, units: list[str], size: int) -> Self:
        means = np.zeros((STATES * len(units), size), np.float32)
        return cls(means, np.tile(np.eye(size, dtype=np.float32), (len(means), 1, 1)), _pack(units))

    def _with_units(self, units: list[str]) -> "Aligner":
        """A copy with the given units. New units start as the Gaussian for unknown symbols."""
        states = np.r_[:STATES, self.states(units[1:])]
        return Aligner(self.means[states], self.covariances[states], _pack(units))

    def states(self, symbols: Sequence[str]) -> Ints:
        """[STATES * symbols]: the Gaussian of each state."""
        units = np.array([self._unit_indices.get(_unit(s), -1) for s in symbols], int)[:, None]
        shared = np.where(units == 0, SILENCE, OTHER)
        return np.where(units > 0, STATES * units + np.arange(STATES), shared).ravel()

    def _scores(self, sample: AlignerInput) -> Floats:
        """[frames, Gaussians], log likelihoods."""
        scores = products(sample.frames).T @ self._weights.T
        # The silence that it has learned may be that of another room.
        scores[sample.silent, SILENCE] = scores[sample.silent].max(1) + SILENCE_BONUS
        return scores

    def _occupancy(self, symbols: Sequence[str], scores: Floats) -> Floats:
        used, states = np.unique(self.states(symbols), return_inverse=True)
        gains = ACOUSTIC_SCALE * pause_costs(symbols)
        return occupancy(ACOUSTIC_SCALE * scores[:, used], states, gains)

    def _moments(self, samples: list[AlignerInput]) -> np.ndarray:
        """[Gaussians, products]: sums over the frames that each accounts for."""
        moments = np.zeros(self._weights.shape)
        for sample in samples:
            states = self.states(sample.symbols)
            used = np.unique(states)
            found = self._occupancy(sample.symbols, self._scores(sample))
            moments[used] += (products(sample.frames) @ (found @ (states[:, None] == used))).T
        return moments


def pause_costs(symbols: Sequence[str]) -> Floats:
    """[symbols]: the log likelihood lost by pausing in each gap, and NaN for the others."""
    costs = [PAUSE_COST if s == SPACE else 0 if s in GAPS else np.nan for s in symbols]
    return np.array(costs, np.float32)


@cache
def _unit(symbol: str) -> str:
    """Stress and tone change a sound little, except that they reduce two English vowels."""
    if symbol in GAPS:
        return ""
    return symbol if symbol in ARPABET else symbol.rstrip("0123456789") or symbol


def _pack(units: Iterable[str]) -> np.ndarray:
    return np.array(list("\n".join(units).encode()), np.uint8)
