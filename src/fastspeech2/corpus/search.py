"""Monotonic alignment search: the best left-to-right path through the states of an utterance."""

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.spectra import Floats

STATES = 3  # for each symbol, and so the fewest frames that it can last


def search(scores: list[Floats], entry_costs: list[Floats]) -> list[NDArray[np.int64]]:
    """The state of each frame, for several utterances at once.

    scores: [frames, STATES * symbols] each, log likelihoods.
    entry_costs: [symbols] each. A symbol with a cost may be skipped, and one with NaN may not.
    Two optional symbols are never neighbours, and the first and last symbols are optional.
    """
    # The utterances lie end to end, each behind an impassable wall, so one step serves them all.
    wall = STATES + 1
    sizes = np.array([score.shape[1] for score in scores])
    starts = np.cumsum(sizes + wall) - sizes
    totals = np.full((max(map(len, scores)), starts[-1] + sizes[-1]), -np.inf, np.float32)
    enter = np.zeros(totals.shape[1], np.float32)
    skip = np.full_like(enter, -np.inf)
    for start, size, score, cost in zip(starts, sizes, scores, entry_costs, strict=True):
        totals[: len(score), start : start + size] = score
        enter[start : start + size : STATES] = -np.nan_to_num(cost)
        skip[start + STATES : start + size : STATES][~np.isnan(cost[:-1])] = 0

    first = np.full_like(enter, -np.inf)
    first[starts], first[starts + STATES] = enter[starts], 0
    totals[0] += first
    for before, now in zip(totals, totals[1:], strict=False):
        best = np.maximum(before[wall:], before[wall - 1 : -1] + enter[wall:])
        now[wall:] += np.maximum(best, before[:-wall] + skip[wall:], out=best)

    paths = []
    for start, size, score in zip(starts.tolist(), sizes.tolist(), scores, strict=True):
        state = start + size - 1
        if totals[len(score) - 1, state - STATES] > totals[len(score) - 1, state]:
            state -= STATES
        path = [state]
        for row in totals[: len(score) - 1][::-1]:
            stay, step = row.item(state), row.item(state - 1) + enter.item(state)
            if row.item(state - wall) + skip.item(state) > max(stay, step):
                state -= wall
            elif step > stay:
                state -= 1
            path.append(state)
        paths.append(np.array(path[::-1]) - start)
    return paths
