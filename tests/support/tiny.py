"""The presets at a size that tests can train, and a batch for them."""

from dataclasses import replace

import numpy as np
import torch

from fastspeech2.audio.source_filter import fill_unvoiced, noise_loop, phase_of, pulse_train
from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model import wavelets
from fastspeech2.model.config import PRESETS, Config
from fastspeech2.model.contours import Contours
from fastspeech2.model.fastspeech import Inputs
from fastspeech2.score.timing import contours, time_sentence
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training.batches import Batch

FAST = Config(
    encoder_width=48,
    encoder_layers="ca",
    heads=2,
    predictor_width=32,
    predictor_blocks=1,
    decoder_width=64,
    decoder_blocks=2,
)
STRIDED = replace(
    FAST,
    activation="relu",
    stride=2,
    speaker_norms=True,
    voiced_band=0.75,
    frame_filters=1,
    decoder_expansion=1.5,
)
FAST_MEL = replace(FAST, route="mel")
PAPER = replace(
    PRESETS["paper"],
    **dict.fromkeys(["encoder_width", "predictor_width", "decoder_width"], 32),
    encoder_layers="f",
    decoder_blocks=1,
    wavenet_layers=3,
    wavenet_width=8,
    wave_frames=16,
    cpu_batch=2,
)
PAPER_2S = replace(PAPER, route="direct")


def batch_of(sentence, config, speaker=0):
    """A sentence of a Score as training would see it, with noise for its mel and its sound."""
    rate, rng = config.sample_rate, np.random.default_rng(0)
    durations = time_sentence(sentence, None, rate).durations
    pitch, energy = contours(sentence, durations)
    given = Contours(*map(torch.tensor, (fill_unvoiced(pitch), np.float32(pitch > 0), energy)))
    noise = np.resize(noise_loop(), len(pitch) * HOP)
    pulses = pulse_train(pitch, phase_of(pitch, rate), rate, config.voiced_band)
    frames, mask = torch.arange(len(pitch))[None], torch.ones(1, len(pitch), 1)
    inputs = Inputs(
        symbols=torch.tensor([[SYMBOLS.index(symbol) for symbol in sentence.symbols]]),
        symbol_mask=torch.ones(1, len(durations), 1),
        speaker=torch.tensor([speaker]),
        durations=torch.tensor([durations]),
        sentence=torch.tensor([0]),
        frames=frames,
        frame_mask=mask,
        contours=Contours(*(contour[None] for contour in given)),
        mel=torch.tensor(rng.normal(-5, 2, (1, len(pitch), MELS))).float(),
        window=frames,
        window_mask=mask,
        pulses=torch.tensor(pulses)[None],
        noise=torch.tensor(noise)[None],
    )
    components, moments = wavelets.transform(given.pitch.log2(), HOP / rate)
    samples = torch.tensor(rng.normal(0, 0.05, (1, len(noise)))).float()
    return Batch(inputs, components[None], moments[None], samples, torch.tensor([torch.inf]))
