"""Starts FastSpeech 2s's waveform decoder as a voice's Parallel WaveGAN. Not in the paper.

Their layers are alike, but one is guided by mels and the other by the variance adaptor's states.
So the upsampler starts as the best linear guess of the vocoder's guide from those states.
"""

from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.config import Config, stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.upsamplers import StateUpsampler
from fastspeech2.model.wavenet import WaveNet
from fastspeech2.training.batches import Batches
from fastspeech2.voices.file import VoiceFile

FITTED_BATCHES, SLICES_PER_BATCH = 128, 4
RIDGE = 0.01  # times the states' mean square


def has_matching_vocoder(voice: VoiceFile, config: Config) -> bool:
    old = voice.architecture
    sizes = {(one.wavenet_width, one.wavenet_layers) for one in (old, config)}
    are_wavenets = old.has_wavenet and config.has_wavenet and len(sizes) == 1
    return (
        are_wavenets and old.outputs_mel and not config.outputs_mel and config.upsampler_kernel > 0
    )


@torch.no_grad()
def start_from_vocoder(model: FastSpeech2, voice: VoiceFile, batches: Batches) -> None:
    """The model has already taken every weight of the voice that fits it."""
    vocoder = WaveNet(stored(voice.config))
    weights = {name: voice.weights[f"wavenet.{name}"] for name in vocoder.state_dict()}
    vocoder.load_state_dict({name: torch.tensor(x) for name, x in weights.items()})
    upsampler = model.wavenet.upsample
    assert isinstance(upsampler, StateUpsampler)
    gram, cross = _products(model, vocoder, batches)
    ridge = RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
    guess = torch.linalg.solve(gram + ridge, cross)  # [inputs and the bias, MELS]

    # Its guide has fewer channels than a mel, so it keeps those that move the layers most.
    layers = torch.cat([one.get_parameter("guide.weight") for one in vocoder.blocks]).double()
    effects = layers @ (guess.T @ gram @ guess) @ layers.T
    basis = torch.linalg.eigh(effects).eigenvectors[:, -upsampler.frames.out_channels :]
    size = layers.norm(dim=0).mean()  # the layers' weights stay as large as they were
    matrix = guess @ layers.T @ basis / size
    weight = matrix[:-1].T.reshape(upsampler.frames.weight.shape)
    upsampler.frames.load_state_dict({"weight": weight, "bias": matrix[-1]})
    for block, rows in zip(model.wavenet.blocks, basis.chunk(len(vocoder.blocks)), strict=True):
        block.get_parameter("guide.weight").copy_(size * rows)


def _products(model: FastSpeech2, vocoder: WaveNet, batches: Batches) -> tuple[Tensor, Tensor]:
    """Summed over many frames: the kernel's inputs times themselves, and times the guide."""
    kernel = model.config.upsampler_kernel
    inputs = kernel * model.config.decoder_width + 1
    sums = torch.zeros(inputs, inputs + MELS, dtype=torch.double)
    for plan in islice(batches.plans(SLICES_PER_BATCH, np.random.default_rng(0)), FITTED_BATCHES):
        given = batches[plan].inputs
        mask, is_real = given.frame_mask, given.frame_mask[..., 0] > 0
        x = functional.pad(model.eval().frame_states(given) * mask, (0, 0, *[kernel // 2] * 2))
        x = functional.pad(x.unfold(1, kernel, 1).flatten(2)[is_real], (0, 1), value=1)
        guide = vocoder.upsample(vocoder.upsample.in_context(given.mel, mask))
        assert guide.taps is not None
        middles = guide.taps[HOP // 2] @ guide.values[is_real]
        sums += x.T @ torch.cat([x, middles], 1)
    return sums[:, :inputs], sums[:, inputs:]
