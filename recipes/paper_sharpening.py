"""Gives FastSpeech 2s back some of the formants' contrast, which regression averages away."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from fastspeech2 import Voice
from fastspeech2.score.timing import contours, time_sentence
from fastspeech2.training import phase_advances
from fastspeech2.voices.file import VoiceFile

GAIN = 1.3
# The guide's first channels hold the pitch, and its last two the mel's mean and level.
SPECTRAL_CHANNELS = slice(phase_advances.CHANNELS, -2)
WEIGHT, BIAS = "wavenet.upsample.frames.weight", "wavenet.upsample.frames.bias"


def sharpened(path: Path, lines: list[str]) -> VoiceFile:
    """Scales its guide about the mean for those lines. It must have started from a vocoder."""
    voice = VoiceFile.load(path)
    weight, bias = (voice.weights[name].astype(np.float32) for name in (WEIGHT, BIAS))
    mean = weight[SPECTRAL_CHANNELS].sum((2, 3)) @ _mean_state(Voice.load(path), lines)
    weight[SPECTRAL_CHANNELS] *= GAIN
    bias[SPECTRAL_CHANNELS] -= (GAIN - 1) * mean
    changed = {WEIGHT: weight.astype(np.float16), BIAS: bias.astype(np.float16)}
    return replace(voice, weights=voice.weights | changed)


def _mean_state(voice: Voice, lines: list[str]) -> np.ndarray:
    """[width]: of the frames that the upsampler reads."""
    backend, frames = voice.models.backend, []
    blend = backend.speakers.find(voice.speakers[0])
    for sentence in voice.plan("\n\n".join(lines)).sentences:
        durations = time_sentence(sentence, None, voice.sample_rate).durations
        states, _ = backend.encode(sentence.symbols, blend)
        frames.append(backend.decode(states, blend, durations, *contours(sentence, durations))[0])
    return np.concatenate(frames).mean(0)
