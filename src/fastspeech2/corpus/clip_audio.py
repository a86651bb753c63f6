"""A clip's samples, if it is fit to learn from."""

from pathlib import Path

import numpy as np

from fastspeech2.audio.decoding import Decoded, decode
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import Floats, hann
from fastspeech2.errors import InputError

MAX_CLIP_SECONDS = 60
MIN_VARIATION_DB = 9  # Noise, hum and rumble vary by under 6, and speech by over 16.
MAX_FLAT_SHARE = 0.01  # Unclipped speech has under 0.001 of its audible samples at an extreme.
MAX_PEAK_EXCESS = 1.8  # A few seconds of unclipped speech stay under 1.3.


def read_clip(path: Path, rate: int) -> Floats:
    """Mono, at `rate`. Raises InputError with what is wrong."""
    check_sound(sound := _decode(path))
    return resample(sound.mono(), sound.rate, rate)


def check_sound(sound: Decoded) -> None:
    if _variation(sound.mono(), sound.rate) < MIN_VARIATION_DB:
        raise InputError("it is silent, or only a steady noise")
    loudest = sound.channels[:, sound.channels.std(0).argmax()]
    loudest = loudest - np.median(loudest)
    if _flat_share(loudest) > MAX_FLAT_SHARE or _peak_excess(loudest) > MAX_PEAK_EXCESS:
        raise InputError("it is clipped: record it at a lower gain")


def _decode(path: Path) -> Decoded:
    try:
        return decode(path, MAX_CLIP_SECONDS)
    except FileNotFoundError as error:
        raise InputError("it is missing") from error
    except OSError as error:
        raise InputError(f"it is unreadable: {error.strerror}") from error


def _variation(samples: Floats, rate: int) -> float:
    """dB between loud and quiet twentieths of a second, from 200 to 3,500 Hz."""
    size = rate // 20
    frames = samples[: len(samples) // size * size].reshape(-1, size).astype(np.float64)
    power = np.abs(np.fft.rfft((frames - frames.mean(1, keepdims=True)) * hann(size)) / size) ** 2
    floor = 1e-3 * power.sum(1).mean() + 1e-10  # hides what hum leaks into the band, and dither
    levels = np.sort(10 * np.log10(power[:, 10:175].sum(1) + floor))
    clicks = min(2, len(levels) // 10)
    return levels[-1 - clicks] - np.percentile(levels, 15)


def _flat_share(samples: Floats) -> float:
    """The share of the samples that stay at an extreme, wherever a later gain has put that."""
    tops = (side >= 0.998 * side.max() for side in (samples, -samples))
    return sum(np.sum(top[1:] & top[:-1]) for top in tops) / _audible_count(samples)


def _peak_excess(samples: Floats) -> float:
    """How much commoner high sample values are than lower ones.

    This reveals clipping after lossy coding, which ripples the flat tops.
    """
    if len(np.unique(samples)) < 1000:  # coarse steps, as in µ-law, make the histogram uneven too
        return 0.0
    peak, total, piled = np.percentile(np.abs(samples), 99.9), 0.0, 0
    for side in (samples, -samples):
        counts, _ = np.histogram(side, 16, (0.3 * peak, 1.1 * peak))
        fewest = np.minimum.accumulate(counts)
        total += ((counts - fewest) / (fewest + 100))[5:].max()
        piled += (counts - fewest)[5:].sum()
    # The ratio grows with the clip's length and sample rate, so a few loud cycles could pass it.
    return total if piled > MAX_FLAT_SHARE * _audible_count(samples) else 0.0


def _audible_count(samples: Floats) -> int:
    return int(np.sum(np.abs(samples) > 0.05 * np.abs(samples).max()))
