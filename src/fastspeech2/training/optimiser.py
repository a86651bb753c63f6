"""The paper's Adam, or Muon (Jordan et al., 2024) for the blocks' matrices and Adam for the rest.

PyTorch's own Muon always multiplies in bfloat16, which many processors only emulate.
"""

import math
from concurrent.futures import Executor
from functools import partial
from itertools import chain, groupby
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
# Of the rate, by the start of a weight's name. These parts have no norms to absorb a large step,
# and the first sums thousands of inputs.
ADAM_RATE_SHARES = {"wavenet.upsample.frames": 0.02, "wavenet.": 0.2, "discriminator.": 0.2}
# The first cycle needs an exact guide, which the small batches of `wavenet_only` would shake.
EXCITATION_RATE_SHARES = ADAM_RATE_SHARES | {"wavenet.upsample.frames": 0.005}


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
        others: list[tuple[str, Tensor]] = []
        self.parts: dict[str, list[Tensor]] = {}
        is_muon = self.config.optimiser == "muon"
        for name, p in model.named_parameters():
            if not p.requires_grad:
                continue
            if is_muon and ".blocks." in name and p.ndim > 1 and p.shape[1] > 1:
                self.matrices.append(p)
            else:
                others.append((name, p))
            part = name.partition(".")[0]
            self.parts.setdefault(part if part in CLIPPED_SEPARATELY else "", []).append(p)
        # Matrices of one shape are updated together, since a GPU waits for each small operation.
        shapes = dict.fromkeys(matrix.shape for matrix in self.matrices)
        self._alike = [[x for x in self.matrices if x.shape == shape] for shape in shapes]
        self._stacked_momenta = [torch.zeros_like(torch.stack(x)) for x in self._alike]
        views = dict(zip(chain(*self._alike), chain(*self._stacked_momenta), strict=True))
        self.momenta = [views[matrix] for matrix in self.matrices]
        is_delicate = self.config.wavenet_only and self.config.learns_excitation
        shares = EXCITATION_RATE_SHARES if is_delicate else ADAM_RATE_SHARES
        groups = [  # in the model's order, by which a checkpoint holds their moments
            {"params": [p for _, p in group], "share": share}
            for share, group in groupby(others, lambda named: _rate_share(named[0], shares))
        ]
        self.adam = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), eps=1e-8 if is_muon else 1e-9, weight_decay=0.0, fused=True
        )

    def rate(self, step: int, progress: float, warm_up: int = WARM_UP_STEPS) -> float:
        """progress: how much of the run has passed, from 0 to 1."""
        if self.config.optimiser == "muon":
            scale = min((1 - progress) / COOL_DOWN_SHARE, 1)
        else:  # the Transformer's schedule, stretched to the length of the run
            peak = PEAK_PROGRESS
            scale = progress / peak if progress < peak else math.sqrt(peak / progress)
        return self.config.learning_rate * min((step + 1) / warm_up, scale)

    @torch.no_grad()
    def step(self, rate: float, pool: Executor) -> Tensor:
        """Whether the gradient was finite. If not, the weights were left alone.

        The answer stays on the device, so that nothing here waits for it.
        """
        norms = [clip_grad_norm_(part, MAX_GRADIENT_NORM) for part in self.parts.values()]
        is_finite = sum(norms[1:], norms[0]).isfinite()
        for group in self.adam.param_groups:
            group["lr"] = rate * group["share"]
        self.adam.found_inf = (~is_finite).float()  # type: ignore[attr-defined]  # as GradScaler does
        self.adam.step()
        muon = partial(self._muon, rate * is_finite, is_finite)
        list(pool.map(muon, self._alike, self._stacked_momenta))
        return is_finite

    @torch.no_grad()
    def _muon(
        self, rate: Tensor, is_finite: Tensor, matrices: list[Tensor], momentum: Tensor
    ) -> None:
        gradient = torch.stack([m.grad for m in matrices])  # type: ignore[misc]
        torch.where(is_finite, gradient, momentum, out=gradient)
        momentum.lerp_(gradient, 1 - MOMENTUM)
        rows = len(matrices[0])
        if not self.config.is_light and rows % FFT_GROUP_ROWS == 0:
            rows = FFT_GROUP_ROWS
        groups = gradient.lerp_(momentum, MOMENTUM).reshape(-1, rows, matrices[0][0].numel())
        size = 0.2 * max(groups.shape[1:]) ** 0.5  # makes the updates as large as Adam's
        update = orthogonalise(groups).reshape(gradient.shape).mul_(size * rate)
        torch._foreach_mul_(matrices, 1 - rate * WEIGHT_DECAY)
        torch._foreach_sub_(matrices, update.unbind())

    def state_dict(self) -> dict[str, Any]:
        return {"momenta": self.momenta, "adam": self.adam.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for momentum, saved in zip(self.momenta, state["momenta"], strict=True):
            momentum.copy_(saved)
        self.adam.load_state_dict(self.adam.state_dict() | {"state": state["adam"]["state"]})


def _rate_share(name: str, shares: dict[str, float]) -> float:
    return next((x for start, x in shares.items() if name.startswith(start)), 1.0)
