"""Light stand-ins for the paper's FFT block. Each maps [batch, 1, time, width] to the same.

That is the shape that a convolution takes, so an exported graph need not reshape in every block.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, Mixed, exactly, masked

Affine = tuple[Tensor, Tensor]  # a norm's scale and shift: [width] each, or [batch, 1, 1, width]


def normalise(x: Tensor, affine: Affine) -> Tensor:
    scale, shift = affine
    if scale.ndim == 1:
        return functional.layer_norm(x, scale.shape, scale, shift)
    return shift.addcmul(scale, functional.layer_norm(x, x.shape[-1:]))


class ConvBlock(nn.Module):
    """ConvNeXt: a depthwise convolution over time, then an MLP over channels."""

    def __init__(self, width: int, kernel: int, activation: str, expansion: float):
        super().__init__()
        self.activation = nn.ReLU() if activation == "relu" else nn.GELU()
        self.conv = Conv(width, width, kernel, groups=width)
        self.norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, round(expansion * width))
        self.reduce = nn.Linear(self.expand.out_features, width)

    def forward(self, x: Tensor, mask: Tensor | None, affine: Affine) -> Tensor:
        with exactly(x):  # in bfloat16, oneDNN hangs on depthwise kernels at some short lengths
            h = self.conv(masked(x, mask).float())
        return x + self.reduce(self.activation(self.expand(normalise(h, affine))))


class Attention(nn.Module):
    """Self-attention, with a penalty on distance that differs by head."""

    def __init__(self, width: int, heads: int):
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, x: Tensor, mask: Tensor | None, affine: Affine) -> Tensor:
        batch, _, time, width = x.shape
        h = self._project(normalise(x, affine))
        h = h.reshape(batch, -1, 3 * self.heads, width // self.heads).transpose(1, 2)
        query, key, value = torch.split(h, self.heads, 1)  # [batch, heads, time, width / heads]
        steps = torch.arange(time, dtype=torch.float32, device=x.device)
        slopes = 4.0 ** -torch.arange(1.0, self.heads + 1, device=x.device)
        bias = -slopes[:, None, None] * (steps[:, None] - steps).abs()
        if mask is not None:
            bias = bias - 1e9 * (1 - mask.mT)
        weights = (query @ key.mT * query.shape[3] ** -0.5 + bias).softmax(3)
        return x + self.out((weights @ value).transpose(1, 2).reshape(batch, 1, -1, width))

    def _project(self, x: Tensor) -> Tensor:
        """Queries, keys and values, side by side. An exported graph has one product for all."""
        layers = self.query, self.key, self.value
        if not torch.compiler.is_exporting():  # hooks see only a layer that is called
            return torch.cat([layer(x) for layer in layers], -1)
        weight, shift = torch.cat([y.weight for y in layers]), torch.cat([y.bias for y in layers])
        return functional.linear(x, weight, shift)


class LightStack(Mixed):
    """Light blocks in a row. layers: c for each convolution block, and a for each attention.

    With `speaker_norms`, each speaker has their own scale and shift in every layer norm, as in
    AdaSpeech (Chen et al., 2021). That costs next to no time in speaking.
    """

    def __init__(
        self, config: Config, speakers: int, width: int, kernel: int, layers: str, expansion: float
    ):
        super().__init__()
        blocks = [
            ConvBlock(width, kernel, config.activation, expansion)
            if kind == "c"
            else Attention(width, config.heads)
            for kind in layers
        ]
        self.blocks, self.norm, self.speaker = nn.ModuleList(blocks), nn.LayerNorm(width), None
        self._norms = [*(block.norm for block in blocks), self.norm]
        if config.speaker_norms and speakers:
            self.speaker = nn.Embedding(speakers, 2 * len(self._norms) * width)
            nn.init.zeros_(self.speaker.weight)

    def forward(self, x: Tensor, mask: Tensor | None, speaker: Tensor | None) -> Tensor:
        """[batch, time, width] to the same."""
        *affines, last = self._affines(speaker)
        x, mask = x[:, None], None if mask is None else mask[:, None]
        with self.precision(x):
            for block, affine in zip(self.blocks, affines, strict=True):
                x = block(x, mask, affine)
        return normalise(x.float(), last).squeeze(1)

    def _affines(self, speaker: Tensor | None) -> list[Affine]:
        parts: list[Tensor] = [part for norm in self._norms for part in (norm.weight, norm.bias)]
        if self.speaker and speaker is not None:
            # The sum comes before the mix, so that an exported graph makes it only once.
            rows = speaker @ (self.speaker.weight + torch.cat(parts))
            rows = rows.flatten() if len(rows) == 1 else rows[:, None, None]
            parts = [*torch.split(rows, len(parts[0]), -1)]
        return [*zip(parts[::2], parts[1::2], strict=True)]
