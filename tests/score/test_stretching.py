"""Stretching contours to frames."""

import numpy as np
import pytest

from fastspeech2.audio.spectra import SILENCE_DB
from fastspeech2.score.stretching import Stretch


@pytest.mark.parametrize("seed", range(20))
def test_segments_stretch_together_as_they_do_alone(seed):
    rng = np.random.default_rng(seed)
    points, frames = rng.integers(0, 8, (2, 12))
    pitch = [rng.uniform(80, 300, n) * (rng.random(n) < 0.6) for n in points]
    energy = [rng.uniform(-80, -10, n) for n in points]
    for stretch, contours in [(Stretch.pitch, pitch), (Stretch.energy, energy)]:
        pairs = zip(contours, frames, strict=True)
        alone = [stretch(Stretch([len(one)], [count]), one) for one, count in pairs]
        together = stretch(Stretch(points, frames), np.hstack(contours))
        np.testing.assert_allclose(together, np.hstack(alone), atol=1e-4)


def test_pitch_is_never_drawn_towards_an_unvoiced_point():
    stretched = Stretch([4], [8]).pitch(np.array([0, 100, 200, 0]))
    assert stretched.tolist() == [0, 0, 100, 125, 175, 200, 0, 0]


def test_squeezed_energy_keeps_its_power_and_no_points_are_silence():
    stretched = Stretch([4, 0], [2, 1]).energy(np.array([-10, -200, -30, -30]))
    assert stretched == pytest.approx([-13.01, -30, SILENCE_DB], abs=0.01)
