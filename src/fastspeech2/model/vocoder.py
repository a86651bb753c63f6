"""Mels to the source-filter generator's filters: a vocoder that a CPU can train and run."""

import torch
from torch import Tensor, nn

from fastspeech2.audio.spectra import MELS
from fastspeech2.model.config import Config
from fastspeech2.model.decoder import mel_offset
from fastspeech2.model.generator import FilterHead
from fastspeech2.model.light_blocks import LightStack

WIDTH, KERNEL, BLOCKS, EXPANSION = 192, 5, 3, 3


class Vocoder(nn.Module):
    def __init__(self, config: Config):
        super().__init__()
        self.offset = mel_offset(config)
        self.project = nn.Linear(MELS + 2, WIDTH)
        self.stack = LightStack(config, 0, WIDTH, KERNEL, "c" * BLOCKS, EXPANSION)
        self.filter_head = FilterHead(WIDTH, config.frame_filters)

    def forward(
        self, mel: Tensor, pitch: Tensor, voicing: Tensor, mask: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """From [batch, frames, MELS] and the source's contours, the head's states and level."""
        # The level passes around the network, so a louder mel gives the same sound, louder.
        level = mel.mean(2, keepdim=True)
        cues = torch.stack([4 * (pitch / 150).log2(), 2 * voicing - 1], 2)
        x = self.stack(self.project(torch.cat([mel - level, cues], 2)), mask, None)
        return x, level - self.offset - 1
