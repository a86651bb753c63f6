"""Pitch and energy as vectors, to be added to the frames' states."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.audio.pitch import MAX_TRACKED_HZ, MIN_TRACKED_HZ
from fastspeech2.audio.spectra import NEPERS
from fastspeech2.model.config import Config
from fastspeech2.model.contours import ENERGY_UNIT, OCTAVE, Contours
from fastspeech2.model.layers import to_steps

BINS = 256
MAX_ENERGY_DB = -10.0  # dB: the top of the energy bins, for speech at `level.SPEECH_DB`


class Bins(nn.Module):
    """The paper's: F0 in log-spaced bins, the first for no voice, and energy in uniform ones."""

    def __init__(self, config: Config):
        super().__init__()
        self.pitch = None if config.pitch == "none" else _smooth_table(config.decoder_width)
        self.energy = None if config.energy == "none" else _smooth_table(config.decoder_width)

    def of(self, contours: Contours, centre: Tensor, mask: Tensor | None) -> Tensor:
        x = torch.zeros_like(contours.pitch)[..., None]
        if self.pitch:
            share = (contours.pitch / MIN_TRACKED_HZ).log() / math.log(
                MAX_TRACKED_HZ / MIN_TRACKED_HZ
            )
            x = x + self.pitch(_bin(share).clamp(min=1) * (contours.voicing >= 0.5).long())
        if self.energy:
            x = x + self.energy(_bin((NEPERS * (contours.energy - MAX_ENERGY_DB)).exp()))
        return x


class Cues(nn.Linear):
    """The light model's: a linear layer, so that any value has a meaning, seen or not."""

    given: Tensor

    def __init__(self, config: Config):
        super().__init__(4 * config.frames_per_step, config.decoder_width)
        self.stride = config.frames_per_step
        given = [config.pitch != "none"] * 2 + [config.energy != "none"] * 2
        self.register_buffer("given", torch.tensor(given).float(), persistent=False)

    def of(self, contours: Contours, centre: Tensor, mask: Tensor | None) -> Tensor:
        pitch = (OCTAVE * (contours.pitch / centre[:, None]).log2()).clamp(-OCTAVE, OCTAVE)
        # The decoder sees only how energy moves, and its level is applied afterwards. So asking for
        # another level changes the loudness by just that, and not the sound of the voice.
        real = None if mask is None else mask.mT
        energy = contours.energy[:, None] / ENERGY_UNIT
        rises = [energy - moving_mean(energy, real, size) for size in (3, 17)]
        voicing = contours.voicing[:, None] - 0.5
        cues = torch.cat([pitch[:, None], voicing, 4 * rises[0], rises[1]], 1).mT
        return self(to_steps(cues * self.given, mask, self.stride))


def moving_mean(x: Tensor, real: Tensor | None, size: int) -> Tensor:
    """Over those of `size` neighbouring frames that are real. All are [batch, 1, frames]."""
    if real is None:
        return functional.avg_pool1d(x, size, 1, size // 2, count_include_pad=False)
    return moving_mean(x * real, None, size) / moving_mean(real, None, size).clamp(min=1 / size)


def bin_pitches() -> Tensor:
    """[BINS]: the middle of each pitch bin, in Hz."""
    return MIN_TRACKED_HZ * (MAX_TRACKED_HZ / MIN_TRACKED_HZ) ** ((torch.arange(BINS) + 0.5) / BINS)


def _bin(share: Tensor) -> Tensor:
    return (share * BINS).clamp(0, BINS - 1).long()


def _smooth_table(width: int) -> nn.Embedding:
    """Neighbouring bins start alike, so a control that reaches a rare bin still gets speech."""
    table = nn.Embedding(BINS, width)
    turns = torch.linspace(0, 1, BINS)[:, None] * 4 * torch.randn(width) + torch.rand(width)
    table.weight.data = 0.5 * (2 * math.pi * turns).sin()
    return table
