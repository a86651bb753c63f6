"""What the tests measure in audio."""

import numpy as np

from fastspeech2.audio import pitch


def level(samples):
    return 10 * np.log10(np.mean(samples**2) + 1e-20)


def cut(speech, word):
    return speech.samples[int(word.start * speech.sample_rate) : int(word.end * speech.sample_rate)]


def semitones(samples):
    """For each frame, and NaN where it is unvoiced."""
    hertz = pitch.track(samples)
    return 12 * np.log2(np.where(hertz > 0, hertz, np.nan))


def shift(plain, moved):
    """In semitones, between two sounds of one length."""
    return np.nanmedian(semitones(moved) - semitones(plain))


def silence_after(speech, index):
    return speech.words[index + 1].start - speech.words[index].end
