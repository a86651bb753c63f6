"""Statistics over the clips' results: each figure of an evaluation, with its 95% interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fastspeech2.evaluation.clip_result import ClipResult, Measurements

BOOTSTRAP_DRAWS = 2000

# A figure is a formula over sums to which each clip adds a row, so resampling clips is cheap.
Rows = Sequence[Sequence[float]]  # [clips, terms]
Formula = Callable[..., np.ndarray]


class FigureFormat(NamedTuple):
    label: str
    style: str  # a format specification
    placeholder: str = ""  # shown for the recordings, if they have no such figure


FIGURE_FORMATS = {
    "pitch_mean": FigureFormat("Pitch mean (Hz)", ".1f"),
    "pitch_sigma": FigureFormat("Pitch sigma (Hz)", ".1f"),
    "pitch_skewness": FigureFormat("Pitch skewness", ".2f"),
    "pitch_kurtosis": FigureFormat("Pitch kurtosis (excess)", ".2f"),
    "pitch_dtw": FigureFormat("Pitch DTW distance (Hz)", ".2f", "0 (the reference)"),
    "energy_mae": FigureFormat("Energy MAE (of the mean)", ".3f", "0 (the reference)"),
    "mcd": FigureFormat("Mel-cepstral distortion (dB)", ".2f", "0 (the reference)"),
    "real_time_factor": FigureFormat("Real-time factor (one thread)", ".4f", "1 (real time)"),
    "word_errors": FigureFormat("Word errors", ".1%"),
    "predicted_mos": FigureFormat("Predicted MOS (a model's)", ".2f"),
}


@dataclass(frozen=True)
class Estimate:
    value: float | None  # None if there was nothing to measure, such as no voiced frame
    low: float | None
    high: float | None

    def show(self, style: str) -> str:
        if self.value is None:
            return "none"
        if self.low is None or self.high is None:
            return f"{self.value:{style}}"
        return f"{self.value:{style}} [{self.low:{style}}, {self.high:{style}}]"


Figures = dict[str, Estimate]


def of_recordings(results: list[ClipResult]) -> Figures:
    recorded = [one.recording for one in results]
    return _pitch_figures(recorded, results) | _judge_figures(recorded)


def of_voice(results: list[ClipResult]) -> Figures:
    measurements = [one.voice for one in results]
    distances = [(one.pitch_distance or 0, one.pitch_distance is not None) for one in results]
    return {
        **_pitch_figures(measurements, results),
        "pitch_dtw": estimate(distances),
        "energy_mae": estimate([(one.energy_error, 1) for one in results]),
        "mcd": estimate([(one.distortion, 1) for one in results]),
        "real_time_factor": estimate([(one.elapsed, one.voice.seconds) for one in results]),
        **_judge_figures(measurements),
    }


def pitch_moments(contours: Sequence[np.ndarray], speakers: list[str]) -> Figures:
    """Over all voiced frames, each from its speaker's mean: two speakers are not a wide range."""
    means = {}
    for speaker in set(speakers):
        own = np.hstack([x for x, s in zip(contours, speakers, strict=True) if s == speaker])
        means[speaker] = own.mean(dtype=float) if len(own) else 0
    centred = [x.astype(float) - means[s] for x, s in zip(contours, speakers, strict=True)]
    powers = [[np.sum(x**power) for power in range(5)] for x in centred]
    return {
        "pitch_mean": estimate([(x.sum(dtype=float), len(x)) for x in contours]),
        "pitch_sigma": estimate(powers, lambda *sums: _moments(*sums)[0]),
        "pitch_skewness": estimate(powers, lambda *sums: _moments(*sums)[1]),
        "pitch_kurtosis": estimate(powers, lambda *sums: _moments(*sums)[2]),
    }


def estimate(rows: Rows, formula: Formula = np.divide) -> Estimate:
    """With a percentile bootstrap, which draws the same clips for every figure and every voice."""
    terms = np.array(rows, float)
    with np.errstate(all="ignore"):  # a sum of nothing gives NaN
        value = float(formula(*terms.sum(0)))
        if not np.isfinite(value):
            return Estimate(None, None, None)
        if terms.any(1).sum() < 2:
            return Estimate(value, None, None)
        chances = np.full(len(terms), 1 / len(terms))
        draws = np.random.default_rng(0).multinomial(len(terms), chances, BOOTSTRAP_DRAWS)
        values = formula(*(draws @ terms).T)
    low, high = np.percentile(values[np.isfinite(values)], [2.5, 97.5]).tolist()
    return Estimate(value, low, high)


def _moments(count: np.ndarray, *sums: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """σ, skewness and excess kurtosis, from the sums of the first four powers."""
    mean, square, cube, fourth = (total / count for total in sums)
    variance = np.maximum(square - mean**2, 0)
    third = cube - 3 * mean * square + 2 * mean**3
    fourth = fourth - 4 * mean * cube + 6 * mean**2 * square - 3 * mean**4
    return np.sqrt(variance), third / variance**1.5, fourth / variance**2 - 3


def _pitch_figures(measurements: list[Measurements], results: list[ClipResult]) -> Figures:
    speakers = [one.clip.speaker for one in results]
    return pitch_moments([one.voiced for one in measurements], speakers)


def _judge_figures(measurements: list[Measurements]) -> Figures:
    if not (scores := [one.judged for one in measurements if one.judged]):
        return {}
    return {
        "word_errors": estimate([(one.errors, one.words) for one in scores]),
        "predicted_mos": estimate([(one.naturalness, 1) for one in scores]),
    }
