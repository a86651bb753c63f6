"""Following a script through a recording, one passage at a time."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from fastspeech2.alignment.adaptation import adapted
from fastspeech2.alignment.aligner import SILENCE, Aligner, pause_costs
from fastspeech2.alignment.features import (
    SPEAKER_PRIOR_FRAMES,
    AlignerFeatures,
    AlignerInput,
    Mask,
    norm_of,
)
from fastspeech2.alignment.forward_backward import STATES, Ints
from fastspeech2.alignment.search import MAX_FRAME_LOSS, best_path
from fastspeech2.audio.spectra import CEPSTRA, FRAME, Floats
from fastspeech2.segmentation.script import Script
from fastspeech2.text.symbols import GAPS, START

# Losses and costs are log likelihoods. Speech loses about 1.8 in a frame with its own words, and
# 3.2 with the best that can be found in another text.
UNKNOWN_SOUND_LOSS = 3.6  # of a frame in a gap that is not silent
LENIENT_SOUND_LOSS = 5.0  # the same, before the aligner has adapted to the passage
JUMP_COST = 90.0
WORDS_BEHIND, WORDS_AHEAD = 100, 250  # the place in the script, which a search covers
FAR_WORDS, FAR_STEP_WORDS = 400, 370  # the stretches in which a lost reader is looked for
MAX_FAR_SEARCHES = 12  # for each passage, so that time grows with the audio alone
MIN_LOST_SECONDS = 2.5  # of sound that fits no word, for the rest of the script to be searched
MIN_RUN_SECONDS = 10.0  # of words without a jump: a shorter run may fit by chance
MIN_TRIED_RUN_SECONDS = 4.0  # to which the aligner adapts on trial
MAX_UNKNOWN_SHARE = 0.15  # beside such runs, for the trial to succeed without a longer one
MAX_FAR_LOSS_RATIO = 0.88  # to the loss with the near words: the best of many fits well by chance
MAX_RUN_LOSS = 3.0  # in a frame of its words, on average
REMEMBERED_PASSAGES = 6


@dataclass(frozen=True)
class Placement:
    """What was found in each frame of a passage."""

    words: Ints  # the word's place in the script, or -1
    is_unknown: Mask  # a sound that fits neither a word nor silence
    losses: Floats
    gaussians: Ints
    runs: Ints  # the number of jumps before it

    def in_long_runs(self, seconds: float = MIN_RUN_SECONDS) -> Mask:
        """[frames]: the words and silences that follow the script too far to do so by chance."""
        is_word = self.words >= 0
        frames = np.bincount(self.runs, is_word)
        is_fit = np.bincount(self.runs, is_word * self.losses) < MAX_RUN_LOSS * frames
        return (is_fit & (frames * FRAME > seconds))[self.runs] & ~self.is_unknown


class Follower:
    def __init__(self, aligner: Aligner, unit_of: Callable[[str], str] = str):
        """unit_of: the aligner's symbol for one of the script's."""
        self._base = self._aligner = aligner.tied
        self._unit_of = cache(unit_of)
        self._sounds = deque[AlignerFeatures](maxlen=REMEMBERED_PASSAGES)
        self._learned = deque[tuple[Floats, Ints]](maxlen=REMEMBERED_PASSAGES)
        self._script = Script([])
        self._place = 0  # the next word
        self._searched = 0  # far stretches, since the reader was last found

    def follow(self, features: AlignerFeatures, script: Script) -> Placement:
        if script is not self._script:
            self._script, self._place = script, 0
        self._sounds.append(features)
        sample = features.aligner_input([], norm_of(self._sounds))
        first, last = max(self._place - WORDS_BEHIND, 0), self._place + WORDS_AHEAD
        chosen = range(len(script.words))[first:last]

        losses = self._aligner.losses(sample)
        words = sorted({*chosen, *self._far_words(losses, chosen)})
        found = self._adapting(sample, losses, words)
        found = found or self._search(losses, words, UNKNOWN_SOUND_LOSS)[0]
        is_word = found.words >= 0
        if is_word.sum() < 2 * found.is_unknown.sum():  # some of its words fit only by chance
            is_word &= found.in_long_runs(MIN_TRIED_RUN_SECONDS)
        if (said := found.words[is_word]).size:
            self._place = int(said[-1]) + 1
        return _on_all_frames(found, sample.kept)

    def _adapting(self, sample: AlignerInput, losses: Floats, words: list[int]) -> Placement | None:
        """Adapts the aligner to the passage and searches again, unless the text seems wrong.

        An aligner that learned from words that fit by chance would soon accept any text.
        """
        found, _ = self._search(losses, words, LENIENT_SOUND_LOSS)
        if not (is_trusted := found.in_long_runs(MIN_TRIED_RUN_SECONDS)).any():
            return None
        # Music or a noise in the passage has shifted its mean.
        frames, speech = sample.frames.copy(), sample.frames[is_trusted & (found.words >= 0)]
        frames[:, :CEPSTRA] -= speech[:, :CEPSTRA].sum(0) / (len(speech) + SPEAKER_PRIOR_FRAMES)
        learned = [*self._learned, (frames[is_trusted], found.gaussians[is_trusted])]
        aligner = adapted(self._base, *map(np.concatenate, zip(*learned, strict=True)))
        losses = aligner.losses(replace(sample, frames=frames))
        found, _ = self._search(losses, words, UNKNOWN_SOUND_LOSS)
        is_word = found.in_long_runs(MIN_TRIED_RUN_SECONDS) & (found.words >= 0)
        is_clear = found.is_unknown.sum() < MAX_UNKNOWN_SHARE * is_word.sum()
        if not (is_clear or found.in_long_runs().any()):
            return None
        self._aligner = aligner
        self._learned.append(learned[-1])
        return found

    def _far_words(self, losses: Floats, near: range) -> range:
        """The stretch of the script that best fits whatever the near words do not."""
        count = len(self._script.words)
        if len(near) == count:
            return near
        found, _ = self._search(losses, near, UNKNOWN_SOUND_LOSS)
        if found.is_unknown.sum() * FRAME < MIN_LOST_SECONDS:
            self._searched = 0
            return near
        lost = losses[~found.in_long_runs(MIN_TRIED_RUN_SECONDS) | (found.words < 0)]
        starts = sorted(range(0, count, FAR_STEP_WORDS), key=lambda x: abs(x - self._place))
        turns = self._searched + np.arange(min(len(starts), MAX_FAR_SEARCHES))
        self._searched += len(turns)
        stretches = [
            range(count)[start : start + FAR_WORDS] for start in np.take(starts, turns, mode="wrap")
        ]
        totals = {one: self._search(lost, one, UNKNOWN_SOUND_LOSS)[1] for one in [near, *stretches]}
        totals[near] *= MAX_FAR_LOSS_RATIO
        return min(totals, key=lambda one: totals[one])

    def _search(
        self, losses: Floats, words: Sequence[int], unknown_loss: float
    ) -> tuple[Placement, float]:
        symbols, owners, gap_after = [START], [-1], {words[0] - 1: 0} if words else {}
        for i in words:
            symbols += self._script.words[i].symbols
            owners += [i] * len(self._script.words[i].symbols)
            gap_after[i] = len(symbols) - 1
        stops = self._script.optional
        ends = [(i - 1, stops[i] - 1) for i in words if i in stops]
        optional = [(gap_after[a], gap_after[b]) for a, b in ends if {a, b} <= gap_after.keys()]
        pauses = pause_costs(symbols)
        pauses[[before for before, _ in optional]] = 0
        is_gap = ~np.isnan(pauses)
        start = bisect_left(owners, self._place) - 1
        states = self._base.states([x if x in GAPS else self._unit_of(x) for x in symbols])

        losses, silence = losses.clip(max=MAX_FRAME_LOSS), losses[:, SILENCE]
        losses[:, SILENCE] = silence.clip(max=unknown_loss)
        path, total = best_path(losses, states, pauses, start, JUMP_COST, optional)
        places, gaussians = path // STATES, states[path]
        steps = np.diff(path, prepend=path[0])
        owned = np.take(owners, places)
        earlier = np.r_[owned[0], owned[:-1]]
        is_far = np.abs(owned - earlier) > 1  # from the near words to the far ones
        is_jump = is_far | (is_gap[places] & ~np.isin(steps, (0, 1)))
        is_jump &= (owned == earlier) | ~self._script.leads_to(earlier + 1, owned + 1)
        return Placement(
            np.where(is_gap[places], -1, owned),
            is_gap[places] & (silence > unknown_loss),
            losses[np.arange(len(path)), gaussians],
            gaussians,
            np.cumsum(is_jump),
        ), total


def _on_all_frames(found: Placement, kept: Mask) -> Placement:
    """Puts back the long silences that the aligner did not search."""
    before = (np.cumsum(kept) - 1).clip(0)
    return Placement(
        np.where(kept, found.words[before], -1),
        kept & found.is_unknown[before],
        kept * found.losses[before],
        np.where(kept, found.gaussians[before], SILENCE),
        found.runs[before],
    )
