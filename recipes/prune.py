"""Start a model with fewer blocks or narrower MLPs from the parts that a larger one uses most."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.fastspeech import FastSpeech2, Inputs
from fastspeech2.model.light_blocks import ConvBlock, LightStack

RIDGE = 1e-3  # of the mean power of a hidden unit


@dataclass
class Usage:
    """How a model uses each of its blocks."""

    changes: dict[nn.Module, float] = field(default_factory=lambda: defaultdict(float))
    grams: dict[nn.Module, Tensor] = field(default_factory=dict)  # of each `reduce` layer's inputs

    def add_change(self, block: nn.Module, given: tuple[Tensor, ...], output: Tensor) -> None:
        self.changes[block] += 1 - functional.cosine_similarity(given[0], output, -1).mean().item()

    def add_gram(self, layer: nn.Module, given: tuple[Tensor]) -> None:
        rows = functional.pad(given[0].flatten(0, -2), (0, 1), value=1)  # the 1 meets the bias
        self.grams[layer] = self.grams.get(layer, 0) + (rows.T @ rows).double()


@torch.no_grad()
def prune(small: FastSpeech2, large: FastSpeech2, inputs: Iterable[Inputs]) -> None:
    """Fill each stack of `small` that is a smaller version of its namesake in `large`."""
    usage, sources = _usage(large, inputs), dict(large.named_modules())
    for name, stack in small.named_modules():
        if isinstance(stack, LightStack) and isinstance(source := sources.get(name), LightStack):
            choices = [
                places
                for places in combinations(range(len(source.blocks)), len(stack.blocks))
                if all(map(_fits, stack.blocks, (source.blocks[i] for i in places)))
            ]
            if choices:
                changes = [usage.changes[block] for block in source.blocks]
                _fill(stack, source, max(choices, key=lambda x: sum(changes[i] for i in x)), usage)


def _usage(model: FastSpeech2, inputs: Iterable[Inputs]) -> Usage:
    usage, hooks = Usage(), []
    for part in model.modules():
        if isinstance(part, LightStack):
            hooks += [block.register_forward_hook(usage.add_change) for block in part.blocks]
        if isinstance(part, ConvBlock):
            hooks.append(part.reduce.register_forward_pre_hook(usage.add_gram))
    for given in inputs:
        model(given)
    for hook in hooks:
        hook.remove()
    return usage


def _fits(block: nn.Module, source: nn.Module) -> bool:
    if isinstance(block, ConvBlock) and isinstance(source, ConvBlock):
        is_alike = block.conv.weight.shape == source.conv.weight.shape
        return is_alike and block.reduce.in_features <= source.reduce.in_features
    return type(block) is type(source) and block.norm.weight.shape == source.norm.weight.shape


def _fill(stack: LightStack, source: LightStack, places: tuple[int, ...], usage: Usage) -> None:
    for block, old in zip(stack.blocks, (source.blocks[i] for i in places), strict=True):
        state = old.state_dict()
        if isinstance(block, ConvBlock):
            weights = torch.cat([old.reduce.weight, old.reduce.bias[:, None]], 1).double()
            kept, weights = _select(weights, usage.grams[old.reduce], block.reduce.in_features)
            state |= {name: state[name][kept] for name in ("expand.weight", "expand.bias")}
            state |= {"reduce.weight": weights[:, kept], "reduce.bias": weights[:, -1]}
        block.load_state_dict(state)
    if stack.speaker and source.speaker:
        norms = source.speaker.weight.chunk(len(source.blocks) + 1, 1)
        stack.speaker.weight.copy_(torch.cat([norms[i] for i in (*places, -1)], 1))


def _select(weights: Tensor, gram: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Which units stay, and the weights with which they make up for the others.

    It drops the unit whose loss costs least, one at a time, as Optimal Brain Surgeon does.
    """
    inverse = torch.inverse(gram + RIDGE * gram.diagonal().mean() * torch.eye(len(gram)))
    kept = torch.ones(len(gram) - 1, dtype=torch.bool)
    while kept.sum() > count:
        costs = (weights.square().sum(0) / inverse.diagonal())[:-1]
        unit = costs.where(kept, torch.inf).argmin()
        shares = inverse[unit] / inverse[unit, unit]
        weights = weights - weights[:, unit, None] * shares
        inverse = inverse - inverse[:, unit, None] * shares
        kept[unit] = False
    return kept.nonzero()[:, 0], weights
