"""Sets the postfilter so that the model's formants stand out a little more than recorded ones."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from fastspeech2.audio.source_filter import SIZE
from fastspeech2.audio.spectra import HOP
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.postfilter import HERTZ, blur, formants
from fastspeech2.model.transforms import power
from fastspeech2.training.batches import Batch

AMOUNTS = (0.0, 0.3, 0.6)
# At equal contrast, formants that are averages still score as duller than real ones.
CONTRAST_RATIO = 1.15


@torch.no_grad()
def calibrate(model: FastSpeech2, batches: list[Batch], ratio: float = CONTRAST_RATIO) -> None:
    model.eval()
    reached = []
    for amount in AMOUNTS:
        model.postfilter.amount.fill_(amount)
        reached.append(contrast((model(batch.inputs).samples, batch) for batch in batches))
    wanted = ratio * contrast((batch.samples, batch) for batch in batches)
    model.postfilter.amount.fill_(float(np.interp(wanted, reached, AMOUNTS)))


def contrast(sounds: Iterable[tuple[Tensor, Batch]]) -> float:
    """The RMS of the formant ripple in the log power of voiced frames, up to 5 kHz."""
    over_harmonics = torch.tensor(blur(120)).float()
    ripple = torch.tensor(formants()[:, HERTZ < 5000]).float()
    rows = []
    for samples, batch in sounds:
        given = batch.inputs
        is_voiced = given.contours.voicing.gather(1, given.window) * given.window_mask[..., 0] > 0
        spectra = power(samples, SIZE, HOP)[is_voiced]
        rows.append((spectra @ over_harmonics + 1e-6).log() @ ripple)
    return torch.cat(rows).square().mean().sqrt().nan_to_num().item()
