"""F0 and voicing by normalised autocorrelation and a best path (after Boersma, 1993)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.source_filter import phase_of
from fastspeech2.audio.spectra import RATE, Floats, energy, hann, windows

MIN_TRACKED_HZ, MAX_TRACKED_HZ = 60, 600  # for a speaker whose range is not known
POSSIBLE_HZ = 40, 1000  # for any speaker
WINDOW_SAMPLES = 1024
CANDIDATES = 5
VOICING_THRESHOLD = 0.5  # the correlation above which a frame is more likely voiced than not
JUMP_COST = 0.6  # per octave between neighbouring frames
SWITCH_COST = 0.2  # between voiced and unvoiced


class Range(NamedTuple):
    """A speaker's usual pitch, in Hz. Candidates outside it are mostly octave errors."""

    low: float
    high: float

    def cost(self, hertz: Floats) -> Floats:
        return 0.8 * np.log2(np.maximum(hertz / self.high, self.low / hertz)).clip(0)


def range_of(clips: list[Floats], rate: int = RATE) -> Range:
    """Estimate a speaker's range, in quarter octaves so that one more clip seldom changes it."""
    found = [_best_path(*_candidates(clip, rate, *POSSIBLE_HZ), _unvoiced(clip)) for clip in clips]
    pitch = np.hstack([np.zeros(1), *found])
    if not pitch.any():
        return Range(MIN_TRACKED_HZ, MAX_TRACKED_HZ)
    # Octave errors hardly move the quartiles, and speakers rise further than they fall.
    octaves = np.log2(np.percentile(pitch[pitch > 0], [25, 75])) + [-0.5, 1.0]
    return Range(*(2 ** (np.round(4 * octaves) / 4)).round().tolist())


def track(samples: Floats, rate: int = RATE, usual: Range | None = None) -> Floats:
    """[frames]: F0 in Hz, and 0 where there is none. usual: the speaker's, or else the clip's."""
    search_range = (
        np.clip([usual.low / 1.1, usual.high * 1.5], *POSSIBLE_HZ)
        if usual
        else (MIN_TRACKED_HZ, MAX_TRACKED_HZ)
    )
    hertz, strength = _candidates(samples, rate, *map(int, search_range))
    unvoiced = _unvoiced(samples)
    if not usual:
        pitch = _best_path(hertz, strength, unvoiced)
        if not pitch.any():
            return pitch
        median = float(np.median(pitch[pitch > 0]))
        usual = Range(median / 2**0.7, median * 2**1.2)
    return _best_path(hertz, strength - usual.cost(hertz), unvoiced)


def glottal_phase(samples: Floats, pitch: Floats, rate: int = RATE) -> NDArray[np.float64]:
    """[frames]: how far, in cycles, the recording's pulses run ahead of those that `pitch` gives.

    With this added, a source has its pulses where the recording has them.
    """
    voiced = np.flatnonzero(pitch)
    if not len(voiced):
        return np.zeros(len(pitch))
    turn = np.exp(-2j * np.pi * phase_of(pitch, rate))
    periods = (
        (np.arange(WINDOW_SAMPLES) - WINDOW_SAMPLES / 2).astype(np.float32)
        * pitch[voiced, None]
        / rate
    )
    taper = np.cos(np.pi / 3 * periods.clip(-1.5, 1.5)) ** 2  # three periods reject harmonics

    def fundamental(signal: Floats) -> NDArray[np.complex64]:
        return (windows(signal * turn, WINDOW_SAMPLES)[voiced] * taper).sum(1)

    drift = np.angle(fundamental(samples))
    # High frequencies burst when the glottis closes, at a steady offset from the fundamental.
    bursts = np.abs(np.diff(samples, prepend=samples[:1]))
    offset = np.angle(np.sum(fundamental(bursts) * np.exp(-1j * drift)))
    return np.interp(np.arange(len(pitch)), voiced, np.unwrap(drift) + offset) / (2 * np.pi)


def _unvoiced(samples: Floats) -> Floats:
    """[frames]: the strength of having no pitch, which is greater where it is quiet."""
    level = energy(samples)
    return VOICING_THRESHOLD + np.clip((level.max() - 32 - level) / 20, 0, 1)


def _candidates(samples: Floats, rate: int, lowest: int, highest: int) -> tuple[Floats, Floats]:
    """[frames, CANDIDATES] each: the frequencies and heights of the autocorrelation's peaks."""
    max_lag = rate // lowest + 2
    width = max(
        WINDOW_SAMPLES, 128 * round(2.4 * max_lag / 128)
    )  # a low pitch needs a longer window
    size, frames = 3 * width // 2, windows(samples, width)
    # NumPy's transforms are several times slower if they have to pad, convert, or leave unscaled.
    padded = np.zeros((len(frames), size), np.float32)
    np.multiply(frames - frames.mean(1, keepdims=True), size * hann(width), out=padded[:, :width])
    power = np.abs(np.fft.rfft(padded, norm="forward")) ** 2
    bins = np.fft.rfftfreq(size, 1 / rate)
    power *= np.interp(bins, [30, 60, 1000, 4000], [0, 1, 1, 0.05]).astype(np.float32)
    taper = np.fft.irfft(np.abs(np.fft.rfft(hann(width), size)) ** 2)[:max_lag]
    r = np.fft.irfft(power.astype(np.complex64))[:, :max_lag] / taper.astype(np.float32)
    r /= r[:, :1] + 1e-12

    min_lag = rate // highest
    left, middle, right = r[:, min_lag - 1 : -2], r[:, min_lag:-1], r[:, min_lag + 1 :]
    is_peak = (middle > left) & (middle >= right)
    shift = is_peak * (right - left) / np.maximum(2 * (2 * middle - left - right), 1e-9)
    hertz = (rate / (np.arange(min_lag, max_lag - 1, dtype=np.float32) + shift)).astype(np.float32)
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
    for before, now, cost in zip(totals, totals[1:], costs, strict=False):
        now += np.maximum.reduce(before - cost, 1)
    path = [int(totals[-1].argmax())]
    for best in (totals[:-1, None] - costs).argmax(2)[::-1].tolist():
        path.append(best[path[-1]])
    return np.pad(hertz, ((0, 0), (0, 1)))[np.arange(len(hertz)), path[::-1]].astype(np.float32)
