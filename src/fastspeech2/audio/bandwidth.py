"""How high a recording's sound reaches, which its sample rate does not tell."""

import numpy as np

from fastspeech2.audio.spectra import Floats, stft

SIZE = 256
DEPTH = 40  # dB below the level between 1 and 3 kHz, where a band counts as empty


def bandwidth(samples: Floats, rate: int) -> float:
    """In Hz."""
    power = np.mean(np.abs(stft(samples, SIZE)) ** 2, 0)
    hertz = np.fft.rfftfreq(SIZE, 1 / rate)
    usual = np.median(power[(hertz > 1000) & (hertz < 3000)])
    return float(hertz[power >= usual * 10 ** (-DEPTH / 10)].max())


def widest_usual(bands: list[float]) -> float:
    """The bandwidth for a speaker's voice: the widest that enough of their clips can teach."""
    return float(np.percentile(bands, 80, method="nearest"))
