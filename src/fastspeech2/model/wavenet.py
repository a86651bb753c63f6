"""Noise to samples, guided by frames: Parallel WaveGAN on mels, or FastSpeech 2s's decoder."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, Mixed
from fastspeech2.model.upsamplers import Guide, upsampler

CYCLE = 10  # layers, after which the dilation starts from 1 again


class Sound(NamedTuple):
    samples: Tensor  # [batch, samples]
    excitation: Tensor  # [batch, samples, width]: what the first cycle passes on


class GatedLayer(nn.Module):
    def __init__(self, width: int, guide: int, dilation: int):
        super().__init__()
        self.conv = Conv(width, 2 * width, 3, dilation)
        self.guide = nn.Linear(guide, 2 * width, bias=False)
        self.out = nn.Linear(width, 2 * width)
        for layer in (self.conv, self.guide, self.out):  # or the noise would fade layer by layer
            nn.init.kaiming_normal_(layer.weight)

    def forward(self, x: Tensor, guide: Guide, skips: Tensor) -> tuple[Tensor, Tensor]:
        """The input of the next layer, and the sum of the skip connections so far."""
        return self.gate(x, self.conv.convolve(x, self.conv.weight), guide, skips)

    def gate(self, x: Tensor, h: Tensor, guide: Guide, skips: Tensor) -> tuple[Tensor, Tensor]:
        """All that is alike in every layer, whatever its dilation, so that it compiles once."""
        h = h + self.conv.bias.to(h.dtype)  # type: ignore[union-attr]
        value, gate = (h + guide.through(self.guide)).chunk(2, 2)
        residual, skip = self.out(value.tanh() * gate.sigmoid()).chunk(2, 2)
        return (x + residual) * math.sqrt(0.5), skips + skip


class WaveNet(Mixed):
    """Non-causal, so all samples are made at once."""

    def __init__(self, config: Config):
        super().__init__()
        width = config.wavenet_width
        self.upsample = upsampler(config)
        self.first = nn.Linear(1, width)
        self.blocks = nn.ModuleList(
            GatedLayer(width, config.guide_width, 2 ** (i % CYCLE))
            for i in range(config.wavenet_layers)
        )
        self.last = nn.Sequential(
            nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1)
        )

    def forward(self, frames: Tensor, noise: Tensor) -> Sound:
        """frames: what `upsample.in_context` gives. noise: [batch, frames * HOP]."""
        guide = self.upsample(frames)
        with self.precision(noise):
            x = self.first(noise[..., None])
            skips = torch.zeros_like(x, dtype=noise.dtype)
            for i, block in enumerate(self.blocks):
                x, skips = block(x, guide, skips)
                if i < CYCLE:
                    excitation = x
        return Sound(self.last(skips / math.sqrt(len(self.blocks)))[..., 0], excitation)

    def excitation_error(self, excitation: Tensor, wanted: Tensor) -> Tensor:
        """How far it is from what the first layer would read, if `wanted` were the noise."""
        with torch.no_grad():
            target, unit = self.first(wanted[..., None]), self.first.weight.square().mean()
        return functional.mse_loss(excitation.float(), target) / unit
