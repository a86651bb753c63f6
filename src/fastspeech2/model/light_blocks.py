"""Light stand-ins for the paper's FFT block. Each maps [batch, time, width] to the same."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.layers import Conv, Stack, exactly, masked


class ConvBlock(nn.Module):
    """ConvNeXt: a depthwise convolution over time, then an MLP over channels."""

    def __init__(self, width: int, kernel: int):
        super().__init__()
        self.conv = Conv(width, width, kernel, groups=width)
        self.norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, 3 * width)
        self.reduce = nn.Linear(3 * width, width)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        with exactly(x):  # in bfloat16, oneDNN hangs on depthwise kernels at some short lengths
            h = self.conv(masked(x, mask).float())
        return x + self.reduce(functional.gelu(self.expand(self.norm(h))))


class Attention(nn.Module):
    """Self-attention, with a penalty on distance that differs by head."""

    def __init__(self, width: int, heads: int):
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        h = self.norm(x)
        query, key, value = (  # [batch, heads, time, width / heads]
            project(h).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        steps = torch.arange(x.shape[1], device=x.device)
        slopes = 4.0 ** -torch.arange(1.0, self.heads + 1, device=x.device)
        bias = -slopes[:, None, None] * (steps[:, None] - steps).abs()
        if mask is not None:
            bias = bias - 1e9 * (1 - mask[:, None, None, :, 0])
        weights = (query @ key.mT * query.shape[3] ** -0.5 + bias).softmax(3)
        return x + self.out((weights @ value).transpose(1, 2).flatten(2))


def conv_stack(width: int, kernel: int, blocks: int) -> Stack:
    return Stack([ConvBlock(width, kernel) for _ in range(blocks)], nn.LayerNorm(width))
