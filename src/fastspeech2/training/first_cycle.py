"""Grows a trained WaveNet by a cycle of layers, which goes first and makes the `excitation`."""

from dataclasses import replace

import numpy as np
import torch
from torch import nn
from tqdm import trange

from fastspeech2.model.config import Config, stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.wavenet import CYCLE
from fastspeech2.training.batches import Batches
from fastspeech2.training.device import Hardware, InlineExecutor
from fastspeech2.training.optimiser import Optimiser
from fastspeech2.voices.file import VoiceFile

STEPS, SLICES, FRAMES, RATE = 2500, 2, 32, 1.2e-2


def grows(voice: VoiceFile, config: Config) -> bool:
    """Whether the model is to be the voice's Parallel WaveGAN behind a new first cycle."""
    old = stored(voice.config)
    is_plain_vocoder = old.has_wavenet and old.outputs_mel and not old.learns_excitation
    sizes = old.wavenet_width, old.wavenet_layers + CYCLE
    fits = sizes == (config.wavenet_width, config.wavenet_layers)
    keeps_guide = config.outputs_mel or config.upsampler_kernel > 0
    return is_plain_vocoder and fits and keeps_guide and config.learns_excitation


@torch.no_grad()
def add_first_cycle(model: FastSpeech2, batches: Batches) -> None:
    """The model has taken the vocoder's layers as its first ones. They move back by a cycle."""
    wavenet = model.wavenet
    trained = [*wavenet.blocks[:-CYCLE]]
    # The sum of the skip connections is divided by the root of their number.
    wavenet.last[1].get_parameter("weight").mul_((len(wavenet.blocks) / len(trained)) ** 0.5)
    grown = nn.ModuleList([*_fitted_cycle(model, batches), *trained])
    wavenet.blocks.load_state_dict({name: x.clone() for name, x in grown.state_dict().items()})


def _fitted_cycle(model: FastSpeech2, batches: Batches) -> nn.ModuleList:
    """On the CPU, and alone: until it has learned, it would only spoil the other layers."""
    config = replace(
        model.config,
        wavenet_layers=CYCLE,
        wavenet_share=1.0,
        wave_frames=FRAMES,
        optimiser="muon",
        learning_rate=RATE,
        dropout=0.0,
        compile=False,  # PyTorch compiles only a few variants, and the run needs them
    )
    alone = FastSpeech2(config, batches.symbols, model.centres.tolist()).requires_grad_(False)
    rest = {n: x for n, x in model.state_dict().items() if not n.startswith("wavenet.blocks.")}
    alone.load_state_dict(rest, strict=False)
    wavenet = alone.wavenet
    for block in wavenet.blocks:
        for weight in block.get_submodule("out").parameters():
            weight[config.wavenet_width :] = 0  # its skip connection
    wavenet.blocks.requires_grad_(True)
    Hardware(torch.device("cpu")).wrap(alone.train(), config)

    optimiser, batches = Optimiser(alone), replace(batches, config=config)
    plans = batches.endless_plans(SLICES, np.random.default_rng(config.seed))
    for step, plan in zip(trange(STEPS, desc="first cycle", unit="step"), plans, strict=False):
        given = batches[plan].inputs
        alone.zero_grad()
        with torch.enable_grad():
            made = alone.wavenet_sound(given).excitation
            torch.autograd.backward(wavenet.excitation_error(made, given.pulses))
        optimiser.step(optimiser.rate(step, step / STEPS), InlineExecutor())
    return wavenet.blocks
