"""Laying a sentence of a Score on the frame grid."""

from dataclasses import dataclass

import numpy as np

from fastspeech2.audio.source_filter import fill_unvoiced
from fastspeech2.audio.spectra import FRAME, QUIETEST, Floats
from fastspeech2.errors import InputError
from fastspeech2.speech.score import Segment, Sentence
from fastspeech2.text.symbols import GAPS

LONGEST = 600  # seconds in one sentence, with its pauses
LOWEST, HIGHEST = 20, 2400  # Hz


@dataclass(frozen=True)
class Frames:
    durations: list[int]  # for each segment
    pitch: Floats  # [frames]
    energy: Floats  # [frames]


def lay_out(sentence: Sentence) -> Frames:
    seconds = [segment.duration for segment in (*sentence.segments, sentence.rest)]
    if not (min(seconds) >= 0 and sum(seconds) <= LONGEST):
        raise InputError(f"durations must not be negative, nor pass {LONGEST} s in one sentence")
    # Rounding is carried within a word but no further, so an edit leaves other words as they were.
    durations = []
    for segments in ([sentence.lead], *(word.segments for word in sentence.words)):
        owed = 0.0
        for segment in segments:
            owed += segment.duration / FRAME
            least = 0 if segment.symbol in GAPS else 1
            durations.append(max(round(owed) if segment.duration else 0, least))
            owed -= durations[-1]

    contours = [_stretch(*pair) for pair in zip(sentence.segments, durations, strict=True)]
    pitch, energy = (np.array([x for c in contours for x in c[i]], np.float32) for i in (0, 1))
    if not np.all((pitch == 0) | ((pitch >= LOWEST) & (pitch <= HIGHEST))):
        raise InputError(f"pitch must be 0, or from {LOWEST} to {HIGHEST} Hz")
    if not np.all((energy >= -200) & (energy <= 20)):
        raise InputError("energy must be from -200 to 20 dB")
    return Frames(durations, pitch, energy)


def _stretch(segment: Segment, frames: int) -> tuple[list[float], list[float]]:
    if len(segment.pitch) == len(segment.energy) == frames:
        return segment.pitch, segment.energy

    def resample(values: np.ndarray) -> np.ndarray:
        places = (np.arange(frames) + 0.5) * len(values) / max(frames, 1) - 0.5
        return np.interp(places, np.arange(len(values)), values)

    pitch = np.array(segment.pitch or [0], np.float32)
    pitch = resample(fill_unvoiced(pitch)) * (resample(pitch != 0) >= 0.5)
    return pitch.tolist(), resample(np.array(segment.energy or [QUIETEST])).tolist()
