"""The last word on loudness."""

import numpy as np

from fastspeech2.audio.source_filter import to_samples
from fastspeech2.audio.spectra import HOP, Floats, hann

SPAN = 16  # frames: about a syllable
KNEE = 0.9  # of full scale


def follow(samples: Floats, energy: Floats) -> Floats:
    """Brings each syllable to the dB asked for. Moving the pitch alone would shift it by 1 or 2."""
    have, want = (
        np.convolve(power, hann(SPAN))[SPAN // 2 :][: len(energy)] + 1e-30
        for power in (np.mean(samples.reshape(-1, HOP) ** 2, 1), 10 ** (energy / 10))
    )
    return samples * to_samples(np.sqrt(want / have).clip(0.5, 2)).astype(np.float32)


def limit(samples: Floats) -> Floats:
    """Bends the peaks above the knee in place, so that none clips."""
    over = np.abs(samples) > KNEE
    excess = (np.abs(samples[over]) - KNEE) / (1 - KNEE)
    samples[over] = np.sign(samples[over]) * (KNEE + 0.99 * (1 - KNEE) * np.tanh(excess))
    return samples
