"""The paper's Adam, or Muon (Jordan et al., 2024) for the blocks' matrices and Adam for the rest.

PyTorch's own Muon always multiplies in bfloat16, which many processors only emulate.
"""

import math
from concurrent.futures import Executor
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils import clip_grad_norm_

from fastspeech2.model.fastspeech import FastSpeech2

MOMENTUM, WEIGHT_DECAY = 0.95, 0.03
# An FFT block's matrix is orthogonalised so many rows at a time. Whole, it would take a CPU longer
# than the gradients do.
FFT_GROUP_ROWS = 128
WARM_UP_STEPS = 60
COOL_DOWN_SHARE = 0.7  # of the run, over which the rate falls to nothing
PEAK_PROGRESS = 4000 / 160_000  # the share of the run after which the paper's rate is highest
MAX_GRADIENT_NORM = 2.0
CLIPPED_SEPARATELY = ("vocoder", "wavenet", "discriminator")  # their gradients' scales differ


def orthogonalise(x: Tensor) -> Tensor:
    """Brings each matrix's singular values near 1, by Newton-Schulz steps on its Gram matrix.

    x: [matrices, rows, columns]
    """
    if x.shape[1] > x.shape[2]:
        return orthogonalise(x.mT).mT
    gram = x @ x.mT
    size = gram.norm(dim=(1, 2), keepdim=True) + 1e-20
    gram = gram / size
    product = factor = _quintic(gram)
    for _ in range(3):
        gram = factor @ gram @ factor
        factor = _quintic(gram)
        product = factor @ product
    return product / size.sqrt() @ x


def _quintic(gram: Tensor) -> Tensor:
    factor = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
    factor.diagonal(0, 1, 2).add_(3.4445)
    return factor


class Optimiser:
    def __init__(self, model: FastSpeech2):
        self.config = model.config
        self.matrices: list[Tensor] = []
        others: list[Tensor] = []
        self.parts: dict[str, list[Tensor]] = {}
        is_muon = self.config.optimiser == "muon"
        for name, p in model.named_parameters():
            is_matrix = ".blocks." in name and p.ndim > 1 and p.shape[1] > 1
            (self.matrices if is_muon and is_matrix else others).append(p)
            part = name.partition(".")[0]
            self.parts.setdefault(part if part in CLIPPED_SEPARATELY else "", []).append(p)
        self.momenta = [torch.zeros_like(matrix) for matrix in self.matrices]
        self.adam = torch.optim.AdamW(
            others, betas=(0.9, 0.98), eps=1e-8 if is_muon else 1e-9, weight_decay=0.0, fused=True
        )

    def rate(self, step: int, progress: float, warm_up: int = WARM_UP_STEPS) -> float:
        """progress: how much of the run has passed, from 0 to 1."""
        if self.config.optimiser == "muon":
            scale = min((1 - progress) / COOL_DOWN_SHARE, 1)
        else:  # the Transformer's schedule, stretched to the length of the run
            peak = PEAK_PROGRESS
            scale = progress / peak if progress < peak else math.sqrt(peak / progress)
        return self.config.learning_rate * min((step + 1) / warm_up, scale)

    def step(self, rate: float, pool: Executor) -> bool:
        """False if the gradient was not finite, and the weights were left alone."""
        norms = [clip_grad_norm_(part, MAX_GRADIENT_NORM).item() for part in self.parts.values()]
        if not math.isfinite(sum(norms)):
            return False
        self.adam.param_groups[0]["lr"] = rate
        self.adam.step()

        @torch.no_grad()
        def muon(matrix: Tensor, momentum: Tensor) -> None:
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 1 - MOMENTUM)
            rows = len(matrix)
            if not self.config.is_light and rows % FFT_GROUP_ROWS == 0:
                rows = FFT_GROUP_ROWS
            groups = matrix.grad.lerp_(momentum, MOMENTUM).reshape(-1, rows, matrix[0].numel())
            update = orthogonalise(groups)
            matrix.mul_(1 - rate * WEIGHT_DECAY)
            # Scaled to the size that Adam's updates have.
            matrix.sub_(
                update.reshape(matrix.shape), alpha=rate * 0.2 * max(update.shape[1:]) ** 0.5
            )

        list(pool.map(muon, self.matrices, self.momenta))
        return True

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": self.momenta, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for momentum, saved in zip(self.momenta, state["momenta"], strict=True):
            momentum.copy_(saved)
        self.adam.load_state_dict(state["adam"])
