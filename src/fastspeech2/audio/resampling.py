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
    padded = _fast_size(len(samples) // step + 2) * step
    wanted = padded * new // old
    # Unscaled, NumPy's forward transform would work in float64.
    spectrum = np.fft.rfft(samples, padded, norm="forward")[: wanted // 2 + 1]
    top = spectrum[int(PASSBAND * (len(spectrum) - 1)) :]
    top *= np.cos(np.linspace(0, np.pi / 2, len(top), dtype=np.float32)) ** 2
    result = np.fft.irfft(spectrum * wanted, wanted)
    size = round(len(samples) * new / old) if size is None else size
    return result[:size].astype(np.float32, copy=False)


def _fast_size(size: int) -> int:
    """Round up to a product of small primes, for which an FFT is fastest."""
    return min(odd << ((size - 1) // odd).bit_length() for odd in (1, 3, 5, 9, 15, 25, 27, 45))
