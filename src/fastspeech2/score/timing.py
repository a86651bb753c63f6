"""Laying a sentence of a Score on the frame grid."""

from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fastspeech2.audio.source_filter import fill_unvoiced
from fastspeech2.audio.spectra import HOP, RATE, SILENCE_DB, Floats
from fastspeech2.errors import InputError
from fastspeech2.score.score import Segment, Sentence, Word
from fastspeech2.score.segment import HIGHEST, LOWEST
from fastspeech2.text.symbols import GAPS

MAX_SENTENCE_SECONDS = 600  # seconds in one sentence, with its pauses
MAX_START_SECONDS = 24 * 3600  # seconds until a sentence starts
MOST = 2000  # segments in one sentence: attention costs their square
DECIMALS = {"duration": 5, "pitch": 1, "energy": 1}  # no more count, so JSON needs no more
FADE = [-58.0, -68.0, -76.0, -80.0, -78.0, -70.0]  # dB: the frames that an exact pause is cut into
SLUR = 1.1  # frames over which energy is smoothed, at great speed
FILL = 12  # dB by which that may raise a frame, so that what was made quiet stays so
SOFTEN = [-11.0, -5.0, -1.5]  # dB: the frames beside it, outwards


@dataclass(frozen=True)
class Timing:
    durations: list[int]  # frames, for each segment
    silences: list[int]  # samples put into the gap after each word; the last is the rest

    @property
    def samples(self) -> int:
        return HOP * sum(self.durations) + sum(self.silences)


def check(sentence: Sentence, symbols: frozenset[str] | None = None) -> None:
    """symbols: those of the voice that is to say it."""
    segments = sentence.segments
    where = f"in the sentence that begins {sentence.words[0].text!r}, " if sentence.words else ""
    seconds = [segment.duration for segment in (*segments, sentence.rest)]
    seconds += [word.pause or 0 for word in sentence.words]
    with np.errstate(over="ignore"):
        pitch, energy = _values([*segments, sentence.rest])
    rules = {
        f"durations must not be negative, nor pass {MAX_SENTENCE_SECONDS} s together": (
            min(seconds) >= 0 and sum(seconds) <= MAX_SENTENCE_SECONDS
        ),
        "the start and the delay must be from 0 to 24 hours": (
            0 <= (sentence.start or 0) <= MAX_START_SECONDS
            and 0 <= sentence.delay <= MAX_START_SECONDS
        ),
        f"there must be at most {MOST} segments": len(segments) <= MOST,
        "each word must have phonemes and end with a gap, such as _": all(
            word.phonemes and word.segments[-1].symbol in GAPS for word in sentence.words
        ),
        f"pitch must be 0, or from {LOWEST} to {HIGHEST} Hz": np.all(
            (pitch == 0) | ((pitch >= LOWEST) & (pitch <= HIGHEST))
        ),
        "energy must be from -200 to 20 dB": np.all((energy >= -200) & (energy <= 20)),
    }
    if symbols and (unknown := set(sentence.symbols) - symbols):
        raise InputError(f"{where}{min(unknown)!r} is not a phoneme or a gap of this voice")
    if broken := [rule for rule, holds in rules.items() if not holds]:
        raise InputError(where + broken[0])


def timing(
    sentence: Sentence, before: Sentence | None, rate: int = RATE, speed: float = 1.0
) -> Timing:
    """speed: as if the sentence had been adjusted by this."""
    frame = HOP / rate
    is_timed = sentence.delay or sentence.start is not None
    is_exact = is_timed or (before is not None and before.words[-1].pause is not None)
    durations = [0] if is_exact else _frames([sentence.lead], frame, speed)
    silences = []
    for word in sentence.words:
        durations += _frames(word.segments, frame, speed)
        silences.append(0)
        if word.pause is not None:
            durations[-1] = min(int(word.pause / frame), len(FADE))
            silences[-1] = round(word.pause * rate) - HOP * durations[-1]
    if sentence.words[-1].pause is None:
        silences[-1] = round(_seconds([sentence.rest], speed)[0] * rate)
    return Timing(durations, silences)


def contours(sentence: Sentence, durations: list[int]) -> tuple[Floats, Floats]:
    """[frames] each: pitch and energy."""
    segments = [sentence.lead, *chain.from_iterable(map(_faded, sentence.words))]
    pitch, energy = _values(segments)
    counts = [len(s.pitch) for s in segments], [len(s.energy) for s in segments]
    if counts != (durations, durations):
        pitches, energies = (
            [values[a:b] for a, b in pairwise(accumulate(sizes, initial=0))]
            for values, sizes in zip((pitch, energy), counts, strict=True)
        )
        pitch = np.hstack([*map(stretch_pitch, pitches, durations)], dtype=np.float32)
        energy = np.hstack([*map(stretch_energy, energies, durations)], dtype=np.float32)
        points = [0 if s.energy is FADE else len(s.energy) for s in segments]
        haste = np.repeat(points, durations) / np.repeat(durations, durations)
        energy = _slur(energy, haste)

    gaps = accumulate(len(word.segments) for word in sentence.words)
    for word, gap in zip(sentence.words, gaps, strict=True):
        if durations[gap] and not word.segments[-1].duration:  # planned to run on, so it is loud
            start = sum(durations[:gap])
            for edge in (energy[:start][::-1], energy[start + durations[gap] :]):
                edge[: len(SOFTEN)] += SOFTEN[: len(edge)]
    return pitch, energy


def _slur(energy: Floats, haste: np.ndarray) -> Floats:
    """Squeezed contours move faster than any mouth, and sound chopped. haste: points in a frame."""
    spread = SLUR**2 * (1 - 1 / haste.clip(1) ** 2)  # in frames squared
    weights = np.exp(-0.5 * np.arange(-2, 3) ** 2 / (spread[:, None] + 1e-9))  # [frames, 5]
    power = sliding_window_view(np.pad(10 ** (energy / 10.0), 2, "edge"), 5)
    slurred = 10 * np.log10((power * weights).sum(1) / weights.sum(1))
    return np.where(haste > 1, np.minimum(slurred, energy + FILL), energy).astype(np.float32)


def _frames(segments: list[Segment], frame: float, speed: float) -> list[int]:
    """Rounding is carried within a word but no further, so an edit leaves the others alone."""
    durations, owed = [], 0.0
    for segment, seconds in zip(segments, _seconds(segments, speed), strict=True):
        owed += seconds / frame
        least = 0 if segment.symbol in GAPS else 1
        durations.append(max(round(owed) if seconds else 0, least))
        owed -= durations[-1]
    return durations


def _seconds(segments: list[Segment], speed: float) -> list[float]:
    unit = 10 ** DECIMALS["duration"]
    return [round(segment.duration / speed * unit) / unit for segment in segments]


def _values(segments: list[Segment]) -> tuple[Floats, Floats]:
    pitch = np.round([x for segment in segments for x in segment.pitch], DECIMALS["pitch"])
    energy = np.round([x for segment in segments for x in segment.energy], DECIMALS["energy"])
    return pitch.astype(np.float32), energy.astype(np.float32)


def _faded(word: Word) -> list[Segment]:
    if word.pause is None:
        return word.segments
    return [*word.segments[:-1], Segment(word.segments[-1].symbol, word.pause, [], FADE)]


def _stretch(values: np.ndarray, frames: int, empty: float = 0) -> np.ndarray:
    if len(values) == frames:
        return values
    if not len(values):
        return np.full(frames, empty)
    places = (np.arange(frames) + 0.5) * len(values) / max(frames, 1) - 0.5
    return np.interp(places, np.arange(len(values)), values)


def stretch_energy(energy: np.ndarray, frames: int) -> np.ndarray:
    """Fewer frames take the mean power, since picking some could miss a short vowel's peak."""
    if not 0 < frames < len(energy):
        return _stretch(energy, frames, SILENCE_DB)
    total = np.cumsum([0, *10 ** (energy.astype(float) / 10)])
    shares = np.interp(np.linspace(0, len(energy), frames + 1), np.arange(len(total)), total)
    return 10 * np.log10(np.diff(shares) * frames / len(energy) + 1e-20)


def stretch_pitch(pitch: Floats, frames: int) -> np.ndarray:
    if len(pitch) == frames or pitch.all() or not pitch.any():
        return _stretch(pitch, frames)
    return _stretch(fill_unvoiced(pitch), frames) * (_stretch(pitch != 0, frames) >= 0.5)
