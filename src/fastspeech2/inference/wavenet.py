"""Running a voice's WaveNet. Its noise is seeded, so the same input gives the same samples."""

import numpy as np

from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.inference.onnx import OnnxBackend

PIECE_FRAMES = 192  # made at once: each takes over a megabyte
CONTEXT_FRAMES = 18  # on each side, beyond which a sample depends on nothing


def generate(backend: OnnxBackend, features: Floats) -> Floats:
    """[frames, width] to [frames * HOP], in pieces that join as if it had run on the whole."""
    noise = np.random.default_rng(0).standard_normal(len(features) * HOP, np.float32)
    pieces = []
    for start in range(0, len(features), PIECE_FRAMES):
        first, end = max(start - CONTEXT_FRAMES, 0), start + PIECE_FRAMES + CONTEXT_FRAMES
        samples = backend.wavenet(features[first:end], noise[first * HOP : end * HOP])
        pieces.append(samples[(start - first) * HOP :][: PIECE_FRAMES * HOP])
    return np.concatenate(pieces)
