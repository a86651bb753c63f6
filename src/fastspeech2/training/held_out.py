"""The clips that a run does not learn from, and its loss on them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import accumulate, takewhile

import numpy as np
import torch

from fastspeech2.corpus.recordings import Utterance
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.batches import Batches
from fastspeech2.training.losses import Objective

SPARE = 20  # of so many clips, one is held out
FEW, SMALL_SPARE = 3, 8  # but up to this few, one of so many; no speaker gives more
EXAMINED = 8000  # frames, about, which take a CPU a second
WAVENET_CLIPS = 4


def hold_out(
    utterances: list[Utterance], most: int, heard: Collection[str] = ()
) -> tuple[list[Utterance], list[Utterance]]:
    """Those to learn from, and those to evaluate on. No text is among both.

    The last to be chosen are texts that the model has `heard`, and a symbol's only example.
    """
    pairs = [(utterance, utterance.clip.digest) for utterance in utterances]
    uses = Counter(symbol for utterance in utterances for symbol in {*utterance.symbols})
    rare = {digest for u, digest in pairs if any(uses[symbol] == 1 for symbol in u.symbols)}
    readers = defaultdict[str, Counter[str]](Counter)
    for utterance, digest in pairs:
        readers[digest][utterance.clip.speaker] += 1

    room = min(most, max(len(pairs) // SPARE, min(len(pairs) // SMALL_SPARE, FEW)))
    clips, held = Counter(utterance.clip.speaker for utterance in utterances), set()
    spare = Counter({speaker: count // SMALL_SPARE for speaker, count in clips.items()})
    for digest in sorted(readers, key=lambda digest: (digest in heard, digest in rare, digest)):
        if readers[digest].total() <= room and all(
            n <= spare[s] for s, n in readers[digest].items()
        ):
            room -= readers[digest].total()
            spare.subtract(readers[digest])
            held.add(digest)
    return [u for u, d in pairs if d not in held], [u for u, d in pairs if d in held]


class Validator:
    """The same clips with the same noise every time, so that small differences are real."""

    def __init__(self, held: Batches, device: torch.device):
        clips = held.utterances
        order = np.random.default_rng(0).permutation(len(clips)).tolist()
        if held.config.has_wavenet:  # of each clip, only a slice
            order = order[:WAVENET_CLIPS]
        else:
            held = replace(held, config=replace(held.config, slice_frames=0, wave_frames=0))
        starts = accumulate((int(clips[i].durations.sum()) for i in order), initial=0)
        chosen = zip(order, takewhile(lambda start: start < EXAMINED, starts), strict=False)
        self._batches = [held[[i], 0].to(device) for i, _ in chosen]

    @torch.no_grad()
    def losses(self, model: FastSpeech2) -> dict[str, float]:
        """Each clip counts by its length."""
        found = [Objective(model.eval())(batch) for batch in self._batches]
        frames = [batch.inputs.frame_mask.sum().item() for batch in self._batches]
        return {
            name: float(np.average([one[name].item() for one in found], weights=frames))
            for name in found[0]
        }
