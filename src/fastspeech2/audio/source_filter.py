"""Speech as two filtered sources: a pulse train at F0, and noise.

`model/generator.py` does the same filtering in PyTorch, to learn the filters.
"""

from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fastspeech2.audio.spectra import HOP, RATE, Floats, hann

Real = TypeVar("Real", np.float32, np.float64)

SIZE, STEP = 512, 128  # of the STFT in which the sources are filtered
OVERLAP = 1.5  # the sum of the squared windows at any sample
BEAT = 0.6  # how far voiced noise swells and ebbs within a period
BLOCK = 96  # steps at a time, which stay in the cache
RAMP = np.arange(HOP, dtype=np.float32) / HOP


def fill_unvoiced(pitch: Floats, default: float = 150.0) -> Floats:
    """An F0 contour with lines drawn across its zeros."""
    voiced = np.flatnonzero(pitch)
    if not len(voiced):
        return np.full_like(pitch, default)
    return np.interp(np.arange(len(pitch)), voiced, pitch[voiced]).astype(np.float32)


def to_samples(contour: NDArray[Real]) -> NDArray[Real]:
    """[frames] to [samples], linearly between the frames' middles."""
    ends = np.concatenate([contour[:1], contour, contour[-1:]])[:, None]
    lines = (ends[1:] - ends[:-1]) * RAMP
    lines += ends[:-1]
    return lines.ravel()[HOP // 2 : -HOP // 2]


def phase_of(pitch: Floats, rate: int = RATE) -> NDArray[np.float64]:
    """[samples], in cycles. Float32 would drift audibly within a sentence."""
    phase = to_samples(fill_unvoiced(pitch).astype(np.float64) / rate)
    return phase.cumsum(out=phase)


def sources(pitch: Floats, phase: NDArray[np.float64], noise: Floats, rate: int = RATE) -> Floats:
    """[2, samples], with power near 1 at any pitch: pulses, and the noise, beating with them."""
    voiced = np.convolve(pitch > 0, [True] * 3)[1:-1]
    gate = to_samples(voiced.astype(np.float32)).reshape(-1, HOP)
    harmonics = rate / 2 / fill_unvoiced(pitch)[:, None]
    half = (phase - np.rint(phase)).astype(np.float32).reshape(-1, HOP)
    half *= np.pi
    half[half == 0] = 1e-9
    sine = np.sin(half)

    pulses, beats = out = np.empty((2, *half.shape), np.float32)
    # The sum of cos(k x) over the harmonics, in closed form.
    np.sin(half * (2 * np.floor(harmonics) - 1), out=pulses)
    pulses /= sine
    pulses -= 1
    pulses *= gate
    pulses /= np.sqrt(2 * harmonics)
    np.multiply(1 + gate * (BEAT - 2 * BEAT * sine * sine), noise.reshape(-1, HOP), out=beats)
    return out.reshape(2, -1)


def synthesise(sources: Floats, gain: Floats, phase: Floats, hiss: Floats) -> Floats:
    """Sources of [2, samples], and their filters of [samples / STEP, bins], to [samples]."""
    steps, parts, edge = len(gain), SIZE // STEP, (SIZE - STEP) // 2
    padded = np.zeros((2, steps * STEP + 2 * edge), np.float32)
    padded[:, edge:-edge] = sources
    frames = sliding_window_view(padded, SIZE, 1)[:, ::STEP]
    out = np.zeros((steps + parts - 1, STEP), np.float32)
    for start in range(0, steps, BLOCK):
        block = slice(start, start + BLOCK)
        # Unscaled, NumPy's forward transform would work in float64.
        spectrum, noise = np.fft.rfft(frames[:, block] * hann(SIZE), norm="forward")
        response = np.empty_like(spectrum)
        np.multiply(gain[block], np.cos(phase[block]), out=response.real)
        np.multiply(gain[block], np.sin(phase[block]), out=response.imag)
        spectrum *= response
        noise *= hiss[block]
        spectrum += noise
        pieces = np.fft.irfft(spectrum)
        pieces *= hann(SIZE) * (SIZE / OVERLAP)
        for i in range(parts):
            out[start + i :][: len(pieces)] += pieces[:, i * STEP : (i + 1) * STEP]
    return out.ravel()[edge:-edge]
