"""Starts FastSpeech 2s's waveform decoder as a voice's Parallel WaveGAN. Not in the paper.

Their layers are alike, but one is guided by mels and the other by the variance adaptor's states.
So the upsampler starts as the best linear guess of the vocoder's guide from those states.
"""

from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch.nn import Identity, functional

from fastspeech2.audio.spectra import HOP
from fastspeech2.model.config import Config, stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.upsamplers import StateUpsampler
from fastspeech2.model.wavenet import WaveNet
from fastspeech2.training.batches import Batches
from fastspeech2.voices.file import VoiceFile

FITTED_BATCHES, SLICES_PER_BATCH = 32, 4
RIDGE = 0.1  # times the mean variance of the states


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
    states, guides = _examples(model, vocoder, batches)

    centred = states - states.mean(0)
    covariance = centred.T @ centred
    covariance += RIDGE * covariance.diagonal().mean() * torch.eye(len(covariance))
    matrix = torch.linalg.solve(covariance, centred.T @ guides)
    bias = guides.mean(0) - states.mean(0) @ matrix
    # Its guide has fewer channels than a mel, so it keeps the strongest directions.
    basis = torch.linalg.svd(states @ matrix + bias, full_matrices=False).Vh.T
    basis = functional.pad(basis, (0, upsampler.frames.out_channels - basis.shape[1]))
    weight = (matrix @ basis).T.reshape(upsampler.frames.weight.shape)
    upsampler.frames.load_state_dict({"weight": weight, "bias": bias @ basis})
    for own, old in zip(model.wavenet.blocks, vocoder.blocks, strict=True):
        own.get_parameter("guide.weight").copy_(old.get_parameter("guide.weight") @ basis)


def _examples(model: FastSpeech2, vocoder: WaveNet, batches: Batches) -> tuple[Tensor, Tensor]:
    """For many frames, the states that the kernel spans and the vocoder's guide: [frames, n]."""
    states, guides, kernel = [], [], model.config.upsampler_kernel
    for plan in islice(batches.plans(SLICES_PER_BATCH, np.random.default_rng(0)), FITTED_BATCHES):
        given = batches[plan].inputs
        mask = given.frame_mask
        x = functional.pad(model.eval().frame_states(given) * mask, (0, 0, *[kernel // 2] * 2))
        states.append(x.unfold(1, kernel, 1).flatten(2)[mask[..., 0] > 0])
        guide = vocoder.upsample(vocoder.upsample.in_context(given.mel, mask)).through(Identity())
        guides.append(guide[:, HOP // 2 :: HOP][mask[..., 0] > 0])
    return torch.cat(states), torch.cat(guides)
