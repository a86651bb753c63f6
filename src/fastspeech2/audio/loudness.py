"""Loudness by ITU-R BS.1770: measuring it, and bringing speech to a given loudness."""

import math
from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from itertools import accumulate, pairwise
from tempfile import SpooledTemporaryFile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastspeech2.audio.k_weighting import k_weights
from fastspeech2.audio.limiter import amplify
from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import input_log

STEPS_PER_SECOND, STEPS_PER_BLOCK = 10, 4
OFFSET_LU, RELATIVE_GATE_LU = -0.691, -10
# Below the loudest block. The standard's gate at -70 LUFS lies about there after the gain.
SILENCE_GATE_LU = -55
MAX_HELD_BYTES = 8_000_000  # in memory; more waits in a temporary file
TRIAL_SECONDS = 20  # of a section, on which the limiter's effect on the loudness is measured
MAX_TRIALS = 4
TOLERANCE_LU, MAX_ERROR_LU = 0.1, 0.5


class Meter:
    """Measures integrated loudness. It weights each 100 ms by FFT, as NumPy has no IIR filter."""

    def __init__(self, rate: int):
        self._rate, self._step = rate, rate // STEPS_PER_SECOND
        self._rest = np.zeros(0, np.float32)  # less than a step
        self._powers = array("f")

    def add(self, samples: Floats) -> None:
        samples = np.concatenate([self._rest, samples])
        whole = len(samples) - len(samples) % self._step
        self._rest = samples[whole:]
        steps = samples[:whole].reshape(-1, self._step)
        parts = np.fft.rfft(steps, norm="forward").view(np.float32)
        self._powers.frombytes(np.vecdot(parts * parts, _weights(self._rate)).tobytes())

    def lufs(self) -> float:
        """Minus infinity for silence. Less than one block counts as a block."""
        powers = np.array(self._powers, float)
        if not powers.any():
            return -math.inf
        blocks = sliding_window_view(powers, min(STEPS_PER_BLOCK, len(powers))).mean(1)
        audible = blocks[blocks > blocks.max() * 10 ** (SILENCE_GATE_LU / 10)]
        loud = blocks[blocks > audible.mean() * 10 ** (RELATIVE_GATE_LU / 10)]
        return OFFSET_LU + 10 * math.log10(loud.mean())


class Normaliser:
    """Holds chunks until `release` gives them back at the loudness, all with one gain."""

    def __init__(self, rate: int, lufs: float, peak_db: float):
        self._rate, self._lufs, self._peak_db = rate, lufs, peak_db
        self._file = SpooledTemporaryFile(MAX_HELD_BYTES)  # noqa: SIM115 (`close` closes it)
        self._meter, self._sizes = Meter(rate), list[int]()
        self.seconds = 0.0  # that it holds

    def add(self, samples: Floats) -> None:
        samples = np.ascontiguousarray(samples, np.float32)
        self._meter.add(samples)
        self._file.write(samples.data)
        self._sizes.append(len(samples))
        self.seconds += len(samples) / self._rate

    def release(self) -> Iterator[Floats]:
        gain_db, sizes = self._gain_db(), self._sizes
        self._meter, self._sizes, self.seconds = Meter(self._rate), [], 0.0
        for samples in self._read(sizes):
            yield amplify(samples, self._rate, gain_db, self._peak_db)
        self._file.seek(0)

    def apply(self, chunks: Iterable[Floats], section_seconds: float) -> Iterator[Floats]:
        """Add the chunks, and release them whenever it holds a section."""
        with closing(self):
            for chunk in chunks:
                self.add(chunk)
                if self.seconds >= section_seconds:
                    yield from self.release()
            yield from self.release()

    def close(self) -> None:
        self._file.close()

    def _gain_db(self) -> float:
        """Limiting lets more of the quiet blocks through the gate, so the gain is tried first."""
        if not math.isfinite(wanted := self._lufs - self._meter.lufs()):
            return 0
        limit = TRIAL_SECONDS * self._rate
        ends = (min(end, limit) for end in accumulate(self._sizes, initial=0))
        trial = [*self._read(b - a for a, b in pairwise(ends) if a < b)]
        if not math.isfinite(goal := measure(trial, self._rate) + wanted):
            return wanted
        gain_db = wanted
        for _ in range(MAX_TRIALS):
            louder = (amplify(samples, self._rate, gain_db, self._peak_db) for samples in trial)
            if abs(error := goal - measure(louder, self._rate)) < TOLERANCE_LU:
                break
            gain_db += error
        if error > MAX_ERROR_LU:
            input_log.warning("the peaks keep the speech %.1f LU under its loudness", error)
        return gain_db

    def _read(self, sizes: Iterable[int]) -> Iterator[Floats]:
        self._file.seek(0)
        for size in sizes:
            yield np.frombuffer(self._file.read(size * np.float32().itemsize), np.float32)


def measure(chunks: Iterable[Floats], rate: int) -> float:
    """The integrated loudness in LUFS."""
    meter = Meter(rate)
    for chunk in chunks:
        meter.add(chunk)
    return meter.lufs()


@cache
def _weights(rate: int) -> Floats:
    """For the real and the imaginary part of each bin of a step."""
    return np.repeat(2 * k_weights(rate // STEPS_PER_SECOND, rate) ** 2, 2).astype(np.float32)
