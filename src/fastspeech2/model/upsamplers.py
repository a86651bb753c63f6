"""From frames to a WaveNet's guide for every sample.

Each has a part at the frame rate, `in_context`, which can read beyond the edges of a slice.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, masked

REACH = 2  # frames on each side, from which Parallel WaveGAN's smoothing reaches a frame


class Guide(NamedTuple):
    """A vector for every sample, as [batch, samples, width] or in two factors.

    A linear layer gives the same before the factors are multiplied, and costs far less there.
    """

    values: Tensor  # with taps, [batch, frames, neighbours, width]
    taps: Tensor | None = None  # [HOP, neighbours]: their shares in each sample of a frame

    def through(self, layer: nn.Module) -> Tensor:
        """[batch, samples, the layer's outputs]"""
        x = layer(self.values)
        if self.taps is None:
            return x
        rows = x.flatten(0, 1)  # broadcasting would transpose the large result
        taps = self.taps.to(x.dtype).expand(rows.shape[0], -1, -1)
        return taps.bmm(rows).reshape(len(x), -1, x.shape[3])


class MelUpsampler(nn.Module):
    """Parallel WaveGAN's: four times over, repeat each step four times and smooth."""

    def __init__(self) -> None:
        super().__init__()
        self.context = Conv(MELS, MELS, 5)
        self.kernels = nn.Parameter(torch.full((4, 9), 1 / 9))

    def in_context(self, mel: Tensor, mask: Tensor | None) -> Tensor:
        return self.context(masked((mel + 5) / 2, mask))  # about speech's mean and deviation

    def forward(self, frames: Tensor) -> Guide:
        count = 2 * REACH + 1
        # Each neighbour is smoothed alone, which gives its share in each sample.
        x = torch.eye(count, dtype=self.kernels.dtype, device=frames.device)[:, None]
        for kernel in self.kernels:
            x = x[..., None].expand(-1, -1, -1, 4).flatten(2)
            x = functional.conv1d(x, kernel[None, None], padding=4)
        padded, length = functional.pad(frames, (0, 0, REACH, REACH)), frames.shape[1]
        neighbours = torch.stack([padded[:, i : i + length] for i in range(count)], 2)
        return Guide(neighbours, x[:, 0, REACH * HOP : -REACH * HOP].T)


class StateUpsampler(nn.Module):
    """FastSpeech 2s's transposed convolution, with a kernel that is straight between frames.

    That is a convolution over frames, and then a linear interpolation.
    """

    def __init__(self, width_in: int, width: int, kernel: int):
        super().__init__()
        self.frames = Conv(width_in, width, kernel)

    def in_context(self, states: Tensor, mask: Tensor | None) -> Tensor:
        return self.frames(masked(states, mask))

    def forward(self, frames: Tensor) -> Guide:
        padded = torch.cat([frames[:, :1], frames, frames[:, -1:]], 1)
        places = (torch.arange(HOP, device=frames.device)[:, None] + 0.5) / HOP + 0.5
        taps = (1 - (places - torch.arange(3, device=frames.device)).abs()).relu()
        return Guide(torch.stack([padded[:, :-2], frames, padded[:, 2:]], 2), taps)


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

    def forward(self, frames: Tensor) -> Guide:  # type: ignore[override]
        return Guide(super().forward(frames.mT).mT.contiguous())


def upsampler(config: Config) -> MelUpsampler | StateUpsampler | FreeUpsampler:
    if config.outputs_mel:
        return MelUpsampler()
    widths, kernel = (config.decoder_width, config.guide_width), config.upsampler_kernel
    return StateUpsampler(*widths, kernel) if kernel else FreeUpsampler(*widths)
