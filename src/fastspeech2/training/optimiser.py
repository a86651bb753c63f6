"""Muon (Jordan et al., 2024) for the blocks' weight matrices, and AdamW for the rest.

PyTorch's own Muon always multiplies in bfloat16, which many processors only emulate.
"""

from concurrent.futures import Executor
from typing import Any

import torch
from torch import Tensor, nn

MUON_RATE, ADAM_RATE = 4e-3, 4e-3
MOMENTUM, DECAY = 0.95, 0.03
WARM_UP = 60  # steps
COOL_DOWN = 0.7  # the share of the run over which the rate falls to nothing


def orthogonalise(x: Tensor) -> Tensor:
    """Brings a matrix's singular values near 1, by Newton-Schulz steps on its Gram matrix."""
    if x.shape[0] > x.shape[1]:
        return orthogonalise(x.T).T
    gram = x @ x.T
    size = gram.norm() + 1e-20
    gram = gram / size
    product = factor = _quintic(gram)
    for _ in range(3):
        gram = factor @ gram @ factor
        factor = _quintic(gram)
        product = factor @ product
    return product @ x / size.sqrt()


def _quintic(gram: Tensor) -> Tensor:
    factor = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
    factor.diagonal().add_(3.4445)
    return factor


class Optimiser:
    def __init__(self, model: nn.Module):
        named = dict(model.named_parameters())
        self.matrices = [p for name, p in named.items() if ".blocks." in name and p.ndim == 2]
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        others = [p for name, p in named.items() if ".blocks." not in name or p.ndim != 2]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True)

    def step(self, step: int, progress: float, pool: Executor) -> None:
        """progress: how much of the run has passed, from 0 to 1."""
        scale = min((step + 1) / WARM_UP, (1 - progress) / COOL_DOWN, 1)
        self.adam.param_groups[0]["lr"] = ADAM_RATE * scale
        self.adam.step()

        @torch.no_grad()
        def muon(matrix: Tensor, momentum: Tensor) -> None:
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            update = orthogonalise(matrix.grad.lerp(momentum, MOMENTUM))
            matrix.mul_(1 - MUON_RATE * scale * DECAY)
            # Scaled to the size that AdamW's updates have.
            matrix.sub_(update, alpha=MUON_RATE * scale * 0.2 * max(matrix.shape) ** 0.5)

        list(pool.map(muon, self.matrices, self.momenta))

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": self.momenta, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.momenta = state["momenta"]
        self.adam.load_state_dict(state["adam"])
