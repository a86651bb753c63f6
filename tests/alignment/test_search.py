"""The search finds a path that is planted in its losses."""

import numpy as np
import pytest

from fastspeech2.alignment.forward_backward import STATES
from fastspeech2.alignment.search import best_path

WORDS, PHONEMES = 12, 2


@pytest.mark.parametrize("seed", range(20))
def test_a_planted_path_with_pauses_skips_and_retakes(seed):
    rng, size = np.random.default_rng(seed), PHONEMES + 1
    pauses = np.r_[0, np.tile([*[np.nan] * PHONEMES, 1], WORDS)].astype(np.float32)
    is_gap = np.repeat(~np.isnan(pauses), STATES)
    states = np.where(is_gap, 0, np.arange(len(is_gap)))
    planted = []
    for first in rng.integers(WORDS - 3, size=3):
        for word in range(first, first + 3):
            own = STATES * (size * word + 1) + np.arange(STATES * PHONEMES)
            planted += [0] * (6 if word == first else rng.choice([0, 4]))
            planted += [*np.repeat(own, rng.integers(1, 4, len(own)))]
    losses = rng.uniform(8, 12, (len(planted), len(states))).astype(np.float32)
    losses[np.arange(len(planted)), planted] = 0
    path, loss = best_path(losses, states, pauses, jump=5)
    assert states[path].tolist() == planted
    assert loss < 40


@pytest.mark.parametrize("seed", range(20))
def test_any_optional_words_may_be_left_out_without_a_jump(seed):
    rng, size = np.random.default_rng(seed), PHONEMES + 1
    pauses = np.r_[0, np.tile([*[np.nan] * PHONEMES, 0], WORDS)].astype(np.float32)
    is_gap = np.repeat(~np.isnan(pauses), STATES)
    states = np.where(is_gap, 0, np.arange(len(is_gap)))
    optional = np.flatnonzero(rng.random(WORDS) < 0.6).tolist()
    planted = [0]
    for word in range(WORDS):
        own = STATES * (size * word + 1) + np.arange(STATES * PHONEMES)
        planted += [0] * STATES if word in optional and rng.random() < 0.5 else [*own]
    losses = rng.uniform(8, 12, (len(planted), len(states))).astype(np.float32)
    losses[np.arange(len(planted)), planted] = 0
    gaps = [(size * word, size * (word + 1)) for word in optional]
    assert states[best_path(losses, states, pauses, optional=gaps)[0]].tolist() == planted
