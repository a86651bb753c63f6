"""Loudness: normalising a recording, following a planned energy, and limiting peaks."""

import numpy as np

from fastspeech2.audio import spectra
from fastspeech2.audio.source_filter import to_samples
from fastspeech2.audio.spectra import HOP, Floats, hann
from fastspeech2.errors import InputError

SPEECH_DB = -23.0  # dB of full scale, over the frames with speech
SYLLABLE_FRAMES = 16  # frames: about a syllable
LIMITER_KNEE = 0.9  # of full scale


def normalise(samples: Floats) -> Floats:
    """A recording at SPEECH_DB, in whole frames."""
    samples = np.pad(samples - samples.mean(), (0, -len(samples) % HOP))
    level = spectra.energy(samples)
    if level.max() < spectra.SILENCE_DB + 10:
        raise InputError("it is silent")
    speech = 10 ** (level[level > level.max() - 30] / 10)
    return samples * np.float32(10 ** (SPEECH_DB / 20) / np.sqrt(speech.mean()))


def follow(samples: Floats, energy: Floats) -> Floats:
    """Brings each syllable to the dB asked for. Moving the pitch alone would shift it by 1 or 2."""
    frames = samples.reshape(-1, HOP)
    have, want = (
        np.convolve(power, hann(SYLLABLE_FRAMES))[SYLLABLE_FRAMES // 2 :][: len(energy)] + 1e-30
        for power in (np.vecdot(frames, frames) / HOP, 10 ** (energy / 10))
    )
    gain = to_samples(np.sqrt(want / have).clip(0.25, 4).astype(np.float32))
    return np.multiply(samples, gain, out=gain)


def limit(samples: Floats) -> Floats:
    """Bends the peaks above the knee in place, so that none clips."""
    if max(samples.max(), -samples.min()) <= LIMITER_KNEE:
        return samples
    (over,) = np.nonzero(np.abs(samples) > LIMITER_KNEE)
    excess = (np.abs(samples[over]) - LIMITER_KNEE) / (1 - LIMITER_KNEE)
    samples[over] = np.sign(samples[over]) * (
        LIMITER_KNEE + 0.99 * (1 - LIMITER_KNEE) * np.tanh(excess)
    )
    return samples
