"""Changing the sample rate."""

import numpy as np
import pytest
from measures import level

from fastspeech2.audio.resampling import resample


def test_resampling_does_not_alias():
    tone = (np.sin(2 * np.pi * 4200 * np.arange(24_000) / 24_000) * np.hanning(24_000)).astype("f")
    assert level(resample(tone, 24_000, 8000)) < -90
    assert level(resample(tone, 24_000, 44_100)) == pytest.approx(level(tone), abs=0.01)
