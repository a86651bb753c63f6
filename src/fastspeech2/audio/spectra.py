"""The frame grid, and spectra on it. Frame t covers samples t * HOP to (t + 1) * HOP."""

import math
from functools import cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Edge = Literal["constant", "reflect", "wrap"]  # what lies beyond a sound's ends

RATE = 24_000  # Hz
PAPER_RATE = 22_050  # of voices that take the paper's mel and energy
HOP = 256  # samples
FRAME = HOP / RATE  # seconds
MELS = 80
MEL_FLOOR = 1e-5  # silence in the paper's mel, before the log
CEPSTRA = 13
SILENCE_DB = -80.0  # dB of full scale
NEPERS = math.log(10) / 20  # in a dB


@cache
def hann(size: int) -> Floats:
    return np.hanning(size + 1)[:-1].astype(np.float32)


def windows(samples: Floats, size: int, hop: int = HOP, edge: Edge = "constant") -> Floats:
    """[frames, size]: the samples around the middle of each frame."""
    margin = (size - hop) // 2
    if edge == "constant":  # np.pad and sliding_window_view would add 2% to a short sentence
        padded = np.concatenate([zeros := np.zeros(margin, samples.dtype), samples, zeros])
    else:
        padded = np.pad(samples, margin, edge)
    shape, item = ((len(padded) - size) // hop + 1, size), padded.itemsize
    return np.ndarray(shape, padded.dtype, padded, strides=(hop * item, item))


def stft(
    samples: Floats, size: int, hop: int = HOP, edge: Edge = "constant"
) -> NDArray[np.complexfloating]:
    """[frames, size / 2 + 1]"""
    # Unscaled, NumPy's forward transform would work in float64.
    return np.fft.rfft(windows(samples, size, hop, edge) * (size * hann(size)), norm="forward")


def istft(spectra: NDArray[np.complexfloating]) -> Floats:
    """The inverse of `stft`, with a hop of HOP."""
    pieces = np.fft.irfft(spectra)
    frames, size = pieces.shape
    sums, weights = np.zeros((2, frames + size // HOP - 1, HOP), np.float32)
    for i, window in enumerate(hann(size).reshape(-1, HOP)):
        sums[i : i + frames] += pieces[:, i * HOP : (i + 1) * HOP] * window
        weights[i : i + frames] += window**2
    inner = slice((size - HOP) // 2, (size - HOP) // 2 + frames * HOP)
    return sums.ravel()[inner] / weights.ravel()[inner]


@cache
def mel_filters(size: int, bands: int, top: float = RATE / 2, rate: int = RATE) -> Floats:
    """[size / 2 + 1, bands]: triangles that each average the bins under them."""
    edges = 700 * np.expm1(np.linspace(0, np.log1p(top / 700), bands + 2))
    filters = _triangles(np.fft.rfftfreq(size, 1 / rate), edges)
    return (filters / filters.sum(0)).astype(np.float32)


def log_mel(
    samples: Floats, size: int = 1024, bands: int = MELS, top: float = RATE / 2, rate: int = RATE
) -> Floats:
    """[frames, bands]"""
    filters = mel_filters(size, bands, top, rate)
    return np.log(np.abs(stft(samples, size)) @ filters + np.float32(1e-3))


def paper_mel(samples: Floats) -> Floats:
    """[frames, MELS], at PAPER_RATE: the log mel that HiFi-GAN's LJSpeech models take."""
    magnitudes = np.sqrt(np.abs(stft(samples, 1024, edge="reflect")) ** 2 + np.float32(1e-9))
    return np.log(np.maximum(magnitudes @ _slaney_filters(), np.float32(MEL_FLOOR)))


@cache
def mel_tops(rate: int) -> Floats:
    """[MELS]: the Hz at which each band ends, in the mel of a voice of this rate."""
    filters = _slaney_filters() if rate == PAPER_RATE else mel_filters(1024, MELS)
    return (np.fft.rfftfreq(1024, 1 / rate)[:, None] * (filters > 0)).max(0).astype(np.float32)


@cache
def _slaney_filters() -> Floats:
    """[513, MELS], up to 8 kHz: triangles of equal area, evenly spaced in Hz below 1 kHz."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / step, MELS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(1024, 1 / PAPER_RATE)
    return (2 * _triangles(hertz, edges) / (edges[2:] - edges[:-2])).astype(np.float32)


def _triangles(hertz: np.ndarray, edges: np.ndarray) -> np.ndarray:
    bands = range(len(edges) - 2)
    return np.stack([np.interp(hertz, edges[i : i + 3], [0, 1, 0]) for i in bands], 1)


def cepstra(samples: Floats, rate: int = RATE) -> Floats:
    """[frames, CEPSTRA], for aligning."""
    # A short window keeps boundaries sharp, and stopping at 7.6 kHz suits 16 kHz recordings too.
    cosines = np.cos(np.pi / 26 * np.outer(np.arange(26) + 0.5, np.arange(CEPSTRA)))
    return log_mel(samples, 512, 26, 7600, rate) @ cosines


def energy(samples: Floats, size: int = 768) -> Floats:
    """[frames]: the L2 norm of each frame's spectrum, scaled to dB of full scale."""
    weights = hann(size) ** 2
    power = np.vecdot(windows(samples**2, size), weights / weights.sum())
    return 10 * np.log10(power + 10 ** (SILENCE_DB / 10))
