"""Random variation of the prosody."""

import numpy as np
import pytest
from measures import cut, semitones

LINE = "We all know the long way around the yellow barn."
TEXT = f"{LINE} It costs $38.50, or so they say!"


def test_variation_is_repeatable_and_seeds_differ(fixed_voice):
    a, b = (fixed_voice.speak(TEXT, variation=1, seed=seed) for seed in (1, 2))
    streamed = np.hstack([c.samples for c in fixed_voice.stream(iter(TEXT), variation=1, seed=1)])
    np.testing.assert_array_equal(a.samples, streamed)
    heights = [[np.nanmedian(semitones(cut(s, word))) for word in s.words] for s in (a, b)]
    assert 1 < np.sqrt(np.nanmean(np.diff(heights, axis=0) ** 2)) < 3
    assert a.duration == pytest.approx(b.duration, rel=0.15)
