"""The forward and backward passes of one step."""

from collections.abc import Iterator
from concurrent.futures import Executor
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

from fastspeech2.training.batches import Batch

MAX_GRAPHS = 256  # each takes some megabytes; batches of further shapes run without one

Losses = dict[str, Tensor]


class Gradients:
    def __init__(self, objective: nn.Module, pool: Executor):
        self._objective, self._pool = objective, pool

    def __call__(self, batches: list[Batch], is_adversarial: bool) -> Iterator[Losses]:
        """Starts each batch's passes. The iterator waits for each, and gives its losses."""
        self._objective.zero_grad()
        return self._pool.map(lambda x: self._backward(x, is_adversarial, len(batches)), batches)

    def _backward(self, batch: Batch, is_adversarial: bool, batches: int = 1) -> Losses:
        losses = self._objective(batch, is_adversarial)
        (losses["total"] / batches).backward()
        return {name: loss.detach() for name, loss in losses.items()}


class Recorded(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]  # which it reads
    losses: Losses  # which it writes


class GraphedGradients(Gradients):
    """Records the passes as a CUDA graph for each shape of batch, and then replays that.

    A step has thousands of small kernels, which a GPU runs faster than Python launches them.
    """

    def __init__(self, objective: nn.Module, pool: Executor):
        super().__init__(objective, pool)
        self._graphs: dict[tuple[object, ...], Recorded] = {}
        self._seen: set[tuple[object, ...]] = set()
        self._memory = torch.cuda.graph_pool_handle()  # shared, since one runs at a time

    def __call__(self, batches: list[Batch], is_adversarial: bool) -> Iterator[Losses]:
        (batch,) = batches
        inputs = tree_leaves(batch)
        kind = is_adversarial, *(x.shape for x in inputs)
        if kind not in self._graphs:
            # The first time, libraries choose and load their kernels, which cannot be recorded.
            if kind not in self._seen or len(self._graphs) == MAX_GRAPHS:
                self._seen.add(kind)
                return iter([self._in_place(batch, is_adversarial)])
            graph = torch.cuda.CUDAGraph()
            # The loader's thread goes on pinning memory meanwhile.
            with torch.cuda.graph(graph, self._memory, capture_error_mode="thread_local"):
                self._graphs[kind] = Recorded(graph, inputs, self._in_place(batch, is_adversarial))
        recorded = self._graphs[kind]
        for old, new in zip(recorded.inputs, inputs, strict=True):
            old.copy_(new)
        recorded.graph.replay()
        return iter([recorded.losses])

    def _in_place(self, batch: Batch, is_adversarial: bool) -> Losses:
        """The gradients keep their addresses, to which every graph writes."""
        self._objective.zero_grad(set_to_none=False)
        return self._backward(batch, is_adversarial)
