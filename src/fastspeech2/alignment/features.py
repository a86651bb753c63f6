"""What the aligner hears of a recording: its speech, whatever the level, microphone and room."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastspeech2.alignment.forward_backward import STATES
from fastspeech2.audio.spectra import Floats
from fastspeech2.text.symbols import GAPS

Mask = NDArray[np.bool_]
Norm = tuple[Floats, Floats]  # the mean and spread of cepstra

REACH = 36  # frames from a syllable, beyond which there is no speech
NEAR = 10  # frames from a syllable, within which nearly all is speech
RANGE = 60  # dB below its peak, beyond which a recording has been muted
TRUST = 100  # frames' worth of belief that a clip sounds like its speaker's others


@dataclass(frozen=True)
class AlignerInput:
    """One clip as the aligner sees it."""

    symbols: Sequence[str]
    frames: Floats  # [frames, dimensions], without those of long silences
    kept: Mask  # [the clip's frames]: which those are
    silent: Mask  # [frames]: plainly no more than the room


class AlignerFeatures(NamedTuple):
    cepstra: Floats  # [frames, CEPSTRA]
    energy: Floats  # [frames], dB
    pitch: Floats  # [frames], 0 if unvoiced

    def speech(self) -> Floats:
        """[some frames, CEPSTRA]"""
        return self.cepstra[self._within(NEAR) & ~self._muted()]

    def aligner_input(self, symbols: Sequence[str], norm: Norm) -> AlignerInput:
        """Normalised, with slope and curvature. A clip's own mean takes out its microphone."""
        speech = self.speech()
        mean = (speech.sum(0) + TRUST * norm[0]) / (len(speech) + TRUST)
        x = np.pad((self.cepstra - mean) / norm[1], ((2, 2), (0, 0)), "edge")
        parts = [x[2:-2], x[3:-1] - x[1:-3], x[4:] - 2 * x[2:-2] + x[:-4]]
        kept = self._within(REACH)
        kept |= not fits(symbols, int(kept.sum()))
        silent = self._muted() | (~self._within(NEAR) & ~_above_floor(self.energy))
        return AlignerInput(symbols, np.hstack(parts, dtype=np.float32)[kept], kept, silent[kept])

    def _muted(self) -> Mask:
        return self.energy < self.energy.max() - RANGE

    def _within(self, reach: int) -> Mask:
        """[frames]: near a syllable. That outlasts a click, and is voiced or louder than breath."""
        held = _spans(self.energy, 3).min(1)
        voiced = _spans(self.pitch > 0, 2).all(1) & _above_floor(held)
        return _spans(held >= held.max() - np.where(voiced, 30, 12), reach).max(1)


def fits(symbols: Sequence[str], frames: int) -> bool:
    return frames >= STATES * sum(symbol not in GAPS for symbol in symbols)


def norm_of(sounds: Sequence[AlignerFeatures]) -> Norm:
    """Of one speaker. The spread leaves out what differs from clip to clip."""
    parts = [sound.speech() for sound in sounds]
    spread = np.vstack([part - part.mean(0) for part in parts]).std(0)
    return np.vstack(parts).mean(0), spread + 1e-3


def _above_floor(energy: Floats) -> Mask:
    return energy > np.percentile(energy, 5) + 6


def _spans(values: np.ndarray, reach: int) -> np.ndarray:
    """[frames, 2 * reach + 1]: the values around each frame."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)
