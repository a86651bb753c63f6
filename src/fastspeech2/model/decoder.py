"""Frame states to mels and, on the direct route, to the source-filter generator's filters."""

import torch
from torch import Tensor, nn

from fastspeech2.audio.spectra import MELS, PAPER_RATE
from fastspeech2.model.config import Config
from fastspeech2.model.fft_block import FFTStack
from fastspeech2.model.generator import FilterHead
from fastspeech2.model.layers import Conv, Stack, masked, speaker_row, step_mask, to_frames
from fastspeech2.model.light_blocks import LightStack


class Decoder(nn.Module):
    def __init__(self, config: Config, speakers: int):
        super().__init__()
        width, stride = config.decoder_width, config.frames_per_step
        self.stride = stride
        self.speaker = nn.Embedding(speakers, width)
        self.speaker.weight.data *= 0.1
        self.stack = _stack(config, speakers)
        self.filter_head = (
            FilterHead(width, config.frame_filters, stride) if config.decodes_filters else None
        )
        self.mel_head = nn.Linear(width, stride * MELS) if config.mel_decoder else None
        if self.mel_head:  # start from an average spectrum, in the mel's own scale
            self.mel_head.bias.data = torch.linspace(3, 0, MELS).repeat(stride) + mel_offset(config)

    def forward(self, x: Tensor, speaker: Tensor, mask: Tensor | None) -> Tensor:
        """[batch, frames / stride, width] to the same: what both heads read."""
        return self.stack(
            x + speaker_row(self.speaker, speaker), step_mask(mask, self.stride), speaker
        )

    def mel(self, x: Tensor, level: Tensor) -> Tensor | None:
        """[batch, frames, MELS]"""
        return to_frames(self.mel_head(x), self.stride) + level if self.mel_head else None


class LinearBlock(nn.Module):
    """All of a decoder without blocks. It reads the states as FastSpeech 2s's upsampler does."""

    def __init__(self, width: int, kernel: int):
        super().__init__()
        self.frames = Conv(width, width, kernel)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        return self.frames(masked(x, mask))


def _stack(config: Config, speakers: int) -> nn.Module:
    width, kernel, blocks = config.decoder_width, config.decoder_kernel, config.decoder_blocks
    if not blocks:
        return Stack([LinearBlock(width, kernel)])
    if config.is_light:
        return LightStack(config, speakers, width, kernel, "c" * blocks, config.decoder_expansion)
    return FFTStack(config, width, kernel, blocks)


def mel_offset(config: Config) -> float:
    """The paper's mel bands are densities for each Hz, and ours are means over bins of 22 Hz."""
    return -3.0 if config.sample_rate == PAPER_RATE else 0.0
