"""The model's sizes, and the presets that name them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    encoder_width: int = 160
    encoder_layers: str = "ccacac"  # c: convolution block, a: attention
    encoder_kernel: int = 5
    heads: int = 4
    predictor_width: int = 96
    predictor_blocks: int = 3
    predictor_kernel: int = 15
    decoder_width: int = 192
    decoder_blocks: int = 5
    decoder_kernel: int = 7
    dropout: float = 0.15  # before the predictors, which overfit first


PRESETS = {"fast": Config()}
