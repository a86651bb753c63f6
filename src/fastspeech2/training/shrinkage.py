"""Undoes what linear layers have learned about inputs that their corpus hardly gave them.

A layer's change is kept along the directions in which its inputs varied most, as ridge regression
would keep it. Those hold what a speaker does everywhere. The others only tell the corpus's few
sentences apart, and on a new sentence their change is noise.
"""

from collections.abc import Callable
from contextlib import ExitStack

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastspeech2.model.fastspeech import FastSpeech2, Inputs

MIN_SHRUNK_INPUTS = 20  # a layer with fewer reads only cues, and any corpus covers those


@torch.no_grad()
def shrink(
    model: FastSpeech2,
    start: dict[str, Tensor],
    inputs: list[Inputs],
    ridge: Callable[[str], float],
) -> None:
    """ridge: by a layer's name, the variance at which a direction keeps half of its change.

    Its unit is the mean variance of the layer's inputs. The output for the mean input is kept.
    """
    layers = {
        layer: name
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and layer.in_features >= MIN_SHRUNK_INPUTS
    }
    for layer, sums in _input_products(model, [*layers], inputs).items():
        name, moments = layers[layer], sums / sums[-1, -1]
        mean = moments[-1, :-1]
        variances, directions = torch.linalg.eigh(moments[:-1, :-1] - mean.outer(mean))
        half = ridge(name) * variances.mean() + 1e-12
        change = layer.weight - start[name + ".weight"].to(layer.weight)
        undone = change.double() @ (directions * half / (variances + half)) @ directions.T
        layer.weight.sub_(undone)
        layer.bias.add_(undone @ mean)


def _input_products(
    model: FastSpeech2, layers: list[nn.Linear], inputs: list[Inputs]
) -> dict[nn.Linear, Tensor]:
    """For each layer that runs, the summed products of its inputs and a final 1."""
    sums: dict[nn.Linear, Tensor] = {}

    def add(layer: nn.Linear, given: tuple[Tensor, ...]) -> None:
        rows = functional.pad(given[0].flatten(0, -2), (0, 1), value=1)
        sums[layer] = sums.get(layer, 0) + (rows.T @ rows).double()

    with ExitStack() as hooks:
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(add))
        for x in inputs:
            model(x)
    return sums
