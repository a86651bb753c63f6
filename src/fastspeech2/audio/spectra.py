"""The frame grid, and spectra on it. Frame t covers samples t * HOP to (t + 1) * HOP."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 24_000  # Hz
HOP = 256  # samples
FRAME = HOP / RATE  # seconds
MELS = 80
CEPSTRA = 13
QUIETEST = -80.0  # dB of full scale


@cache
def hann(size: int) -> Floats:
    return np.hanning(size + 1)[:-1].astype(np.float32)


def windows(samples: Floats, size: int, hop: int = HOP) -> Floats:
    """[frames, size]: the samples around the middle of each frame."""
    padded = np.pad(samples, (size - hop) // 2)
    return np.lib.stride_tricks.sliding_window_view(padded, size)[::hop]


def stft(samples: Floats, size: int, hop: int = HOP) -> NDArray[np.complexfloating]:
    """[frames, size / 2 + 1]"""
    return np.fft.rfft(windows(samples, size, hop) * hann(size))


@cache
def mel_filters(size: int, bands: int, top: float = RATE / 2) -> Floats:
    """[size / 2 + 1, bands]: triangles that each average the bins under them."""
    edges = 700 * np.expm1(np.linspace(0, np.log1p(top / 700), bands + 2))
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    filters = np.stack([np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in range(bands)], 1)
    return (filters / filters.sum(0)).astype(np.float32)


def log_mel(samples: Floats, size: int = 1024, bands: int = MELS, top: float = RATE / 2) -> Floats:
    """[frames, bands]"""
    return np.log(np.abs(stft(samples, size)) @ mel_filters(size, bands, top) + np.float32(1e-3))


def cepstra(samples: Floats) -> Floats:
    """[frames, CEPSTRA], for aligning."""
    # A short window keeps boundaries sharp, and stopping at 7.6 kHz suits 16 kHz recordings too.
    cosines = np.cos(np.pi / 26 * np.outer(np.arange(26) + 0.5, np.arange(CEPSTRA)))
    return log_mel(samples, 512, 26, 7600) @ cosines


def energy(samples: Floats) -> Floats:
    """[frames]: the L2 norm of each frame's spectrum, scaled to dB of full scale."""
    weights = hann(768) ** 2
    power = windows(samples**2, 768) @ (weights / weights.sum())
    return 10 * np.log10(power + 10 ** (QUIETEST / 10))
