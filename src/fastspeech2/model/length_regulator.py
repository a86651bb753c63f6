"""From a state for each symbol to a state for each frame."""

import torch
from torch import Tensor, nn


class LengthRegulator(nn.Module):
    """Repeats each symbol's state, and tells each frame where in its symbol it lies."""

    def __init__(self, width_in: int, width: int):
        super().__init__()
        self.project = nn.Linear(width_in, width)
        self.position = nn.Linear(5, width)

    def forward(self, states: Tensor, durations: Tensor, frames: Tensor) -> Tensor:
        """states: [batch, symbols, width_in]; durations: [batch, symbols].

        frames: [batch, frames], which frames of each utterance are wanted.
        Returns [batch, frames, width].
        """
        ends = durations.cumsum(1)
        owner = (frames[..., None] >= ends[:, None, :-1]).sum(2)  # [batch, frames]
        length = durations.gather(1, owner).float().clamp(min=1)
        left = (ends.gather(1, owner) - frames - 0.5).clamp(min=0)
        done = (length - left).clamp(min=0)
        share = 2 * done / length - 1
        cues = [
            share,
            share * share,
            (-done / 2).exp(),
            (-left / 2).exp(),
            length.clamp(max=60).log() - 2,
        ]
        x = self.project(states)
        x = x.gather(1, owner[..., None].expand(-1, -1, x.shape[2]))
        return x + self.position(2 * torch.stack(cues, 2))
