"""The Viterbi search for the parts of a text that a sound says.

Unlike the forward-backward algorithm, it does not trust the text. A gap may hold any sound, and
the path may jump from any gap to any other, as a reader does who skips a line or takes it again.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fastspeech2.alignment.forward_backward import STATES, Ints
from fastspeech2.audio.spectra import Floats

MAX_FRAME_LOSS = 12.0  # log likelihood, to which callers limit the losses: a click fits nothing


def best_path(
    losses: Floats,
    states: Ints,
    pauses: Floats,
    start: int = 0,
    jump: float = np.inf,
    optional: Sequence[tuple[int, int]] = (),
) -> tuple[Ints, float]:
    """[frames]: the state of each, on the path with the least loss; and that loss.

    losses: [frames, columns]. states: [STATES * symbols], the column of each.
    pauses: [symbols], the cost of entering each gap, and NaN for a phoneme, which must be said.
    start: the gap in which the path may begin without a jump. jump: the least cost of a jump.
    optional: the gaps before and after each stretch that a pause may pass over at no cost.
    The first and last symbols are gaps, and two gaps are never neighbours.
    """
    gaps = np.flatnonzero(~np.isnan(pauses))
    firsts, lasts = STATES * gaps, STATES * gaps + STATES - 1
    before, after = firsts[1:-1] - 1, lasts[1:-1] + 1  # a gap is skipped from one to the other
    entry = np.zeros(len(states), np.float32)
    entry[firsts] = pauses[gaps]
    sources, targets = np.searchsorted(gaps, np.array(optional, int).reshape(-1, 2).T)
    totals, arrivals = np.full((2, len(states)), np.inf, np.float32)
    # Readers seldom start or stop where they would not pause. Without this cost, a short word at
    # either end of a run would be left in the gap.
    landings = jump + 2 * pauses[gaps]
    totals[lasts] = np.where(gaps == start, 0, landings)

    moved = np.empty((len(losses), len(states)), bool)
    skipped: NDArray[np.bool_] = np.zeros((len(losses), len(gaps)), bool)
    jumped, passed, origins = skipped.copy(), skipped.copy(), np.empty(len(losses), int)
    for t, frame in enumerate(losses):
        np.add(totals[:-1], entry[1:], out=arrivals[1:])
        direct, usual = totals[before], arrivals[after]
        np.less(direct, usual, out=skipped[t, 1:-1])
        arrivals[after] = np.minimum(direct, usual)
        np.less(arrivals, totals, out=moved[t])
        np.minimum(arrivals, totals, out=totals)
        if optional or jump < np.inf:
            paused = totals[lasts]
            origins[t] = origin = paused.argmin()
            landed = paused[origin] + landings
            if optional:
                passed[t, targets] = paused[sources] < landed[targets]
                landed[targets] = np.minimum(paused[sources], landed[targets])
            np.less(landed, paused, out=jumped[t])
            totals[lasts] = np.minimum(paused, landed)
        totals += frame.take(states)

    totals[lasts] += pauses[gaps]
    totals[firsts[1:] - 1] += 2 * pauses[gaps[1:]]
    ends = np.r_[lasts, firsts[1:] - 1]
    state = int(ends[totals[ends].argmin()])
    loss, path = float(totals[state]), np.empty(len(losses), np.int64)
    gap_of = {int(last): i for i, last in enumerate(lasts)}
    source_of = dict(zip(targets.tolist(), sources.tolist(), strict=True))
    for t in range(len(losses) - 1, -1, -1):
        path[t] = state
        if state in gap_of and jumped[t, gap := gap_of[state]]:
            state = int(lasts[source_of[gap] if passed[t, gap] else origins[t]])
        if moved[t, state]:
            state -= 1
            state -= STATES * bool(state in gap_of and skipped[t, gap_of[state]])
    return path, loss
