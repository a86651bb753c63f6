"""The edits to a run of segments from which every control is made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from fastspeech2.score.score import Segment

LOWEST, HIGHEST = 20, 2400  # Hz

Values = NDArray[np.float64]


def voiced(segments: Sequence[Segment]) -> Values:
    """Every pitch that is sounded, in Hz."""
    return np.array([hertz for segment in segments for hertz in segment.pitch if hertz > 0])


def scale(
    segments: Sequence[Segment],
    speed: float = 1.0,
    pitch: float = 0.0,
    pitch_range: float = 1.0,
    energy: float = 0.0,
) -> None:
    """The range widens around the median, so that the pitch as a whole stays where it is."""
    sounded = voiced(segments) if pitch or pitch_range != 1 else ()
    middle = float(np.median(sounded)) if len(sounded) else None
    for segment in segments:
        segment.duration /= speed
        if middle:
            moved = middle * 2 ** (pitch / 12)
            segment.pitch = [
                min(max(moved * (hertz / middle) ** pitch_range, LOWEST), HIGHEST)
                if hertz > 0
                else hertz
                for hertz in segment.pitch
            ]
        if energy:
            segment.energy = [level + energy for level in segment.energy]


def bend(
    segments: Sequence[Segment], times: ArrayLike, pitch: ArrayLike, energy: ArrayLike = 0.0
) -> None:
    """Adds semitones and dB along lines through points at `times`, in seconds from the start."""
    at, semitones, decibels = np.broadcast_arrays(times, pitch, energy)
    for segment, start in zip(segments, starts(segments), strict=False):
        hertz = np.array(segment.pitch) * 2 ** (
            np.interp(_times(segment, start, len(segment.pitch)), at, semitones) / 12
        )
        segment.pitch = np.where(hertz > 0, hertz.clip(LOWEST, HIGHEST), hertz).tolist()
        change = np.interp(_times(segment, start, len(segment.energy)), at, decibels)
        segment.energy = (segment.energy + change).tolist()


def starts(segments: Sequence[Segment]) -> Values:
    """[segments + 1], in seconds: the last is the end."""
    return np.cumsum([0, *(segment.duration for segment in segments)])


def _times(segment: Segment, start: float, count: int) -> Values:
    return start + segment.duration * (np.arange(count) + 0.5) / max(count, 1)
