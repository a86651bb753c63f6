"""A voice's own generators. Their noise is seeded, so the same input gives the same samples."""

from functools import cache

import numpy as np

from fastspeech2.audio.source_filter import phase_of, sources, synthesise
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.inference.onnx import OnnxBackend

PIECE = 192  # frames that WaveNet makes at once: each takes over a megabyte
CONTEXT = 16  # frames on each side, beyond which a sample depends on nothing


def source_filter(filters: list[Floats], pitch: Floats, rate: int) -> Floats:
    size = len(pitch) * HOP
    noise = np.resize(_noise()[:size], size)
    return synthesise(sources(pitch, phase_of(pitch, rate), noise, rate), *filters)


@cache
def _noise() -> Floats:
    """Five seconds of it: too long to be heard repeating, and drawing more takes time."""
    return np.random.default_rng(0).standard_normal(2**17, np.float32)


def wavenet(network: OnnxBackend, features: Floats) -> Floats:
    """[frames, width] to [frames * HOP], in pieces that join as if it had run on the whole."""
    noise = np.random.default_rng(0).standard_normal(len(features) * HOP, np.float32)
    pieces = []
    for start in range(0, len(features), PIECE):
        first, end = max(start - CONTEXT, 0), start + PIECE + CONTEXT
        samples = network.wavenet(features[first:end], noise[first * HOP : end * HOP])
        pieces.append(samples[(start - first) * HOP :][: PIECE * HOP])
    return np.concatenate(pieces)
