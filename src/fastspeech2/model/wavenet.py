"""Noise to samples, guided by frames: Parallel WaveGAN on mels, or FastSpeech 2s's decoder."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, Mixed

CYCLE = 10  # layers, after which the dilation starts from 1 again


class MelUpsampler(nn.Module):
    """Parallel WaveGAN's: four times over, repeat each step four times and smooth."""

    def __init__(self) -> None:
        super().__init__()
        self.context = Conv(MELS, MELS, 5)
        self.kernels = nn.Parameter(torch.full((4, 9), 1 / 9))

    def forward(self, mel: Tensor) -> Tensor:
        x = self.context((mel + 5) / 2).mT  # about the mean and deviation of speech's log mel
        for kernel in self.kernels:
            x = x[..., None].expand(-1, -1, -1, 4).flatten(2)
            x = functional.conv1d(x, kernel.expand(MELS, 1, -1), padding=4, groups=MELS)
        return x.mT


class StateUpsampler(nn.ConvTranspose1d):
    """FastSpeech 2s's: one transposed convolution."""

    def __init__(self, width_in: int, width: int):
        super().__init__(width_in, width, 2 * HOP, HOP, HOP // 2)
        # It starts as an interpolation. Unrelated weights for each sample would buzz at every hop.
        self.interpolate(torch.randn(width_in, width) / math.sqrt(width_in))

    def interpolate(self, matrix: Tensor) -> None:
        """From now on it multiplies each state by the matrix, and draws lines between them."""
        triangle = 1 - (torch.arange(2 * HOP) + 0.5 - HOP).abs() / HOP
        self.weight.data.copy_(matrix[..., None] * triangle)

    def forward(self, states: Tensor) -> Tensor:  # type: ignore[override]
        """As one product of matrices: convolution kernels are not made for so long a stride."""
        pieces = (states @ self.weight.mT.flatten(1)).unflatten(2, (2, -1))
        rise = functional.pad(pieces[:, :, 0], (0, 0, 0, 1))
        fall = functional.pad(pieces[:, :, 1], (0, 0, 1, 0))
        x = (rise + fall).reshape(len(states), -1, self.out_channels)
        return x[:, HOP // 2 : -HOP // 2] + self.bias  # type: ignore[operator]


class GatedLayer(nn.Module):
    def __init__(self, width: int, guide: int, dilation: int):
        super().__init__()
        self.conv = Conv(width, 2 * width, 3, dilation)
        self.guide = nn.Linear(guide, 2 * width, bias=False)
        self.out = nn.Linear(width, 2 * width)
        for layer in (self.conv, self.guide, self.out):  # or the noise would fade layer by layer
            nn.init.kaiming_normal_(layer.weight)

    def forward(self, x: Tensor, guide: Tensor, skips: Tensor) -> tuple[Tensor, Tensor]:
        """The input of the next layer, and the sum of the skip connections so far."""
        return self.gate(x, self.conv.convolve(x, self.conv.weight), guide, skips)

    def gate(self, x: Tensor, h: Tensor, guide: Tensor, skips: Tensor) -> tuple[Tensor, Tensor]:
        """All that is alike in every layer, whatever its dilation, so that it compiles once."""
        value, gate = (h + self.conv.bias.to(h.dtype) + self.guide(guide)).chunk(2, 2)  # type: ignore[union-attr]
        residual, skip = self.out(value.tanh() * gate.sigmoid()).chunk(2, 2)
        return (x + residual) * math.sqrt(0.5), skips + skip


class WaveNet(Mixed):
    """Non-causal, so all samples are made at once."""

    def __init__(self, config: Config):
        super().__init__()
        width, has_mels = config.wavenet_width, config.outputs_mel
        self.upsample = MelUpsampler() if has_mels else StateUpsampler(config.decoder_width, width)
        self.first = nn.Linear(1, width)
        self.blocks = nn.ModuleList(
            GatedLayer(width, MELS if has_mels else width, 2 ** (i % CYCLE))
            for i in range(config.wavenet_layers)
        )
        self.last = nn.Sequential(
            nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1)
        )

    def forward(self, features: Tensor, noise: Tensor) -> Tensor:
        """[batch, frames, channels] and [batch, frames * HOP] to [batch, frames * HOP]"""
        guide = self.upsample(features).contiguous()
        with self.precision(noise):
            x = self.first(noise[..., None])
            guide, skips = guide.to(x.dtype), torch.zeros_like(x, dtype=noise.dtype)
            for block in self.blocks:
                x, skips = block(x, guide, skips)
        return self.last(skips / math.sqrt(len(self.blocks)))[..., 0]
