"""Fits the mel postfilter of a model that has no generator, once it is trained."""

import torch

from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.batches import Batch


@torch.no_grad()
def calibrate_mels(model: FastSpeech2, batches: list[Batch]) -> None:
    predicted, true = [], []
    for given in (batch.inputs for batch in batches):
        is_real = given.frame_mask[..., 0] > 0
        predicted.append(model.eval()(given).mel[is_real])
        true.append(given.mel[is_real])
    model.mel_postfilter.fit(torch.cat(predicted), torch.cat(true))
