"""Changing the sample rate of a whole clip, by FFT."""

import math

import numpy as np

from fastspeech2.audio.spectra import Floats

PASSBAND = 0.92  # of the lower Nyquist frequency; the rest fades, so that nothing rings for long


def resample(samples: Floats, old: int, new: int, size: int | None = None) -> Floats:
    """size: the result's length in samples. By default it lasts as long as the clip."""
    if old == new:
        return samples
    # The FFT treats the clip as a loop, so pad it with silence, to a whole number of new samples.
    step = old // math.gcd(old, new)
    step *= 2 ** max(11 - step.bit_length(), 0)
    padded = (len(samples) // step + 2) * step
    wanted = padded * new // old
    spectrum = np.fft.rfft(samples, padded)[: wanted // 2 + 1]
    edge = np.linspace(0, 1, len(spectrum), dtype=np.float32)
    fade = np.cos(np.pi / 2 * ((edge - PASSBAND) / (1 - PASSBAND)).clip(0, 1)) ** 2
    result = np.fft.irfft(spectrum * fade, wanted) * (new / old)
    return result[: round(len(samples) * new / old) if size is None else size].astype(np.float32)
