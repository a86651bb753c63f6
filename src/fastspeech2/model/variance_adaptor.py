"""What the text leaves open: predicting duration, pitch and energy, and adding them back."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.blocks import conv_stack
from fastspeech2.model.config import Config
from fastspeech2.model.length_regulator import LengthRegulator

OCTAVE = 3.0  # in the network's units
ENERGY_MIDDLE, ENERGY_UNIT = -30.0, 12.0  # dB


class Contours(NamedTuple):
    """[batch, frames] each."""

    pitch: Tensor  # Hz, drawn across unvoiced frames too
    voicing: Tensor  # 0 to 1
    energy: Tensor  # dB


class DurationPredictor(nn.Module):
    def __init__(self, config: Config):
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self.project = nn.Linear(config.encoder_width, config.predictor_width)
        self.stack = conv_stack(config.predictor_width, config.encoder_kernel, 2)
        self.head = nn.Linear(config.predictor_width, 1)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        """[batch, symbols]: log(1 + frames)"""
        return self.head(self.stack(self.project(self.dropout(states)), mask))[..., 0] + 1.5


class ContourPredictor(nn.Module):
    """The paper's pitch and energy predictors, as one network."""

    def __init__(self, config: Config):
        super().__init__()
        width = config.predictor_width
        self.dropout = nn.Dropout(config.dropout)
        self.regulator = LengthRegulator(config.encoder_width, width)
        self.stack = conv_stack(width, config.predictor_kernel, config.predictor_blocks)
        self.head = nn.Linear(width, 3)

    def forward(
        self, states: Tensor, durations: Tensor, frames: Tensor, centre: Tensor, mask: Tensor | None
    ) -> Contours:
        """centre: [batch], the speaker's median pitch."""
        x = self.regulator(self.dropout(states), durations, frames)
        pitch, voicing, energy = self.head(self.stack(x, mask)).unbind(2)
        return Contours(
            centre[:, None] * 2 ** (pitch / OCTAVE),
            (2 * voicing).sigmoid(),
            ENERGY_MIDDLE + ENERGY_UNIT * energy,
        )


class VarianceAdaptor(nn.Module):
    def __init__(self, config: Config):
        super().__init__()
        self.duration_predictor = DurationPredictor(config)
        self.contour_predictor = ContourPredictor(config)
        self.regulator = LengthRegulator(config.encoder_width, config.decoder_width)
        self.embed = nn.Linear(4, config.decoder_width)

    def forward(
        self,
        states: Tensor,
        durations: Tensor,
        frames: Tensor,
        contours: Contours,
        centre: Tensor,
        mask: Tensor | None,
    ) -> Tensor:
        """[batch, frames, decoder width]"""
        pitch = (OCTAVE * (contours.pitch / centre[:, None]).log2()).clamp(-OCTAVE, OCTAVE)
        # The decoder sees only how energy moves, and the generator applies its level. So asking for
        # another level changes the loudness by just that, and not the sound of the voice.
        real = torch.ones_like(pitch) if mask is None else mask[..., 0]
        rises = [_above_neighbours(contours.energy / ENERGY_UNIT, real, n) for n in (3, 17)]
        cues = torch.stack([pitch, contours.voicing - 0.5, 4 * rises[0], rises[1]], 2)
        return self.regulator(states, durations, frames) + self.embed(cues)


def _above_neighbours(x: Tensor, real: Tensor, size: int) -> Tensor:
    pooled = functional.avg_pool1d(torch.stack([x * real, real], 1), size, 1, size // 2)
    return x - pooled[:, 0] / pooled[:, 1].clamp(min=1 / size)
