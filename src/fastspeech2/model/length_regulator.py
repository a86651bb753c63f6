"""From a state for each symbol to a state for each frame."""

from typing import NamedTuple

import torch
from torch import Tensor, nn


class Grid(NamedTuple):
    """Where a batch's frames lie among its symbols."""

    durations: Tensor  # [batch, symbols]
    frames: Tensor  # [batch, frames]: which frames of each utterance are wanted
    symbol_mask: Tensor | None = None
    frame_mask: Tensor | None = None

    def owners(self) -> Tensor:
        """[batch, frames]: the place of each frame's symbol."""
        return (self.frames[..., None] >= self.durations.cumsum(1)[:, None, :-1]).sum(2)


def pick(x: Tensor, places: Tensor) -> Tensor:
    """[batch, time, width] at [batch, places], as [batch, places, width]."""
    return x.gather(1, places[..., None].expand(-1, -1, x.shape[2]))


class LengthRegulator(nn.Module):
    """Repeats each symbol's state, as in the paper."""

    def forward(self, states: Tensor, grid: Grid) -> Tensor:
        return pick(states, grid.owners())


class CuedRegulator(nn.Module):
    """Also tells each frame where in its symbol it lies, which light blocks cannot find out."""

    def __init__(self, width_in: int, width: int):
        super().__init__()
        self.project = nn.Linear(width_in, width)
        self.position = nn.Linear(5, width)

    def forward(self, states: Tensor, grid: Grid) -> Tensor:
        """[batch, symbols, width_in] to [batch, frames, width]"""
        durations, owner = grid.durations, grid.owners()
        length = durations.gather(1, owner).float().clamp(min=1)
        left = (durations.cumsum(1).gather(1, owner) - grid.frames - 0.5).clamp(min=0)
        done = (length - left).clamp(min=0)
        share = 2 * done / length - 1
        cues = [
            share,
            share * share,
            (-done / 2).exp(),
            (-left / 2).exp(),
            length.clamp(max=60).log() - 2,
        ]
        return pick(self.project(states), owner) + self.position(2 * torch.stack(cues, 2))
