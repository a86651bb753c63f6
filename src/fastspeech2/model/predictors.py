"""The networks that predict duration, pitch and energy from the encoder's states."""

from torch import Tensor, nn

from fastspeech2.model.config import Config
from fastspeech2.model.layers import Conv, Stack, masked, step_mask, to_frames
from fastspeech2.model.length_regulator import CuedRegulator, Grid, LengthRegulator, pick
from fastspeech2.model.light_blocks import LightStack


class PredictorLayer(nn.Module):
    """The paper's predictors have two of these."""

    def __init__(self, config: Config):
        super().__init__()
        width = config.predictor_width
        self.conv = Conv(width, width, config.predictor_kernel)
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(config.dropout)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        return self.dropout(self.norm(self.conv(masked(x, mask)).relu().float()))


class SymbolPredictor(nn.Module):
    """[batch, symbols, outputs]"""

    def __init__(self, config: Config, speakers: int, outputs: int):
        super().__init__()
        width, is_light = config.predictor_width, config.is_light
        self.dropout = nn.Dropout(config.dropout * is_light)
        self.project = nn.Linear(config.encoder_width, width) if is_light else nn.Identity()
        self.stack = _stack(config, speakers, config.encoder_kernel, 2)
        self.head = nn.Linear(width, outputs)

    def forward(self, states: Tensor, mask: Tensor | None, speaker: Tensor) -> Tensor:
        return self.head(self.stack(self.project(self.dropout(states)), mask, speaker))


class PhonemePredictor(nn.Module):
    """[batch, frames, outputs], the same throughout each symbol, as in FastPitch."""

    def __init__(self, config: Config, speakers: int, outputs: int):
        super().__init__()
        self.predictor = SymbolPredictor(config, speakers, outputs)

    def forward(self, states: Tensor, grid: Grid, speaker: Tensor) -> Tensor:
        return pick(self.predictor(states, grid.symbol_mask, speaker), grid.owners)


class FramePredictor(nn.Module):
    """[batch, frames, outputs]"""

    def __init__(self, config: Config, speakers: int, outputs: int):
        super().__init__()
        width, is_light = config.predictor_width, config.is_light
        kernel, blocks = config.predictor_kernel, config.predictor_blocks
        self.dropout = nn.Dropout(config.dropout * is_light)
        self.regulator = regulator(config, width)
        self.stack = _stack(config, speakers, kernel, blocks)
        self.stride = config.frames_per_step
        self.head = nn.Linear(width, self.stride * outputs)

    def forward(self, states: Tensor, grid: Grid, speaker: Tensor) -> Tensor:
        x = self.regulator(self.dropout(states), grid)
        x = self.stack(x, step_mask(grid.frame_mask, self.stride), speaker)
        return to_frames(self.head(x), self.stride)


def regulator(config: Config, width: int) -> nn.Module:
    if config.is_light:
        return CuedRegulator(config.encoder_width, width, config.frames_per_step)
    return LengthRegulator()


def _stack(config: Config, speakers: int, kernel: int, blocks: int) -> nn.Module:
    if config.is_light:
        width, expansion = config.predictor_width, config.predictor_expansion
        return LightStack(config, speakers, width, kernel, "c" * blocks, expansion)
    return Stack([PredictorLayer(config) for _ in range(config.predictor_blocks)])
