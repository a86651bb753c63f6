"""Rounding a Score's sentences to frames and samples, and stretching their contours to fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from fastspeech2.audio.spectra import HOP, RATE, Floats
from fastspeech2.score.segment import (
    DECIMALS,
    MAX_NATURAL_SPEED,
    Segment,
    durations_at,
    rounded_contours,
)
from fastspeech2.score.sentence import Sentence, Word
from fastspeech2.score.stretching import Stretch
from fastspeech2.text.symbols import GAPS

# The energy of the frames that the model makes for an exact pause. Silence fills the rest of it.
PAUSE_ENERGY_DB = [-58.0, -68.0, -76.0, -80.0, -78.0, -70.0]
PAUSE_EDGE_DB = [-11.0, -5.0, -1.5]  # added to the frames beside such a pause, going outwards
SMOOTHING_FRAMES = 1.1  # the deviation of the Gaussian that smooths energy, at a very high speed
MAX_SMOOTHING_RISE_DB = 12  # so that a frame that was made quiet stays quiet
MAX_SQUEEZE = 4  # frames that are decoded for each one that is heard
TICKS_PER_SECOND = 10 ** DECIMALS["duration"]


@dataclass(frozen=True)
class Timing:
    durations: list[int]  # frames, for each segment
    silences: list[int]  # samples put into the gap after each word; the last is the rest

    @property
    def samples(self) -> int:
        return HOP * sum(self.durations) + sum(self.silences)


@dataclass
class Clock:
    """Places sentences one after another, to the sample."""

    rate: int
    now: int = 0  # samples, to the end of the previous sentence
    previous: Sentence | None = None

    def advance(self, sentence: Sentence, speed: float = 1.0) -> tuple[int, Timing]:
        """Add a sentence. Return its start in samples, and its timing at `speed`."""
        timing = time_sentence(sentence, self.previous, self.rate, speed)
        soonest = round((sentence.start or 0) * self.rate)
        start = max(self.now + round(sentence.delay * self.rate), soonest)
        self.now, self.previous = start + timing.samples, sentence
        return start, timing


def end_of(sentences: list[Sentence], start: int, rate: int, speed: float = 1.0) -> int:
    """Return the sample at which the sentences would end, if they were adjusted by `speed`."""
    clock = Clock(rate, start)
    for sentence in sentences:
        clock.advance(sentence, speed)
    return clock.now


def time_sentence(
    sentence: Sentence, previous: Sentence | None, rate: int = RATE, speed: float = 1.0
) -> Timing:
    """Return the timing that the sentence would have, if it were adjusted by `speed`."""
    frame = HOP / rate
    is_timed = sentence.delay or sentence.start is not None
    is_exact = is_timed or (previous is not None and previous.words[-1].pause is not None)
    at_speed = durations_at([*sentence.segments, sentence.rest], speed)
    seconds = iter([round(one * TICKS_PER_SECOND) / TICKS_PER_SECOND for one in at_speed])
    lead = _frames([sentence.lead], seconds, frame)
    durations = [0] if is_exact else lead
    silences = []
    for word in sentence.words:
        durations += _frames(word.segments, seconds, frame)
        silences.append(0)
        if word.pause is not None:
            durations[-1] = min(int(word.pause / frame), len(PAUSE_ENERGY_DB))
            silences[-1] = round(word.pause * rate) - HOP * durations[-1]
    if sentence.words[-1].pause is None:
        silences[-1] = round(next(seconds) * rate)
    return Timing(durations, silences)


def unhurried(sentence: Sentence, durations: list[int]) -> list[int]:
    """Frames for each segment that are no faster than a model speaks well.

    A change of speed leaves a contour's points alone, so they tell how long it was planned to be.
    """
    planned = [len(segment.energy) for segment in sentence.segments]
    if planned == durations:
        return durations
    # Hurried speech sounds more natural, but careful speech is clearer once it is squeezed.
    excess = max(sum(planned) / sum(durations) - MAX_NATURAL_SPEED, 0)
    speed = max(MAX_NATURAL_SPEED - excess, 1)
    return [
        min(max(frames, int(points / speed)), MAX_SQUEEZE * frames)
        for points, frames in zip(planned, durations, strict=True)
    ]


def contours(sentence: Sentence, durations: list[int]) -> tuple[Floats, Floats]:
    """[frames] each: pitch and energy."""
    segments = [sentence.lead, *chain.from_iterable(map(_with_pause, sentence.words))]
    pitch, energy = rounded_contours(segments)
    pitch_points = [len(s.pitch) for s in segments]
    energy_points = [len(s.energy) for s in segments]
    if pitch_points != durations:
        pitch = Stretch(pitch_points, durations).pitch(pitch).astype(np.float32)
    if energy_points != durations:
        energy = Stretch(energy_points, durations).energy(energy).astype(np.float32)
        points = [0 if s.energy is PAUSE_ENERGY_DB else len(s.energy) for s in segments]
        density = np.repeat(points, durations) / np.repeat(durations, durations)
        energy = _smooth(energy, density)

    gap = 0
    for word in sentence.words:
        gap += len(word.segments)
        if durations[gap] and not word.segments[-1].duration:  # no gap was planned: fade the edges
            start = sum(durations[:gap])
            for edge in (energy[:start][::-1], energy[start + durations[gap] :]):
                edge[: len(PAUSE_EDGE_DB)] += PAUSE_EDGE_DB[: len(edge)]
    return pitch, energy


def _smooth(energy: Floats, density: np.ndarray) -> Floats:
    """Smooth the energy where its contour was squeezed, because it would sound chopped.

    density: [frames], the contour's points in each frame.
    """
    spread = SMOOTHING_FRAMES**2 * (1 - 1 / density.clip(1) ** 2)  # in frames squared
    offsets = np.arange(-2, 3)[:, None]
    weights = np.exp(-0.5 * offsets**2 / (spread + 1e-9))  # [5, frames]
    power = (10 ** (energy / 10.0)).take(np.arange(len(energy)) + offsets, mode="clip")
    smoothed = 10 * np.log10((power * weights).sum(0) / weights.sum(0))
    return np.where(
        density > 1, np.minimum(smoothed, energy + MAX_SMOOTHING_RISE_DB), energy
    ).astype(np.float32)


def _frames(segments: list[Segment], seconds: Iterator[float], frame: float) -> list[int]:
    """Round to frames. The error is carried within one word, so an edit leaves others alone."""
    durations, remainder = [], 0.0
    for segment, duration in zip(segments, seconds, strict=False):
        remainder += duration / frame
        frames = round(remainder) if duration else 0
        if frames < 1:
            frames = 0 if segment.symbol in GAPS else 1
        durations.append(frames)
        remainder -= frames
    return durations


def _with_pause(word: Word) -> list[Segment]:
    if word.pause is None:
        return word.segments
    return [*word.segments[:-1], Segment(word.segments[-1].symbol, word.pause, [], PAUSE_ENERGY_DB)]
