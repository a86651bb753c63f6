"""The search finds a path that is planted in its losses."""

import numpy as np
import pytest

from fastspeech2.alignment.forward_backward import STATES
from fastspeech2.alignment.search import best_path

WORDS, PHONEMES = 12, 2
WORD_SYMBOLS = PHONEMES + 1  # with its gap


def pauses_and_states(pause_loss):
    """Every gap shares state 0."""
    pauses = np.r_[0, np.tile([*[np.nan] * PHONEMES, pause_loss], WORDS)].astype(np.float32)
    is_gap = np.repeat(~np.isnan(pauses), STATES)
    return pauses, np.where(is_gap, 0, np.arange(len(is_gap)))


def states_of(word):
    return STATES * (WORD_SYMBOLS * word + 1) + np.arange(STATES * PHONEMES)


def losses_with(planted, states, rng):
    losses = rng.uniform(8, 12, (len(planted), len(states))).astype(np.float32)
    losses[np.arange(len(planted)), planted] = 0
    return losses


@pytest.mark.parametrize("seed", range(20))
def test_a_planted_path_with_pauses_skips_and_retakes(seed):
    rng, (pauses, states) = np.random.default_rng(seed), pauses_and_states(1)
    planted = []
    for first in rng.integers(WORDS - 3, size=3):
        for word in range(first, first + 3):
            planted += [0] * (6 if word == first else rng.choice([0, 4]))
            planted += [*np.repeat(states_of(word), rng.integers(1, 4, STATES * PHONEMES))]
    path, loss = best_path(losses_with(planted, states, rng), states, pauses, jump=5)
    assert states[path].tolist() == planted
    assert loss < 40


@pytest.mark.parametrize("seed", range(20))
def test_any_optional_words_may_be_left_out_without_a_jump(seed):
    rng, (pauses, states) = np.random.default_rng(seed), pauses_and_states(0)
    optional = np.flatnonzero(rng.random(WORDS) < 0.6).tolist()
    planted = [0]
    for word in range(WORDS):
        planted += [0] * STATES if word in optional and rng.random() < 0.5 else [*states_of(word)]
    gaps = [(WORD_SYMBOLS * word, WORD_SYMBOLS * (word + 1)) for word in optional]
    path, _ = best_path(losses_with(planted, states, rng), states, pauses, optional=gaps)
    assert states[path].tolist() == planted
