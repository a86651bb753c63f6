"""From frames to a WaveNet's guide for every sample.

Each has a part at the frame rate, `in_context`, which can read beyond the edges of a slice.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, masked


class MelUpsampler(nn.Module):
    """Parallel WaveGAN's: four times over, repeat each step four times and smooth."""

    def __init__(self) -> None:
        super().__init__()
        self.context = Conv(MELS, MELS, 5)
        self.kernels = nn.Parameter(torch.full((4, 9), 1 / 9))

    def in_context(self, mel: Tensor, mask: Tensor | None) -> Tensor:
        return self.context(masked((mel + 5) / 2, mask))  # about speech's mean and deviation

    def forward(self, frames: Tensor) -> Tensor:
        x = frames.mT
        for kernel in self.kernels:
            x = x[..., None].expand(-1, -1, -1, 4).flatten(2)
            x = functional.conv1d(x, kernel.expand(MELS, 1, -1), padding=4, groups=MELS)
        return x.mT


class StateUpsampler(nn.Module):
    """FastSpeech 2s's transposed convolution, with a kernel that is straight between frames.

    That is a convolution over frames, and then a linear interpolation.
    """

    def __init__(self, width_in: int, width: int, kernel: int):
        super().__init__()
        self.frames = Conv(width_in, width, kernel)

    def in_context(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return self.frames(masked(states, mask))

    def forward(self, frames: Tensor) -> Tensor:
        before, after = (
            torch.cat([frames[:, :1], frames], 1),
            torch.cat([frames, frames[:, -1:]], 1),
        )
        ramp = (torch.arange(HOP, device=frames.device)[:, None] + 0.5) / HOP
        x = before[:, :, None] + ramp * (after - before)[:, :, None]
        return x.flatten(1, 2)[:, HOP // 2 : -HOP // 2]


class FreeUpsampler(nn.ConvTranspose1d):
    """A transposed convolution with its own weights for every sample of two frames.

    A spectral loss teaches it to make up hiss from them, which then buzzes at the frame rate.
    """

    def __init__(self, width_in: int, width: int):
        super().__init__(width_in, width, 2 * HOP, HOP, HOP // 2)
        triangle = 1 - (torch.arange(2 * HOP) + 0.5 - HOP).abs() / HOP
        self.weight.data = torch.randn(width_in, width, 1) * triangle / width_in**0.5

    def in_context(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return states

    def forward(self, frames: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(frames.mT).mT


def upsampler(config: Config) -> MelUpsampler | StateUpsampler | FreeUpsampler:
    if config.outputs_mel:
        return MelUpsampler()
    widths, kernel = (config.decoder_width, config.wavenet_width), config.upsampler_kernel
    return StateUpsampler(*widths, kernel) if kernel else FreeUpsampler(*widths)
