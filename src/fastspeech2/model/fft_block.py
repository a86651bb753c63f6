"""The paper's feed-forward Transformer block."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, Stack, masked

MAX_DROPOUT = 0.1


class FFTBlock(nn.Module):
    """Self-attention, then two convolutions; each is added to its input and normalised."""

    def __init__(self, width: int, kernel: int, heads: int, dropout: float):
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))
        self.expand = Conv(width, 4 * width, kernel)
        self.reduce = nn.Linear(4 * width, width)  # a convolution of kernel 1
        self.attention_norm, self.conv_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.dropout = nn.Dropout(min(dropout, MAX_DROPOUT))

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = (  # [batch, heads, time, width / heads]
            project(x).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        seen = None if mask is None else mask[:, None, None, :, 0] > 0
        h = functional.scaled_dot_product_attention(query, key, value, seen)
        x = self.attention_norm(x + self.dropout(self.out(h.transpose(1, 2).flatten(2))))
        h = self.reduce(self.expand(masked(x, mask)).relu())
        return self.conv_norm(x + self.dropout(h))


class FFTStack(Stack):
    """The position encoding, and the blocks."""

    rates: Tensor

    def __init__(self, config: Config, width: int, kernel: int, blocks: int):
        sizes = width, kernel, config.heads
        super().__init__([FFTBlock(*sizes, config.dropout) for _ in range(blocks)])
        self.register_buffer("rates", 1e-4 ** (torch.arange(0, width, 2) / width), persistent=False)

    def forward(self, x: Tensor, mask: Tensor | None, speaker: Tensor) -> Tensor:
        angles = torch.arange(x.shape[1], device=x.device)[:, None] * self.rates
        return super().forward(x + torch.cat([angles.sin(), angles.cos()], 1), mask, speaker)
