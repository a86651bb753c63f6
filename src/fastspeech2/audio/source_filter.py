"""Speech as two filtered sources: a pulse train at F0, and noise.

`model/generator.py` does the same filtering in PyTorch, to learn the filters.
"""

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.spectra import HOP, RATE, Floats, hann, stft

SIZE, STEP = 512, 128  # of the STFT in which the sources are filtered
OVERLAP = 1.5  # the sum of the squared windows at any sample


def fill_unvoiced(pitch: Floats, default: float = 150.0) -> Floats:
    """An F0 contour with lines drawn across its zeros."""
    voiced = np.flatnonzero(pitch)
    if not len(voiced):
        return np.full_like(pitch, default)
    return np.interp(np.arange(len(pitch)), voiced, pitch[voiced]).astype(np.float32)


def to_samples(contour: np.ndarray) -> NDArray[np.float64]:
    """[frames] to [samples], linearly between the frames' middles."""
    ends = np.pad(contour.astype(np.float64), 1, "edge")
    lines = ends[:-1, None] + np.diff(ends)[:, None] * (np.arange(HOP) / HOP)
    return lines.ravel()[HOP // 2 : -HOP // 2]


def phase_of(pitch: Floats, rate: int = RATE) -> NDArray[np.float64]:
    """[samples], in cycles. Float32 would drift audibly within a sentence."""
    return np.cumsum(to_samples(fill_unvoiced(pitch) / rate))


def sources(
    pitch: Floats, phase: NDArray[np.float64], rng: np.random.Generator, rate: int = RATE
) -> tuple[Floats, Floats]:
    """[samples] each, with power near 1 at any pitch: pulses, and noise that beats with them."""
    voiced = np.pad(pitch > 0, 1, "edge")
    gate = to_samples(voiced[:-2] | voiced[1:-1] | voiced[2:]).astype(np.float32)
    harmonics = (rate / 2 / fill_unvoiced(pitch)).astype(np.float32)
    count = (np.floor(harmonics) - 1).repeat(HOP)
    half = np.float32(np.pi) * (phase - np.rint(phase)).astype(np.float32)
    half[half == 0] = 1e-9
    # The sum of cos(k x) for k = 1 to count, in closed form.
    pulses = np.sin((2 * count + 1) * half) / np.sin(half) - 1
    pulses *= gate / np.sqrt(2 * harmonics).repeat(HOP)
    noise = rng.standard_normal(len(phase), np.float32)
    return pulses, noise * (1 + np.float32(0.6) * gate * np.cos(2 * half))


def synthesise(pulses: Floats, noise: Floats, gain: Floats, phase: Floats, hiss: Floats) -> Floats:
    """Two sources of [samples], and their filters of [samples / STEP, bins], to [samples]."""
    response = np.empty(gain.shape, np.complex64)
    response.real, response.imag = gain * np.cos(phase), gain * np.sin(phase)
    spectrum = stft(pulses, SIZE, STEP) * response
    spectrum += stft(noise, SIZE, STEP) * hiss

    pieces = (np.fft.irfft(spectrum) * (hann(SIZE) / OVERLAP)).reshape(len(gain), -1, STEP)
    out = np.zeros((len(gain) + SIZE // STEP - 1, STEP), np.float32)
    for i in range(SIZE // STEP):
        out[i : i + len(gain)] += pieces[:, i]
    return out.ravel()[(SIZE - STEP) // 2 :][: len(pulses)]
