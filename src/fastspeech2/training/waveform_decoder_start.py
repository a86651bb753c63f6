"""Starts FastSpeech 2s's waveform decoder as a voice's Parallel WaveGAN. Not in the paper.

Their layers are alike, but one is guided by mels and the other by the variance adaptor's states.
So the upsampler starts as the best linear guess of the vocoder's guide from those states.
If the decoder is to learn an `excitation`, the first channels of its guide are `phase_advances`.
"""

import torch
from torch import Tensor
from torch.nn import functional

from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.config import Config, stored
from fastspeech2.model.fastspeech import FastSpeech2, Inputs
from fastspeech2.model.upsamplers import StateUpsampler
from fastspeech2.model.wavenet import WaveNet
from fastspeech2.training import phase_advances
from fastspeech2.training.batches import Batches
from fastspeech2.training.first_cycle import grows
from fastspeech2.voices.file import VoiceFile

FITTED_BATCHES, SLICES_PER_BATCH = 128, 4
RIDGE = 0.003  # times the states' mean square


def has_matching_vocoder(voice: VoiceFile, config: Config) -> bool:
    old = voice.architecture
    sizes = {(one.wavenet_width, one.wavenet_layers) for one in (old, config)}
    is_alike = old.has_wavenet and old.outputs_mel and config.has_wavenet and len(sizes) == 1
    has_upsampler = not config.outputs_mel and config.upsampler_kernel > 0
    return has_upsampler and (is_alike or grows(voice, config))


@torch.no_grad()
def start_from_vocoder(model: FastSpeech2, voice: VoiceFile, batches: Batches) -> None:
    """The model has already taken every weight of the voice that fits it."""
    vocoder = WaveNet(stored(voice.config))
    weights = {name: voice.weights[f"wavenet.{name}"] for name in vocoder.state_dict()}
    vocoder.load_state_dict({name: torch.tensor(x) for name, x in weights.items()})
    upsampler, blocks = model.eval().wavenet.upsample, model.wavenet.blocks
    assert isinstance(upsampler, StateUpsampler)
    examples = [batch.inputs for batch in batches.examples(SLICES_PER_BATCH, FITTED_BATCHES)]
    reserved = phase_advances.CHANNELS if phase_advances.are_needed(model.config) else 0
    if reserved:
        phase_advances.embed(model, examples)
    gram, cross = _products(model, vocoder, examples)
    ridge = RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
    guess, advances = torch.linalg.solve(gram + ridge, cross).tensor_split([MELS], 1)

    # Its guide keeps the directions that move the layers most. Any channels to spare are zero.
    layers = torch.cat([one.get_parameter("guide.weight") for one in vocoder.blocks]).double()
    effects = layers @ (guess.T @ gram @ guess) @ layers.T
    kept = model.config.guide_width - reserved
    basis = functional.pad(torch.linalg.eigh(effects).eigenvectors, (kept, 0))[:, -kept:]
    size = layers.norm(dim=0).mean()  # the layers' weights stay as large as they were
    matrix = torch.cat([advances[:, :reserved], guess @ layers.T @ basis / size], 1)
    weight = matrix[:-1].T.reshape(upsampler.frames.weight.shape)
    upsampler.frames.load_state_dict({"weight": weight, "bias": matrix[-1]})
    guides = functional.pad(size * basis, (reserved, 0)).chunk(len(vocoder.blocks))
    for block, guide in zip(blocks, guides, strict=False):  # a new cycle has no guide yet
        block.get_parameter("guide.weight").copy_(guide)


def _products(
    model: FastSpeech2, vocoder: WaveNet, examples: list[Inputs]
) -> tuple[Tensor, Tensor]:
    """Summed over many frames: the kernel's inputs times themselves, and times the two guides."""
    kernel = model.config.upsampler_kernel
    inputs = kernel * model.config.decoder_width + 1
    sums = torch.zeros(inputs, inputs + MELS + phase_advances.CHANNELS, dtype=torch.double)
    for given in examples:
        mask, is_real = given.frame_mask, given.frame_mask[..., 0] > 0
        x = functional.pad(model.frame_states(given) * mask, (0, 0, *[kernel // 2] * 2))
        x = functional.pad(x.unfold(1, kernel, 1).flatten(2)[is_real], (0, 1), value=1)
        guide = vocoder.upsample(vocoder.upsample.in_context(given.mel, mask))
        assert guide.taps is not None
        middles = guide.taps[HOP // 2] @ guide.values[is_real]
        advances = phase_advances.for_guide(given.contours, model.config.sample_rate)
        sums += x.T @ torch.cat([x, middles, advances[is_real]], 1)
    return sums[:, :inputs], sums[:, inputs:]
