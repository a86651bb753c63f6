"""Audio fingerprints, which recognise a recording but reveal nothing of its words.

Over a whole clip, the spectrum rises and falls from one hertz to the next by the exact phase of
every glottal pulse. Another reading of the same words has other phases, so a guess at the words
cannot be tested. A change of level, rate, codec or opening silence leaves most of it in place.
"""

from collections.abc import Iterable

import numpy as np

from fastspeech2.audio.spectra import Floats

BITS = 256
FREQUENCIES_HZ = 300 + 6 * np.arange(BITS)  # where speech is strong, and even a telephone keeps it
MAX_DIFFERENT_BITS = 80  # unrelated recordings differ in 128, give or take 8


def fingerprint(samples: Floats, rate: int) -> str:
    """A bit for each frequency, in hexadecimal: whether the spectrum is higher 1 Hz above it."""
    seconds = np.pad(samples, (0, -len(samples) % rate)).reshape(-1, rate)
    spectrum = np.abs(np.fft.rfft(seconds.sum(0, dtype=np.float64)))  # at each whole hertz
    return np.packbits(spectrum[FREQUENCIES_HZ + 1] > spectrum[FREQUENCIES_HZ]).tobytes().hex()


def is_fingerprint(entry: str) -> bool:
    """Voices and checkpoints before format 4 have short digests of transcripts instead."""
    return len(entry) == BITS // 4


class Fingerprints:
    """The fingerprints in a voice's `heard`, for testing whether it learned from a recording."""

    def __init__(self, heard: Iterable[str]):
        self._known = _bits("".join(filter(is_fingerprint, heard)))

    def __len__(self) -> int:
        return len(self._known)

    def __contains__(self, one: str) -> bool:
        distances = np.bitwise_count(self._known ^ _bits(one)).sum(1)
        return bool((distances <= MAX_DIFFERENT_BITS).any())


def _bits(digits: str) -> np.ndarray:
    """[fingerprints, BITS / 64]"""
    return np.frombuffer(bytes.fromhex(digits), np.uint64).reshape(-1, BITS // 64)
