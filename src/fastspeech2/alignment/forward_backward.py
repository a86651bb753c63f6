"""The forward-backward algorithm, over all left-to-right paths through a clip's states."""

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.spectra import Floats

Ints = NDArray[np.int64]

STATES = 3  # for each symbol, and so the fewest frames that it can last
LOG_ZERO = np.float32(-1e30)  # finite, since infinities could not be subtracted
MIN_LOG_RATIO = np.float32(-30)  # negligible, but not so small that arithmetic on it is slow


def occupancy(scores: Floats, states: Ints, skips: Floats) -> Floats:
    """[frames, STATES * symbols]: how probable each state is in each frame.

    scores: [frames, columns], log likelihoods. states: [STATES * symbols], the column of each.
    skips: [symbols], the log likelihood gained by leaving each out, or NaN where it must be said.
    Two optional symbols are never neighbours, and the first and last symbols are optional.
    """
    scores = scores - scores.max(1, keepdims=True)  # small sums keep their precision
    # The backward pass is the forward pass of the mirror image. They lie side by side, each after
    # a column that only the start can be in, so that one step serves both.
    size, width = len(states) + 1, scores.shape[1]
    both = np.hstack([scores, scores[::-1], np.full((len(scores), 1), LOG_ZERO)])
    totals = both.take(np.r_[-1, states, -1, width + states[::-1]], 1)
    gains = np.r_[skips[:-1], np.nan, skips[:0:-1]]
    optional = np.flatnonzero(~np.isnan(gains))
    sources, gains = STATES * optional + optional // len(skips), gains[optional]
    targets = sources + STATES
    start = np.full(2 * size, LOG_ZERO)
    start[[0, size]] = 0
    stayed, moved = start[1:], start[:-1]
    floor, one = np.full_like(stayed, MIN_LOG_RATIO), np.ones_like(stayed)  # faster than scalars
    for now, shifted in zip(totals[:, 1:], totals[:, :-1], strict=True):
        # np.logaddexp, in steps that the processor can do for many numbers at once.
        high = np.maximum(stayed, moved)
        arrivals = high + np.log(np.exp(np.maximum(np.minimum(stayed, moved) - high, floor)) + one)
        arrivals[targets] = np.logaddexp(arrivals[targets], moved[sources] + gains)
        now += arrivals
        stayed, moved = now, shifted

    found = scores.take(states, 1)  # both passes counted the frame's own score
    np.subtract(totals[:, 1:size], found, out=found)
    found += totals[::-1, :size:-1]
    found -= found.max(1, keepdims=True)
    np.exp(found.clip(MIN_LOG_RATIO, out=found), out=found)
    found /= found.sum(1, keepdims=True)
    return found
