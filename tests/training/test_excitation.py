"""What a WaveNet's first cycle is taught to make of its noise."""

import numpy as np
import pytest

from fastspeech2.audio.spectra import HOP, PAPER_RATE
from fastspeech2.training.excitation import BAND_GAIN, CYCLE_FRAMES, NOISE_GAIN, excitation


def noise_for(pitch, seed=0):
    return np.random.default_rng(seed).standard_normal(len(pitch) * HOP, np.float32)


def band_of(noise, pitch):
    return excitation(noise, np.float32(pitch), PAPER_RATE) - np.float32(NOISE_GAIN) * noise


@pytest.mark.parametrize("hertz", [80, 210, 450])
def test_it_adds_a_narrow_band_at_the_pitch_with_the_same_power_at_any_pitch(hertz):
    pitch = np.full(1000, hertz)
    band = band_of(noise_for(pitch), pitch)
    power = np.abs(np.fft.rfft(band)) ** 2
    is_near = np.abs(np.fft.rfftfreq(len(band), 1 / PAPER_RATE) - hertz) < 15
    assert power[is_near].sum() > 0.98 * power.sum()
    assert band.var() == pytest.approx(BAND_GAIN**2 / 2, rel=0.2)


def test_it_adds_nothing_where_there_is_no_voice():
    pitch = np.repeat([0, 200, 0], 10)
    frames = band_of(noise_for(pitch), pitch).reshape(-1, HOP)
    assert not frames[:9].any()
    assert not frames[21:].any()
    assert frames[10:20].any(1).all()
    assert not band_of(noise_for(pitch), 0 * pitch).any()


@pytest.mark.parametrize("seed", range(5))
def test_it_reads_only_nearby_noise_of_the_same_voiced_stretch(seed):
    """A cycle of layers could not know any other."""
    rng = np.random.default_rng(seed)
    pitch, changed = rng.uniform(150, 250, 40), rng.integers(8, 20)
    pitch[20] = 0
    noise, other = noise_for(pitch), noise_for(pitch)
    other[changed * HOP : (changed + 1) * HOP] *= -1
    difference = np.abs(band_of(noise, pitch) - band_of(other, pitch)).reshape(-1, HOP).max(1)
    (moved,) = (difference > 1e-4).nonzero()
    assert (
        changed - CYCLE_FRAMES <= moved[0] < changed < moved[-1] <= min(changed + CYCLE_FRAMES, 20)
    )
