"""Takes noise, echo and rumble out of a recording, and brightens a dull one.

Every step is a real gain on the spectrum, so each glottal pulse stays where it was.
"""

import numpy as np

from fastspeech2.audio.conditions import (
    CLEAN,
    ECHO_LAGS,
    FFT_SIZE,
    Conditions,
    noise_of,
    smooth,
    sounding_power,
)
from fastspeech2.audio.spectra import RATE, Floats, istft, stft

MIN_GAIN = 0.1  # a deeper cut takes weak consonants with it
MAX_NOISE_RATIO = 3  # of a clip's noise to its speaker's: a clip with no pause would lose speech
ECHO_RATIO = 2  # of the echo's mean power to what the fastest falls show
MEMORY = 0.9  # the last frame's share in the estimate of a frame's speech
SHELF_HZ = 250, 2000  # between which the brightening rises
MAX_RUMBLE_HZ = 70  # it includes the mains' hum


def clean(samples: Floats, conditions: Conditions, rate: int = RATE) -> Floats:
    """samples: in whole frames, at the level at which the conditions were measured."""
    if conditions == CLEAN:
        return samples
    spectrum = stft(np.pad(samples, FFT_SIZE, "reflect"), FFT_SIZE)
    if conditions.noise or conditions.echo:
        power = np.abs(spectrum) ** 2
        spectrum *= _wiener_gains(power, _echo(power, conditions) + _noise(samples, conditions))
    return istft(spectrum * _equaliser(conditions, rate))[FFT_SIZE:-FFT_SIZE]


def without_rumble(samples: Floats, rate: int = RATE) -> Floats:
    """For finding an unknown voice's pitch. The deepest voice is still found by its harmonics."""
    is_kept = np.fft.rfftfreq(len(samples), 1 / rate) > MAX_RUMBLE_HZ
    return np.fft.irfft(np.fft.rfft(samples) * is_kept, len(samples)).astype(np.float32)


def _echo(power: Floats, conditions: Conditions) -> Floats:
    """[frames, bins]: the power of the echo of earlier frames."""
    echo, smoothed = np.zeros_like(power), smooth(power, 3, 3)
    for lag, share in zip(ECHO_LAGS, conditions.echo, strict=False):
        np.maximum(echo[lag:], ECHO_RATIO * share * smoothed[:-lag], out=echo[lag:])
    return echo


def _noise(samples: Floats, conditions: Conditions) -> Floats | float:
    if not conditions.noise:
        return 0
    most = MAX_NOISE_RATIO * np.array(conditions.noise, np.float32)
    return np.minimum(noise_of(sounding_power(samples)), most)


def _wiener_gains(power: Floats, interference: Floats) -> Floats:
    """Decision-directed (Ephraim and Malah, 1984), with a second step that removes its lag."""
    gains, speech = np.empty_like(power), np.zeros_like(power[0])
    for gain, now, unwanted in zip(gains, power, interference + 1e-12, strict=True):
        speech = MEMORY * speech + (1 - MEMORY) * np.maximum(now - unwanted, 0)
        first = speech / (speech + unwanted)
        speech = first**2 * now
        expected = speech + first * unwanted
        gain[:] = expected / (expected + unwanted)
    return gains.clip(MIN_GAIN)


def _equaliser(conditions: Conditions, rate: int) -> Floats:
    """[bins]: the gains that remove rumble and dullness."""
    hertz = np.fft.rfftfreq(FFT_SIZE, 1 / rate).clip(1)
    shelf = np.interp(np.log(hertz), np.log(SHELF_HZ), [0, conditions.dullness])
    high_pass = (1 + (conditions.cutoff / hertz) ** 12) ** -0.5
    return (high_pass * 10 ** (shelf / 20)).astype(np.float32)
