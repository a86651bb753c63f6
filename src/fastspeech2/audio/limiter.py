"""A gain that keeps the true peaks, which may lie between the samples, under a ceiling."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastspeech2.audio.k_weighting import k_weights
from fastspeech2.audio.spectra import Floats

BLOCKS_PER_SECOND = 1000  # the gain is set once for each
# The gain falls over twice this many before a peak, and rises likewise after it. Faster fades
# distort more, so each is used only where the one before cannot reach the loudness.
FADE_BLOCKS = (4, 1, 0)
BATCH_BLOCKS = 32  # a product of more would wake BLAS's threads, which costs more than it saves
OVERSAMPLING = 4
MARGIN_SAMPLES = 12  # that the filters read to each side
MAX_OVERSHOOT = 2  # of a true peak over the highest sample, as a factor
MAX_MAKE_UP = 3  # a factor
MAX_SHORTFALL = 1.01  # of the energy, as a factor


def amplify(samples: Floats, rate: int, gain_db: float, ceiling_db: float) -> Floats:
    """Apply the gain, and turn down the peaks. The rest is raised to make up the loudness lost."""
    gain, ceiling = 10 ** (gain_db / 20), 10 ** (ceiling_db / 20)
    if gain * MAX_OVERSHOOT * np.abs(samples).max(initial=0) <= ceiling:
        return samples * np.float32(gain)
    size = rate // BLOCKS_PER_SECOND
    extra = -len(samples) % (size * BATCH_BLOCKS)
    padded = np.pad(samples, (MARGIN_SAMPLES, extra + MARGIN_SAMPLES))
    peaks, energies = _measure(padded, size, rate)
    gains = _gains(peaks / ceiling, energies, gain)
    result = np.multiply.outer(np.diff(gains), np.arange(size, dtype=np.float32) / size)
    result += gains[:-1, None]
    result *= padded[MARGIN_SAMPLES:-MARGIN_SAMPLES].reshape(-1, size)
    return result.ravel()[: len(samples)]


def _gains(peaks: Floats, energies: Floats, gain: float) -> Floats:
    """The gain at each edge of a block. `peaks` are relative to the ceiling."""
    wanted = gain**2 * float(energies.sum())
    for fade in FADE_BLOCKS:
        allowed, made_up = 1 / np.maximum(_held(peaks, fade), 1e-9), gain
        while made_up < gain * MAX_MAKE_UP:
            # No mean exceeds what a peak allows, because `_held` spreads it as wide as the fade.
            gains = np.convolve(np.minimum(allowed, made_up), _window(fade), "valid")
            shortfall = wanted / float((gains[1:] * gains[:-1] * energies).sum())
            if not shortfall > MAX_SHORTFALL:
                return gains
            made_up *= shortfall**0.6
    return gains


def _measure(padded: Floats, size: int, rate: int) -> tuple[Floats, Floats]:
    """The true peak and the weighted energy of each block."""
    windows = sliding_window_view(padded, size + 2 * MARGIN_SAMPLES)[::size]
    batches = windows.reshape(-1, BATCH_BLOCKS, windows.shape[1]).transpose(0, 2, 1)
    filters, peaks, energies = _filters(size, rate), [], []
    for start in range(0, len(batches), BATCH_BLOCKS):  # a second at a time stays in the cache
        filtered = filters @ np.ascontiguousarray(batches[start : start + BATCH_BLOCKS])
        filtered *= filtered
        energies.append(filtered[:, :size].sum(1))
        peaks.append(filtered[:, size:].max(1))
    return np.sqrt(np.concatenate(peaks).ravel()), np.concatenate(energies).ravel()


@cache
def _filters(size: int, rate: int) -> Floats:
    """A matrix from a block with its margins to the block weighted, and then to it oversampled."""
    points = np.arange(size * OVERSAMPLING) / OVERSAMPLING + MARGIN_SAMPLES
    distance = points[:, None] - np.arange(size + 2 * MARGIN_SAMPLES)
    window = np.cos(np.pi / 2 * np.minimum(np.abs(distance) / MARGIN_SAMPLES, 1))
    impulse = np.fft.irfft(k_weights(rate, rate))
    weighting = (impulse[distance.astype(int)] * window)[::OVERSAMPLING]
    return np.vstack([weighting, np.sinc(distance) * window], dtype=np.float32)


def _held(peaks: Floats, fade: int) -> Floats:
    """The highest peak near each edge of a block, and near `fade` more edges at each end."""
    padded, width = np.pad(peaks, 2 * fade + 1), 2 * fade + 2
    size = len(padded) - width + 1
    return np.max([padded[shift : shift + size] for shift in range(width)], 0)


@cache
def _window(fade: int) -> Floats:
    window = np.hanning(2 * fade + 3)[1:-1]
    return (window / window.sum()).astype(np.float32)
