"""Changing the sample rate."""

import numpy as np
import pytest
from measures import level

from fastspeech2.audio.resampling import resample


def test_resampling_does_not_alias():
    tone = (np.sin(2 * np.pi * 4200 * np.arange(24_000) / 24_000) * np.hanning(24_000)).astype("f")
    assert level(resample(tone, 24_000, 8000)) < -90
    assert level(resample(tone, 24_000, 44_100)) == pytest.approx(level(tone), abs=0.01)


@pytest.mark.parametrize("rate", [8000, 12_345, 22_050, 48_000])
@pytest.mark.parametrize("size", [3000, 50_001, 123_457])
def test_a_tone_is_resampled_exactly_whatever_its_length(rate, size):
    def tone(times):
        return np.sin(2 * np.pi * 1000 * times) * np.sin(np.pi * times * 24_000 / size) ** 2

    result = resample(tone(np.arange(size) / 24_000).astype("f"), 24_000, rate)
    assert len(result) == round(size * rate / 24_000)
    np.testing.assert_allclose(result, tone(np.arange(len(result)) / rate), atol=2e-5)
