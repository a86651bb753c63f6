"""A phoneme with its duration, pitch and energy, and the edits that every control is made of."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastspeech2.audio.spectra import Floats
from fastspeech2.score.controls import check_controls
from fastspeech2.text.symbols import GAPS, is_vowel

MIN_PITCH_HZ, MAX_PITCH_HZ = 20, 2400
# Speaking rounds to these, as the JSON does, so a saved Score gives the same samples.
DECIMALS = {"duration": 5, "pitch": 1, "energy": 1}
MAX_NATURAL_SPEED = 1.5  # the fastest that a model says well
# Beyond that speed, vowels and pauses give up more time than consonants, which tell words apart.
VOWEL_EXPONENT, PAUSE_EXPONENT = 0.35, 1.3

Values = NDArray[np.float64]


class Adjustable(ABC):
    """Gives `adjust` to a Score and to each of its parts."""

    def adjust(
        self,
        *,
        speed: float = 1.0,
        pitch: float = 0.0,
        pitch_range: float = 1.0,
        energy: float = 0.0,
    ) -> None:
        """Edit in place. `speed` and `pitch_range` are factors, `pitch` semitones, `energy` dB."""
        check_controls(speed=speed, pitch=pitch, pitch_range=pitch_range, energy=energy)
        for phrase in self._phrases():
            scale(phrase, speed, pitch, pitch_range, energy)

    @abstractmethod
    def _phrases(self) -> list[list["Segment"]]:
        """Return the segments, in groups that each keep their own median pitch."""


@dataclass
class Segment(Adjustable):
    """A phoneme, or a gap between words. Its contours are stretched to fill its duration."""

    symbol: str
    duration: float  # seconds
    pitch: list[float]  # Hz, and 0 where unvoiced
    energy: list[float]  # dB of full scale

    def __deepcopy__(self, memo: object) -> "Segment":
        """Many times as fast as the default, which visits every number."""
        return Segment(self.symbol, self.duration, list(self.pitch), list(self.energy))

    def _phrases(self) -> list[list["Segment"]]:
        return [[self]]


def rounded_contours(segments: Sequence[Segment]) -> tuple[Floats, Floats]:
    """[points] each: the segments' pitch and energy, joined and rounded."""
    pitch = _joined([segment.pitch for segment in segments]).round(DECIMALS["pitch"])
    energy = _joined([segment.energy for segment in segments]).round(DECIMALS["energy"])
    return pitch.astype(np.float32), energy.astype(np.float32)


def voiced_pitch(segments: Sequence[Segment]) -> Values:
    """Return the pitch of every voiced point, in Hz."""
    hertz = _joined([segment.pitch for segment in segments])
    return hertz[hertz > 0]


def durations_at(segments: Sequence[Segment], speed: float) -> list[float]:
    """The segments' seconds at a speed. Together they last exactly 1 / speed as long."""
    seconds = [segment.duration / speed for segment in segments]
    if speed <= MAX_NATURAL_SPEED or not any(seconds):
        return seconds
    if sum(segment.symbol in GAPS for segment in segments) < 2:  # one word keeps its proportions
        return seconds
    exponents = [
        PAUSE_EXPONENT if s.symbol in GAPS else VOWEL_EXPONENT * is_vowel(s.symbol)
        for s in segments
    ]
    weights = np.multiply(seconds, (MAX_NATURAL_SPEED / speed) ** np.array(exponents))
    return (weights * (sum(seconds) / weights.sum())).tolist()


def scale(
    segments: Sequence[Segment],
    speed: float = 1.0,
    pitch: float = 0.0,
    pitch_range: float = 1.0,
    energy: float = 0.0,
) -> None:
    """Apply the four controls. The pitch range widens around the median, which stays put."""
    if (speed, pitch, pitch_range, energy) == (1, 0, 1, 0):
        return
    voiced = voiced_pitch(segments) if pitch or pitch_range != 1 else ()
    median = float(np.median(voiced)) if len(voiced) else None
    for segment, seconds in zip(segments, durations_at(segments, speed), strict=True):
        segment.duration = seconds
        if median:
            moved = median * 2 ** (pitch / 12)
            segment.pitch = [
                min(max(moved * (hertz / median) ** pitch_range, MIN_PITCH_HZ), MAX_PITCH_HZ)
                if hertz > 0
                else hertz
                for hertz in segment.pitch
            ]
        if energy:
            segment.energy = [level + energy for level in segment.energy]


def bend(
    segments: Sequence[Segment], times: ArrayLike, pitch: ArrayLike, energy: ArrayLike = 0.0
) -> None:
    """Add semitones and dB, interpolated between `times`, in seconds from the start."""
    at, semitones, decibels = np.broadcast_arrays(times, pitch, energy)
    pitches, energies = [s.pitch for s in segments], [s.energy for s in segments]
    hertz = _joined(pitches) * 2 ** (np.interp(point_times(segments, "pitch"), at, semitones) / 12)
    hertz = np.where(hertz > 0, hertz.clip(MIN_PITCH_HZ, MAX_PITCH_HZ), hertz)
    levels = _joined(energies) + np.interp(point_times(segments, "energy"), at, decibels)
    new_pitch, new_energy = divided(hertz, map(len, pitches)), divided(levels, map(len, energies))
    for segment, *contours in zip(segments, new_pitch, new_energy, strict=True):
        segment.pitch, segment.energy = contours


def starts(segments: Sequence[Segment]) -> Values:
    """[segments + 1], in seconds: each segment's start, and then the end."""
    return np.cumsum([0, *(segment.duration for segment in segments)])


def divided(values: np.ndarray, sizes: Iterable[int]) -> list[list[float]]:
    """Cut a joined contour into one for each segment."""
    points = values.tolist()
    return [points[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def _joined(contours: list[list[float]]) -> Values:
    points: list[float] = []
    for contour in contours:
        points.extend(contour)
    return np.fromiter(points, float, len(points))


def point_times(segments: Sequence[Segment], contour: Literal["pitch", "energy"]) -> Values:
    """[points], in seconds. Each contour's points are spread evenly over its segment."""
    counts = np.array([len(getattr(segment, contour)) for segment in segments], int)
    rows = starts(segments)[:-1], [s.duration for s in segments], counts, counts.cumsum() - counts
    start, duration, count, first = np.array(rows).repeat(counts, 1)
    return start + duration * (np.arange(len(first)) - first + 0.5) / count
