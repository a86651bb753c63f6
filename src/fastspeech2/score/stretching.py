"""Stretching each segment's contours to its frames, for all of a sentence's segments at once."""

import numpy as np
from numpy.typing import ArrayLike

from fastspeech2.audio.spectra import SILENCE_DB
from fastspeech2.score.segment import Values

MIN_POWER = 1e-20  # that of the lowest energy that a Score may have


class Stretch:
    """Maps the joined points of some segments to their frames. No segment affects another."""

    def __init__(self, points: ArrayLike, frames: ArrayLike):
        """points, frames: [segments], how many each has."""
        counts = np.array([points, frames])
        firsts = counts.cumsum(1) - counts
        # [frames] each, for the frame's segment: its first point and frame, and their numbers.
        self._first, first_frame = firsts.repeat(counts[1], 1)
        self._points, self._frames = counts.repeat(counts[1], 1)
        self._index = np.arange(len(first_frame)) - first_frame
        self._density = self._points / self._frames  # points in each frame

    def pitch(self, hertz: np.ndarray) -> Values:
        """[points] to [frames]. A frame is voiced if its nearest point is."""
        (voiced,) = hertz.nonzero()
        if not len(voiced):
            return np.zeros(len(self._index))
        middles = self._middles()
        is_voiced = (self._points > 0) & (_at(middles, hertz != 0) >= 0.5)
        first = voiced.take(voiced.searchsorted(self._first), mode="clip")
        last = voiced[voiced.searchsorted(self._first + self._points) - 1]
        stretched = np.interp(middles.clip(first, last), voiced, hertz[voiced])
        return stretched * is_voiced

    def energy(self, decibels: np.ndarray) -> Values:
        """[points] to [frames]. Squeezing averages the power, so that no short peak is missed."""
        if not len(decibels):
            return np.full(len(self._index), SILENCE_DB)
        total = np.concatenate([[0], 10 ** (decibels.astype(float) / 10)]).cumsum()
        power = (_at(self._places(1), total) - _at(self._places(0), total)) / self._density.clip(1)
        squeezed = 10 * np.log10(np.maximum(power, MIN_POWER))
        stretched = np.where(self._density > 1, squeezed, _at(self._middles(), decibels))
        return np.where(self._points, stretched, SILENCE_DB)

    def _places(self, share: float) -> Values:
        """[frames]: how many points come before this share of each frame."""
        return self._first + (self._index + share) * self._points / self._frames

    def _middles(self) -> Values:
        """[frames]: the fractional index of the point in the middle of each frame."""
        return (self._places(0.5) - 0.5).clip(self._first, self._first + self._points - 1)


def _at(places: Values, values: np.ndarray) -> Values:
    return np.interp(places, np.arange(len(values)), values)
