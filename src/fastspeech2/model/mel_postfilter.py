"""Gives a predicted mel back the detail that regression averages away. Not in the paper.

An outside vocoder has learned only from true mels, and turns a blurred one into a hoarse sound.
"""

import math

import torch
from torch import Tensor, nn

from fastspeech2.audio.spectra import MELS

# The share, in dB, of the missing detail that is put back. Some of a recording's is only noise.
STRENGTH = 0.7
MAX_GAIN = 3.0


class MelPostfilter(nn.Module):
    """Scales each cepstral coefficient about its mean. Until it is fitted, it changes nothing."""

    matrix: Tensor
    offset: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("matrix", torch.eye(MELS))
        self.register_buffer("offset", torch.zeros(MELS))

    def forward(self, mel: Tensor) -> Tensor:
        """[..., MELS] to the same."""
        return mel @ self.matrix + self.offset

    def fit(self, predicted: Tensor, true: Tensor) -> None:
        """Both are [frames, MELS]. The first coefficient is the level, and is left alone."""
        bands = torch.arange(MELS)
        cosines = (math.pi / MELS * (bands[:, None] + 0.5) * bands[1:]).cos() * math.sqrt(2 / MELS)
        ratios = (true @ cosines).std(0) / ((predicted @ cosines).std(0) + 1e-6)
        change = cosines * ((ratios**STRENGTH).clamp(1, MAX_GAIN) - 1) @ cosines.T
        self.matrix, self.offset = torch.eye(MELS) + change, -predicted.mean(0) @ change
