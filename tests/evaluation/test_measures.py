"""Each measure and figure, on signals with known answers."""

import numpy as np
import pytest
from scipy import stats

from fastspeech2.audio.resampling import resample
from fastspeech2.evaluation import measures, statistics
from fastspeech2.evaluation.clips import Waveform

ALL = np.ones(90, bool)


def noise(seed=0):
    return np.random.default_rng(seed).normal(0, 0.05, 24_000).astype(np.float32)


@pytest.mark.parametrize("seed", range(10))
def test_dtw_finds_the_best_path(seed):
    rng = np.random.default_rng(seed)
    first, second = (rng.uniform(80, 300, rng.integers(1, 12)) for _ in range(2))
    best = np.full((len(first) + 1, len(second) + 1), np.inf)
    best[0, 0] = 0
    for i, j in np.ndindex(len(first), len(second)):
        cost = abs(first[i] - second[j])
        best[i + 1, j + 1] = cost + min(best[i, j + 1], best[i + 1, j], best[i, j] + cost)
    wanted = best[-1, -1] / (len(first) + len(second))
    assert measures.dtw_distance(first, second) == pytest.approx(wanted)
    assert measures.dtw_distance(first, first.repeat(3)) == pytest.approx(0, abs=1e-9)
    assert measures.dtw_distance(0 * first + 200, 0 * second + 207) == pytest.approx(7)


def test_distortion_is_the_rms_difference_in_decibels():
    top, hertz = 7360, np.fft.rfftfreq(1024, 1 / 24_000)
    ripple = 6 * np.cos(3 * np.pi * np.log1p(hertz / 700) / np.log1p(top / 700))
    flat = np.ones((1, len(hertz)))
    found = measures.distortion(flat, 5 * flat * 10 ** (ripple / 20), top)
    assert found == pytest.approx(6 / np.sqrt(2), rel=0.03)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100])
def test_neither_level_nor_band_counts_as_a_difference(rate):
    top = measures.shared_band(rate, 24_000)
    wide = measures.magnitudes(Waveform(noise(), 24_000), ALL, top)
    narrow = measures.magnitudes(Waveform(0.1 * resample(noise(), 24_000, rate), rate), ALL, top)
    assert measures.distortion(wide, narrow, top).mean() < 0.02
    assert measures.energy(narrow) == pytest.approx(measures.energy(wide), abs=0.003)


def test_energy_is_an_amplitude_in_units_of_its_mean():
    tone = np.sin(np.arange(90 * 256) / 10) * np.repeat([0.1, 0.3], 45 * 256)
    energy = measures.energy(measures.magnitudes(Waveform(tone, 24_000), ALL, 7360))
    assert energy[[20, 70]] == pytest.approx([0.5, 1.5], abs=0.02)


def test_pitch_moments_are_those_of_all_frames_and_of_no_gap_between_speakers():
    rng = np.random.default_rng(0)
    contours = [150 + rng.gamma(3, 15, size) for size in (40, 0, 300, 90)]
    pooled = np.hstack(contours)
    wanted = {"sigma": pooled.std(), "skewness": stats.skew(pooled)}
    wanted["kurtosis"] = stats.kurtosis(pooled)
    found = statistics.pitch_moments([*contours, pooled - 80], [*"aaaa", "b"])
    assert {name: found[f"pitch_{name}"].value for name in wanted} == pytest.approx(wanted)


def test_an_interval_is_about_two_standard_errors():
    values = np.random.default_rng(0).normal(5, 2, 200)
    found = statistics.estimate([(value, 1) for value in values])
    assert found.value == pytest.approx(values.mean())
    assert (found.high - found.low) / 2 == pytest.approx(1.96 * stats.sem(values), rel=0.08)
    assert statistics.estimate([(3, 2)]) == statistics.Estimate(1.5, None, None)
