"""HiFi-GAN's generator (Kong, Kim and Bae, 2020), which runs checkpoints trained elsewhere.

Its layers have the names that the published checkpoints give them.
"""

from dataclasses import dataclass
from typing import Literal

from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from fastspeech2.audio.spectra import MELS

SLOPE, LAST_SLOPE = 0.1, 0.01  # of the leaky ReLUs


@dataclass(frozen=True)
class HifiGanSizes:
    """Named as in a checkpoint's config.json."""

    resblock: Literal["1", "2", 1, 2]  # 1 in V1 and V2, and 2 in V3
    upsample_initial_channel: int
    upsample_rates: list[int]
    upsample_kernel_sizes: list[int]
    resblock_kernel_sizes: list[int]
    resblock_dilation_sizes: list[list[int]]


class PairedBlock(nn.Module):
    """V1's and V2's: each residual step is a dilated convolution and a plain one."""

    def __init__(self, width: int, kernel: int, dilations: list[int]):
        super().__init__()
        self.convs1 = nn.ModuleList(_conv(width, width, kernel, d) for d in dilations)
        self.convs2 = nn.ModuleList(_conv(width, width, kernel) for _ in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for dilated, plain in zip(self.convs1, self.convs2, strict=True):
            x = x + plain(leaky_relu(dilated(leaky_relu(x, SLOPE)), SLOPE))
        return x


class SingleBlock(nn.Module):
    """V3's: each residual step is one dilated convolution."""

    def __init__(self, width: int, kernel: int, dilations: list[int]):
        super().__init__()
        self.convs = nn.ModuleList(_conv(width, width, kernel, d) for d in dilations)

    def forward(self, x: Tensor) -> Tensor:
        for dilated in self.convs:
            x = x + dilated(leaky_relu(x, SLOPE))
        return x


class HifiGan(nn.Module):
    """Each stage upsamples, halves the width, and averages blocks of several kernel sizes."""

    def __init__(self, sizes: HifiGanSizes):
        super().__init__()
        width = sizes.upsample_initial_channel
        block = PairedBlock if int(sizes.resblock) == 1 else SingleBlock
        shapes = [*zip(sizes.resblock_kernel_sizes, sizes.resblock_dilation_sizes, strict=True)]
        self.conv_pre = _conv(MELS, width, 7)
        self.ups, self.resblocks = nn.ModuleList(), nn.ModuleList()
        for rate, kernel in zip(sizes.upsample_rates, sizes.upsample_kernel_sizes, strict=True):
            width //= 2
            self.ups.append(
                nn.ConvTranspose1d(2 * width, width, kernel, rate, (kernel - rate) // 2)
            )
            self.resblocks.extend(block(width, *shape) for shape in shapes)
        self.conv_post = _conv(width, 1, 7)

    def forward(self, mel: Tensor) -> Tensor:
        """[batch, MELS, frames] to [batch, 1, frames * HOP]"""
        x, count = self.conv_pre(mel), len(self.resblocks) // len(self.ups)
        for i, upsample in enumerate(self.ups):
            x = upsample(leaky_relu(x, SLOPE))
            first, *others = (self.resblocks[i * count + j](x) for j in range(count))
            x = sum(others, first) / count
        return self.conv_post(leaky_relu(x, LAST_SLOPE)).tanh()


def _conv(width_in: int, width: int, kernel: int, dilation: int = 1) -> nn.Conv1d:
    return nn.Conv1d(width_in, width, kernel, padding=dilation * (kernel // 2), dilation=dilation)
