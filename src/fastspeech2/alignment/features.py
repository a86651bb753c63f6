"""The aligner's input: a recording's cepstra, normalised for level, microphone and room."""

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

KEPT_RADIUS_FRAMES = 36  # from a syllable, beyond which there is no speech
SPEECH_RADIUS_FRAMES = 10  # from a syllable, within which nearly all is speech
MUTED_BELOW_PEAK_DB = 60  # a fainter frame was muted, and is not the room's silence
LOUD_BELOW_SPEECH_DB = 15  # a fainter voiced frame may be an echo or a creak
SPEAKER_PRIOR_FRAMES = 100  # the weight of the speaker's mean in a clip's own mean


@dataclass(frozen=True)
class AlignerInput:
    """One clip as the aligner sees it."""

    symbols: Sequence[str]
    frames: Floats  # [frames, dimensions], without those of long silences
    kept: Mask  # [the clip's frames]: which of them are in `frames`
    silent: Mask  # [frames]: clearly no louder than the room


class AlignerFeatures(NamedTuple):
    cepstra: Floats  # [frames, CEPSTRA]
    energy: Floats  # [frames], dB
    pitch: Floats  # [frames], 0 if unvoiced

    def speech(self) -> Floats:
        """[some frames, CEPSTRA]"""
        return self.cepstra[self._near_syllable(SPEECH_RADIUS_FRAMES) & ~self._muted()]

    def loud_voice(self) -> Mask:
        """[frames]"""
        level = np.percentile(self.energy[self.near_speech()], 90)
        return (self.pitch > 0) & (self.energy > level - LOUD_BELOW_SPEECH_DB)

    def near_speech(self) -> Mask:
        """[frames]: all but the long silences."""
        return self._near_syllable(KEPT_RADIUS_FRAMES)

    def aligner_input(self, symbols: Sequence[str], norm: Norm) -> AlignerInput:
        """Normalises the cepstra and adds deltas. The clip's own mean removes its microphone."""
        speech, weight = self.speech(), SPEAKER_PRIOR_FRAMES
        mean = (speech.sum(0) + weight * norm[0]) / (len(speech) + weight)
        x = np.pad((self.cepstra - mean) / norm[1], ((2, 2), (0, 0)), "edge")
        parts = [x[2:-2], x[3:-1] - x[1:-3], x[4:] - 2 * x[2:-2] + x[:-4]]
        kept = self.near_speech()
        kept |= not fits(symbols, int(kept.sum()))
        is_audible = self._near_syllable(SPEECH_RADIUS_FRAMES) | _above_floor(self.energy)
        silent = self._muted() | ~is_audible
        return AlignerInput(symbols, np.hstack(parts, dtype=np.float32)[kept], kept, silent[kept])

    def _muted(self) -> Mask:
        return self.energy < self.energy.max() - MUTED_BELOW_PEAK_DB

    def _near_syllable(self, radius: int) -> Mask:
        """[frames]. A syllable outlasts a click, and is voiced or louder than breath."""
        held = _windows(self.energy, 3).min(0)
        voiced = _windows(self.pitch > 0, 2).all(0) & _above_floor(held)
        return _windows(held >= held.max() - np.where(voiced, 30, 12), radius).max(0)


def fits(symbols: Sequence[str], frames: int) -> bool:
    return frames >= STATES * sum(symbol not in GAPS for symbol in symbols)


def norm_of(sounds: Sequence[AlignerFeatures]) -> Norm:
    """One speaker's norm. The spread leaves out what differs from clip to clip."""
    parts = [sound.speech() for sound in sounds]
    spread = np.vstack([part - part.mean(0) for part in parts]).std(0)
    return np.vstack(parts).mean(0), spread + 1e-3


def _above_floor(energy: Floats) -> Mask:
    place = len(energy) // 20  # np.percentile is many times slower on one clip
    return energy > np.partition(energy, place)[place] + 6


def _windows(values: np.ndarray, radius: int) -> np.ndarray:
    """[2 * radius + 1, frames]: the values around each frame."""
    padded = values.take(np.arange(-radius, len(values) + radius), mode="clip")
    return np.lib.stride_tricks.sliding_window_view(padded, len(values))
