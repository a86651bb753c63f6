"""The highest frequency in a recording, which may lie far below what its sample rate allows."""

import numpy as np

from fastspeech2.audio.spectra import Floats, stft

FFT_SIZE = 256
EMPTY_BAND_DB = 40  # a band this far below the level from 1 to 3 kHz counts as empty


def bandwidth(samples: Floats, rate: int) -> float:
    """Return the frequency of the highest band that is not empty, in Hz."""
    power = np.mean(np.abs(stft(samples, FFT_SIZE)) ** 2, 0)
    hertz = np.fft.rfftfreq(FFT_SIZE, 1 / rate)
    usual = np.median(power[(hertz > 1000) & (hertz < 3000)])
    return float(hertz[power >= usual * 10 ** (-EMPTY_BAND_DB / 10)].max())


def widest_usual(bands: list[float]) -> float:
    """Return a speaker's bandwidth: the widest that a fifth of their clips reach."""
    return float(np.percentile(bands, 80, method="nearest"))
