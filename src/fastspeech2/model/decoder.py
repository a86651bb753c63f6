"""Frame states to the generator's filters, and to mels for an extra loss."""

import math

import torch
from torch import Tensor, nn

from fastspeech2.audio.source_filter import STEP
from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.blocks import conv_stack
from fastspeech2.model.config import Config
from fastspeech2.model.generator import GAINS, NOISES, PHASES, POINTS

NEPERS = math.log(10) / 20  # in a dB


class Decoder(nn.Module):
    is_gain: Tensor

    def __init__(self, config: Config, speakers: int):
        super().__init__()
        width = config.decoder_width
        self.speaker = nn.Embedding(speakers, width)
        self.stack = conv_stack(width, config.decoder_kernel, config.decoder_blocks)
        self.filter_head = nn.Linear(width, HOP // STEP * POINTS)
        self.mel_head = nn.Linear(width, MELS)
        is_gain = torch.cat([torch.ones(GAINS), torch.zeros(PHASES), torch.ones(NOISES)])
        self.register_buffer("is_gain", is_gain, persistent=False)

        # Start from the slope of an average speech spectrum.
        slope = [torch.linspace(2, -3, GAINS), torch.zeros(PHASES), torch.linspace(0, -2, NOISES)]
        self.filter_head.bias.data = torch.cat(slope).repeat(HOP // STEP)
        self.mel_head.bias.data = torch.linspace(3, 0, MELS)
        for weight in (self.speaker.weight, self.filter_head.weight):
            weight.data *= 0.1

    def forward(
        self, x: Tensor, speaker: Tensor, energy: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Filters of [batch, frames * HOP / STEP, POINTS], and mels of [batch, frames, MELS]."""
        x = self.stack(x + self.speaker(speaker)[:, None], mask)
        level = NEPERS * energy[..., None]
        filters = (
            self.filter_head(x).unflatten(2, (-1, POINTS)) + (level * self.is_gain)[:, :, None]
        )
        return filters.flatten(1, 2), self.mel_head(x) + level
