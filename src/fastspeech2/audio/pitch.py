"""F0 and voicing by normalised autocorrelation and a best path (after Boersma, 1993)."""

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.source_filter import phase_of
from fastspeech2.audio.spectra import RATE, Floats, energy, hann, windows

LOWEST, HIGHEST = 60, 600  # Hz
WINDOW = 1024
CANDIDATES = 5
VOICING = 0.5  # the correlation above which a frame is more likely voiced than not
JUMP_COST = 0.6  # per octave between neighbouring frames
SWITCH_COST = 0.2  # between voiced and unvoiced


def track(samples: Floats, rate: int = RATE) -> Floats:
    """[frames]: F0 in Hz, and 0 where there is none."""
    hertz, strength = _candidates(samples, rate)
    level = energy(samples)
    unvoiced = VOICING + np.clip((level.max() - 32 - level) / 20, 0, 1)
    pitch = _best_path(hertz, strength, unvoiced)
    if pitch.any():  # once more, knowing the range: strays from it are mostly octave errors
        octaves = np.log2(hertz / np.median(pitch[pitch > 0]))
        stray = np.maximum(octaves - 1.2, -0.7 - octaves)  # speakers rise further than they fall
        pitch = _best_path(hertz, strength - 0.8 * stray.clip(0), unvoiced)
    return pitch


def glottal_phase(samples: Floats, pitch: Floats, rate: int = RATE) -> NDArray[np.float64]:
    """[frames]: how far, in cycles, the recording's pulses run ahead of those that `pitch` gives.

    With this added, a source has its pulses where the recording has them.
    """
    voiced = np.flatnonzero(pitch)
    if not len(voiced):
        return np.zeros(len(pitch))
    turn = np.exp(-2j * np.pi * (phase_of(pitch, rate) % 1).astype(np.float32))
    periods = (np.arange(WINDOW) - WINDOW / 2).astype(np.float32) * pitch[voiced, None] / rate
    taper = np.cos(np.pi / 3 * periods.clip(-1.5, 1.5)) ** 2  # three periods reject harmonics

    def fundamental(signal: Floats) -> NDArray[np.complex64]:
        return (windows(signal * turn, WINDOW)[voiced] * taper).sum(1)

    drift = np.angle(fundamental(samples))
    # High frequencies burst when the glottis closes, at a steady offset from the fundamental.
    bursts = np.abs(np.diff(samples, prepend=samples[:1]))
    offset = np.angle(np.sum(fundamental(bursts) * np.exp(-1j * drift)))
    return np.interp(np.arange(len(pitch)), voiced, np.unwrap(drift) + offset) / (2 * np.pi)


def _candidates(samples: Floats, rate: int) -> tuple[Floats, Floats]:
    """[frames, CANDIDATES] each: the frequencies and heights of the autocorrelation's peaks."""
    size, longest = 3 * WINDOW // 2, rate // LOWEST + 2
    frames = windows(samples, WINDOW)
    power = np.abs(np.fft.rfft((frames - frames.mean(1, keepdims=True)) * hann(WINDOW), size)) ** 2
    bins = np.fft.rfftfreq(size, 1 / rate)
    power *= np.interp(bins, [30, 60, 1000, 4000], [0, 1, 1, 0.05]).astype(np.float32)
    taper = np.fft.irfft(np.abs(np.fft.rfft(hann(WINDOW), size)) ** 2)[:longest]
    r = np.fft.irfft(power)[:, :longest] / taper
    r /= r[:, :1] + 1e-12

    shortest = rate // HIGHEST
    left, middle, right = r[:, shortest - 1 : -2], r[:, shortest:-1], r[:, shortest + 1 :]
    is_peak = (middle > left) & (middle >= right)
    shift = is_peak * (right - left) / np.maximum(2 * (2 * middle - left - right), 1e-9)
    hertz = (rate / (np.arange(shortest, longest - 1) + shift)).astype(np.float32)
    # Every multiple of the period is a peak too, so shorter ones are slightly preferred.
    strength = np.where(is_peak, middle.clip(max=1) + 0.02 * np.log2(hertz / 150), -9)
    best = np.argpartition(-strength, CANDIDATES, axis=1)[:, :CANDIDATES]
    return np.take_along_axis(hertz, best, 1), np.take_along_axis(strength, best, 1)


def _best_path(hertz: Floats, strength: Floats, unvoiced: Floats) -> Floats:
    octaves = np.log2(hertz)
    costs = np.full((len(hertz) - 1, CANDIDATES + 1, CANDIDATES + 1), SWITCH_COST)  # [t, to, from]
    costs[:, :-1, :-1] = JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, -1, -1] = 0
    totals = np.column_stack([strength, unvoiced]).astype(np.float64)
    for t, cost in enumerate(costs):
        totals[t + 1] += (totals[t] - cost).max(1)
    path = [totals[-1].argmax()]
    for t in reversed(range(len(costs))):
        path.append((totals[t] - costs[t, path[-1]]).argmax())
    return np.pad(hertz, ((0, 0), (0, 1)))[np.arange(len(hertz)), path[::-1]].astype(np.float32)
