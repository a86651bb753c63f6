"""Gives formants back the contrast that regression averages away. Not in the paper."""

import numpy as np
import torch
from torch import Tensor, nn

from fastspeech2.audio.source_filter import SIZE
from fastspeech2.audio.spectra import RATE
from fastspeech2.model.generator import GAINS, NOISES, PHASES, spread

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
    amount: Tensor  # measured after training, by `training.contrast`
    ripple: Tensor

    def __init__(self) -> None:
        super().__init__()
        detail = spread(GAINS) @ formants()  # [GAINS, bins]
        gains, noises = (
            detail @ (spread(n).T / spread(n).sum(1).clip(1e-9)) for n in (GAINS, NOISES)
        )
        ripple = torch.tensor(np.hstack([gains, np.zeros((GAINS, PHASES)), noises])).float()
        self.register_buffer("ripple", ripple, persistent=False)
        self.register_buffer("amount", torch.zeros(1))

    def forward(self, filters: Tensor, voicing: Tensor) -> Tensor:
        """filters: [batch, frames, HOP / STEP, POINTS]; voicing: [batch, frames]."""
        if self.training:
            return filters
        return filters + (self.amount * voicing)[..., None, None] * (
            filters[..., :GAINS] @ self.ripple
        )
