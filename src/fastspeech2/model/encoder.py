"""Symbols to a state for each."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.config import Config
from fastspeech2.model.fft_block import FFTStack
from fastspeech2.model.layers import speaker_row
from fastspeech2.model.light_blocks import LightStack


class Encoder(nn.Module):
    parts: Tensor

    def __init__(self, config: Config, symbols: list[str], speakers: int):
        super().__init__()
        width = config.encoder_width
        names = parts_of(symbols)
        parts = torch.tensor([[names.index(name) for name in _split(s)] for s in symbols])
        self.register_buffer("parts", parts, persistent=False)
        self.symbol = nn.Embedding(len(names), width)
        self.speaker = nn.Embedding(speakers, width)
        for embedding in (self.symbol, self.speaker):
            nn.init.normal_(embedding.weight, std=0.4)
        kernel, layers = config.encoder_kernel, config.encoder_layers
        if not config.is_light:
            self.position = None
            self.stack: nn.Module = FFTStack(config, width, kernel, len(layers))
        else:
            self.position = nn.Linear(3, width)
            self.stack = LightStack(
                config, speakers, width, kernel, layers, config.encoder_expansion
            )

    def forward(self, symbols: Tensor, speaker: Tensor, mask: Tensor | None) -> Tensor:
        """[batch, symbols] and [batch, speakers] to [batch, symbols, width]"""
        x = functional.embedding(symbols, self.symbol(self.parts).sum(1))
        if self.position:
            real = torch.ones(*symbols.shape, 1, device=x.device) if mask is None else mask
            done, total = real.cumsum(1), real.sum(1, keepdim=True)
            edges = (torch.cat([done, total - done], 2) / -10).exp()
            x = x + self.position(torch.cat([done / total, edges], 2))
        return self.stack(x + speaker_row(self.speaker, speaker), mask, speaker)


def parts_of(symbols: list[str]) -> list[str]:
    """What each row of the embedding stands for."""
    return sorted({name for symbol in symbols for name in _split(symbol)})


def _split(symbol: str) -> tuple[str, str]:
    """A vowel and its stress are embedded apart, so that rare pairs are learned too."""
    return (symbol[:-1], symbol[-1]) if symbol[-1].isdigit() else (symbol, "")
