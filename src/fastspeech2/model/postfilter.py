"""Gives formants back the contrast that regression averages away. Not in the paper."""

import numpy as np
import torch
from torch import Tensor, nn

from fastspeech2.audio.source_filter import SIZE
from fastspeech2.audio.spectra import RATE
from fastspeech2.model.generator import GAINS, spread

HERTZ = np.fft.rfftfreq(SIZE, 1 / RATE)


def blur(width: float) -> np.ndarray:
    """[bins, bins]: smooths a spectrum with a Gaussian of `width` Hz."""
    weights = np.exp(-0.5 * ((HERTZ[:, None] - HERTZ) / width) ** 2)
    return weights / weights.sum(0)


def formants() -> np.ndarray:
    """[bins, bins]: keeps the ripple of a log spectrum that is as wide as formants are.

    The lowest harmonics are left alone: they carry the level, and are not blurred.
    """
    return (blur(70) - blur(560)) * np.interp(HERTZ, [470, 940], [0, 1])


class Postfilter(nn.Module):
    amount: Tensor  # measured after training, by `training.postfilter_calibration`
    ripple: Tensor

    def __init__(self) -> None:
        super().__init__()
        to_bins = spread(GAINS)
        ripple = to_bins @ formants() @ (to_bins.T / to_bins.sum(1).clip(1e-9))
        self.register_buffer("ripple", torch.tensor(ripple).float(), persistent=False)
        self.register_buffer("amount", torch.zeros(1))

    def forward(self) -> Tensor:
        """[GAINS, GAINS]: the matrix for the pulses' log gains. In training it changes nothing."""
        identity = torch.eye(GAINS, device=self.ripple.device)
        return identity if self.training else identity + self.amount * self.ripple
