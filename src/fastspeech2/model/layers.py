"""What every kind of block is built from. Tensors are [batch, time, channels].

A mask is [batch, time, 1], 1 on real steps and 0 on padding, or None if there is no padding.
A speaker is [batch, speakers]: the share that each has in a blend.
"""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn import functional


def masked(x: Tensor, mask: Tensor | None) -> Tensor:
    return x if mask is None else x * mask


def speaker_row(table: nn.Embedding, shares: Tensor) -> Tensor:
    """[batch, speakers] of shares to [batch, 1, width]: their mix of the table's rows."""
    return shares[:, None] @ table.weight


def to_steps(x: Tensor, mask: Tensor | None, stride: int) -> Tensor:
    """[batch, frames, width] to [batch, frames / stride, stride * width]"""
    return masked(x, mask).reshape(len(x), -1, stride * x.shape[2])


def to_frames(x: Tensor, stride: int) -> Tensor:
    """The reverse of `to_steps`."""
    return x.reshape(len(x), -1, x.shape[2] // stride)


def step_mask(mask: Tensor | None, stride: int) -> Tensor | None:
    return None if mask is None else mask[:, ::stride]


class Conv(nn.Conv2d):
    """A convolution over time that keeps the length."""

    def __init__(self, width_in: int, width: int, kernel: int, dilation: int = 1, groups: int = 1):
        padding = 0, dilation * (kernel // 2)
        super().__init__(width_in, width, (1, kernel), 1, padding, (1, dilation), groups)

    def forward(self, x: Tensor, frozen: bool = False) -> Tensor:
        """frozen: gradients pass through it, but do not reach its weights."""
        return self.convolve(x, *(p.detach() if frozen else p for p in self.parameters()))

    def convolve(self, x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        """x: [batch, time, channels], or as an image of one row, [batch, 1, time, channels]."""
        if x.ndim == 3:
            return self.convolve(x.unsqueeze(1), weight, bias).squeeze(1)
        x = x.permute(0, 3, 1, 2)  # which is channels-last: the fast layout, uncopied
        x = functional.conv2d(x, weight, bias, 1, self.padding, self.dilation, self.groups)
        return x.permute(0, 2, 3, 1)


def exactly(x: Tensor) -> AbstractContextManager[object]:
    """Float32 within a `Mixed` part, on a CPU."""
    is_mixed = x.device.type == "cpu" and torch.is_autocast_enabled("cpu")
    return torch.autocast("cpu", enabled=False) if is_mixed else nullcontext()


class Mixed(nn.Module):
    """A part that can train in bfloat16. Heads, spectra and losses never do: it is too coarse."""

    is_mixed = False  # the training engine sets it

    def precision(self, x: Tensor) -> AbstractContextManager[object]:
        if self.is_mixed and self.training:
            return torch.autocast(x.device.type, torch.bfloat16)
        return nullcontext()


class Stack(Mixed):
    """Blocks in a row. What padding holds never reaches a real step."""

    def __init__(self, blocks: list[nn.Module]):
        super().__init__()
        self.blocks = nn.ModuleList(blocks)

    def forward(self, x: Tensor, mask: Tensor | None, speaker: Tensor) -> Tensor:
        """speaker: unused, since only light blocks depend on it."""
        with self.precision(x):
            for block in self.blocks:
                x = block(x, mask)
        return x.float()
