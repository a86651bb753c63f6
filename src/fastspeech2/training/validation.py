"""The model's loss on the held-out clips."""

from dataclasses import replace
from itertools import accumulate

import numpy as np
import torch

from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.batches import Batches
from fastspeech2.training.losses import Objective

MAX_VALIDATION_FRAMES = 8000  # roughly; they take a CPU a second
MAX_WAVENET_CLIPS = 4  # its losses are only reported: they choose no model


class Validator:
    """Uses the same clips and the same noise every time, so that small differences are real."""

    def __init__(self, held: Batches, device: torch.device):
        clips = held.utterances
        order = np.random.default_rng(0).permutation(len(clips)).tolist()
        if held.config.has_wavenet:  # of each clip, only a slice
            order = order[:MAX_WAVENET_CLIPS]
        else:
            held = replace(held, config=replace(held.config, slice_frames=0, wave_frames=0))
        starts = accumulate((int(clips[i].durations.sum()) for i in order), initial=0)
        count = sum(start < MAX_VALIDATION_FRAMES for start in starts)
        self._batches = [held[[i], 0].to(device) for i in order[:count]]

    @torch.no_grad()
    def losses(self, model: FastSpeech2) -> dict[str, float]:
        """Each clip counts by its length."""
        found = [Objective(model.eval())(batch) for batch in self._batches]
        frames = [batch.inputs.frame_mask.sum().item() for batch in self._batches]
        return {
            name: float(np.average([one[name].item() for one in found], weights=frames))
            for name in found[0]
        }
