"""Speech as two filtered sources: a pulse train at F0, and noise.

`model/generator.py` does the same filtering in PyTorch, to learn the filters.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fastspeech2.audio.spectra import HOP, RATE, Floats, hann

SIZE, STEP = 512, 128  # of the STFT in which the sources are filtered
OVERLAP = 1.5  # the sum of the squared windows at any sample
BEAT = 0.6  # how far voiced noise swells and ebbs within a period
BLOCK = 640  # steps at a time: more leave the cache, and fewer make threads wait for each other
RAMP = np.arange(HOP, dtype=np.float32) / HOP


def fill_unvoiced(pitch: Floats, default: float = 150.0) -> Floats:
    """An F0 contour with lines drawn across its zeros."""
    (voiced,) = pitch.nonzero()
    if len(voiced) == len(pitch):
        return pitch
    if not len(voiced):
        return np.full_like(pitch, default)
    return np.interp(np.arange(len(pitch)), voiced, pitch[voiced]).astype(np.float32)


def to_samples(contour: Floats) -> Floats:
    """[frames] to [samples], linearly between the frames' middles."""
    ends = np.concatenate([contour[:1], contour, contour[-1:]])[:, None]
    lines = np.multiply(ends[1:] - ends[:-1], RAMP)
    lines += ends[:-1]
    return lines.ravel()[HOP // 2 : -HOP // 2]


def cycles_of(pitch: Floats, rate: int = RATE) -> NDArray[np.float64]:
    """[frames]: the cycles that have passed at the middle of each."""
    speed = fill_unvoiced(pitch).astype(np.float64) / rate
    passed = HOP * speed[:-1] + (HOP + 1) / 2 * np.diff(speed)
    return np.concatenate([(HOP // 2 + 1) * speed[:1], passed]).cumsum()


def phase_of(pitch: Floats, rate: int = RATE) -> Floats:
    """[samples], in cycles, as the pitch glides between the frames' middles.

    Whole cycles are dropped at every frame, or float32 would drift audibly within a sentence.
    """
    pitch = fill_unvoiced(pitch)
    speed = np.concatenate([pitch[:1], pitch, pitch[-1:]])[:, None] / np.float32(rate)
    middles = cycles_of(pitch, rate)
    middles = np.concatenate([middles[:1] - HOP * speed[0], middles]) % 1
    phase = (speed[1:] - speed[:-1]) * ((RAMP + 1 / HOP) / 2)
    phase += speed[:-1]
    phase *= HOP * RAMP
    phase += middles[:, None].astype(np.float32)
    return phase.ravel()[HOP // 2 : -HOP // 2]


def sources(pitch: Floats, phase: Floats, noise: Floats, rate: int = RATE) -> Floats:
    """[2, samples], with power near 1 at any pitch: pulses, and the noise, beating with them."""
    voiced = np.convolve(pitch > 0, [True] * 3)[1:-1]
    gate = to_samples(voiced.astype(np.float32)).reshape(-1, HOP)
    harmonics = rate / 2 / fill_unvoiced(pitch)[:, None]
    half = (phase - np.rint(phase)).reshape(-1, HOP)
    half *= np.pi
    half[half == 0] = 1e-9
    sine = np.sin(half)

    pulses, beats = out = np.empty((2, *half.shape), np.float32)
    # The sum of cos(k x) over the harmonics, in closed form.
    np.sin(half * (2 * np.floor(harmonics) - 1), out=pulses)
    pulses /= sine
    pulses -= 1
    pulses *= gate
    pulses *= (2 * harmonics) ** -0.5
    np.square(sine, out=beats)
    beats -= 0.5  # which leaves -cos(x) / 2
    beats *= gate
    beats *= -2 * BEAT
    beats += 1
    beats *= noise.reshape(-1, HOP)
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
