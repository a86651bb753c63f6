"""From a state for each symbol to a state for each frame."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.layers import masked, to_steps


class Grid(NamedTuple):
    """Where a batch's frames lie among its symbols."""

    durations: Tensor  # [batch, symbols]
    frames: Tensor  # [batch, frames]: which frames of each utterance are wanted
    owners: Tensor  # [batch, frames]: the place of each frame's symbol
    symbol_mask: Tensor | None = None
    frame_mask: Tensor | None = None


def owners_of(durations: Tensor, frames: Tensor) -> Tensor:
    return (frames[..., None] >= durations.cumsum(1)[:, None, :-1]).sum(2)


def pick(x: Tensor, places: Tensor) -> Tensor:
    """[batch, time, width] at [batch, places], as [batch, places, width]."""
    if len(x) == 1:  # as in speaking. ONNX Runtime copies whole rows much faster.
        return functional.embedding(places, x.squeeze(0))
    return x.gather(1, places[..., None].expand(-1, -1, x.shape[2]))


class LengthRegulator(nn.Module):
    """Repeats each symbol's state, as in the paper."""

    def forward(self, states: Tensor, grid: Grid) -> Tensor:
        return pick(states, grid.owners)


class CuedRegulator(nn.Module):
    """Also tells each frame where in its symbol it lies, which light blocks cannot find out.

    It gives one state for each `stride` frames: the mean of theirs, with the cues of them all.
    """

    def __init__(self, width_in: int, width: int, stride: int):
        super().__init__()
        self.stride = stride
        self.project = nn.Linear(width_in, width)
        self.position = nn.Linear(5 * stride, width)

    def forward(self, states: Tensor, grid: Grid) -> Tensor:
        """[batch, symbols, width_in] to [batch, frames / stride, width]"""
        stride, mask = self.stride, grid.frame_mask
        durations = grid.durations.float()[..., None]
        length = pick(durations, grid.owners).clamp(min=1)
        left = (pick(durations.cumsum(1), grid.owners) - (grid.frames[..., None] + 0.5)).relu()
        done = (length - left).relu()
        share = 2 * done / length - 1
        edges = (-0.5 * torch.cat([done, left], 2)).exp()
        cues = torch.cat([share, share * share, edges, length.clamp(max=60).log() - 2], 2)
        x, states = self.position(to_steps(2 * cues, mask, stride)), self.project(states) / stride
        for i in range(stride):
            real = None if mask is None else mask[:, i::stride]
            x = x + masked(pick(states, grid.owners[:, i::stride]), real)
        return x
