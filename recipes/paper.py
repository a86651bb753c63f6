"""Train the paper's systems on a CPU, and measure them. See docs/paper.md.

The bundled voice learns a few minutes of LJSpeech, and reads them hours of text in that manner.
Run it again to resume.
"""

import argparse
import logging
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from paper_corpus import render
from paper_results import judge, plot
from script import script

from fastspeech2 import Voice
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.model.config import PRESETS, Config, stored
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.train import train
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

# Minutes, and not days, need a faster optimiser and smaller steps. The teacher says a text in one
# way only, and each is seen only a few times, so there is no need of dropout.
MELS = replace(
    PRESETS["paper"],
    generator="none",
    optimiser="muon",
    learning_rate=1e-3,
    dropout=0.0,
    batch=6,
    cpu_batch=6,
    held_out=30,
    cleaning=False,
)
SHORT_KERNELS = replace(MELS, encoder_kernel=3, decoder_kernel=5, learning_rate=2e-3)
RECORDED = replace(MELS, learning_rate=2e-4)  # gently, since there are so few recordings
PWG = replace(
    MELS,
    generator="wavenet",
    wavenet_width=32,
    wavenet_layers=20,
    wavenet_only=True,
    wavenet_share=1.0,
    learning_rate=6e-3,
    batch=2,
    cpu_batch=2,
    wave_frames=32,
    band_weight=2.0,
    shape_weight=3.0,
    adversarial_start=0.5,
    averaging=0.02,
    compile=True,
)
DIRECT = replace(PWG, route="direct", learning_rate=4e-3, shape_weight=0.0, adversarial_start=0.75)


def grown(voice: VoiceFile, config: Config) -> VoiceFile:
    """The same model with longer kernels, whose new weights are zero."""
    shapes = FastSpeech2(config, voice.symbols, [1.0]).state_dict()
    weights = {}
    for name, weight in voice.weights.items():
        margins = (np.array(shapes[name].shape) - weight.shape) // 2
        weights[name] = np.pad(weight, np.stack([margins, margins], 1))
    return replace(voice, config=asdict(config), weights=weights)
