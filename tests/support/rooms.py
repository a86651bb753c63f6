"""Spoils a clean recording as a room and a phone would."""

import numpy as np

from fastspeech2.audio.spectra import RATE


def with_noise(samples, snr=20):
    """Pink noise, `snr` dB below the recording."""
    white = np.fft.rfft(np.random.default_rng(len(samples)).standard_normal(len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    noise = np.fft.irfft(white / np.sqrt(hertz.clip(100)), len(samples))
    return (samples + noise * samples.std() / noise.std() * 10 ** (-snr / 20)).astype(np.float32)


def with_echo(samples, seconds=0.4, ratio=3):
    """An echo that falls by 60 dB in `seconds`, and is `ratio` dB below the direct sound."""
    times = np.arange(int(seconds * RATE)) / RATE
    response = np.random.default_rng(0).standard_normal(len(times)) * 10 ** (-3 * times / seconds)
    response *= 10 ** (-ratio / 20) / np.linalg.norm(response)
    response[0] = 1
    size = len(samples) + len(response)
    echoed = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size), size)
    return echoed[: len(samples)].astype(np.float32)
