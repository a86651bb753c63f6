"""A HiFi-GAN checkpoint to an ONNX model for `--vocoder`."""

import math
from pathlib import Path
from typing import Any

import torch
from pydantic import TypeAdapter, ValidationError
from torch import Tensor

from fastspeech2.audio.spectra import HOP, MELS, PAPER_RATE
from fastspeech2.errors import InputError
from fastspeech2.fileio.text import read_unicode
from fastspeech2.model.hifigan import HifiGan, HifiGanSizes
from fastspeech2.training.export import onnx_of, without_notes

PAPER_MEL = {
    "sampling_rate": PAPER_RATE,
    "num_mels": MELS,
    "n_fft": 1024,
    "win_size": 1024,
    "hop_size": HOP,
    "fmin": 0,
    "fmax": 8000,
}
MAX_CONFIG_BYTES = 10**5
# The endings of a normalised weight's length and direction, in old and in new releases of PyTorch.
WEIGHT_NORMS = [
    ("weight_g", "weight_v"),
    ("parametrizations.weight.original0", "parametrizations.weight.original1"),
]


def convert(checkpoint: Path, config: Path) -> bytes:
    mel, frames = torch.zeros(1, MELS, 32), {2: torch.export.Dim("frames")}
    proto = onnx_of(load(checkpoint, config), {"mel": mel}, (frames,))
    return without_notes(proto).SerializeToString()


def load(checkpoint: Path, config: Path) -> HifiGan:
    weights, sizes = _weights(checkpoint), _sizes(config)
    try:
        with torch.device("meta"):  # so that a wrong size takes no memory
            model = HifiGan(sizes)
        model.load_state_dict(weights, assign=True)
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{checkpoint} is not the generator that {config} describes") from error
    return model.eval()


def _sizes(path: Path) -> HifiGanSizes:
    if not path.is_file():
        raise InputError(f"there is no {path}: give the checkpoint's config with --config")
    try:
        keys = TypeAdapter(dict[str, Any]).validate_json(read_unicode(path, MAX_CONFIG_BYTES))
        sizes = TypeAdapter(HifiGanSizes).validate_python(keys)
    except ValidationError as error:
        first = error.errors()[0]
        cause = ": ".join([*map(str, first["loc"][:1]), first["msg"].lower()])
        raise InputError(f"{path} is not a HiFi-GAN config: {cause}") from error
    for key, wanted in PAPER_MEL.items():
        if keys.get(key) != wanted:
            found = f"{key} = {keys[key]}" if key in keys else f"no {key}"
            raise InputError(f"{path} has {found}, and the paper's mel needs {wanted}")
    if math.prod(sizes.upsample_rates) != HOP:
        raise InputError(f"the upsample_rates of {path} must multiply to {HOP}")
    return sizes


def _weights(path: Path) -> dict[str, Tensor]:
    """With their normalisation folded in. The file is read as weights only, so it runs no code."""
    with path.open("rb") as file:
        try:
            state = torch.load(file, "cpu", weights_only=True)
            weights = {
                name.removeprefix("module."): weight.float()
                for name, weight in state.get("generator", state).items()
            }
            _fold(weights)
        except Exception as error:  # PyTorch raises many kinds, by what the file holds
            raise InputError(f"{path} is damaged, or holds no generator's weights") from error
    if not all(weight.isfinite().all() for weight in weights.values()):
        raise InputError(f"{path} is damaged: it has weights that are not finite")
    return weights


def _fold(weights: dict[str, Tensor]) -> None:
    for length, direction in WEIGHT_NORMS:
        for layer in [name.removesuffix(length) for name in weights if name.endswith(length)]:
            g, v = weights.pop(layer + length), weights.pop(layer + direction)
            weights[layer + "weight"] = g * v / v.norm(dim=(1, 2), keepdim=True)
