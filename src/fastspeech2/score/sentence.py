"""The words and sentences of a Score, and the limits that a sentence must keep."""

import math
from dataclasses import dataclass, field

from fastspeech2.errors import InputError
from fastspeech2.score.controls import check_controls
from fastspeech2.score.segment import (
    DECIMALS,
    MAX_PITCH_HZ,
    MIN_PITCH_HZ,
    Adjustable,
    Segment,
    bend,
    scale,
    starts,
)
from fastspeech2.text.symbols import GAPS, is_vowel
from fastspeech2.text.types import Mark

MAX_SENTENCE_SECONDS = 600  # with its pauses
MAX_SENTENCE_SEGMENTS = 2000  # the cost of attention grows with their square
MIN_ENERGY_DB, MAX_ENERGY_DB = -200, 20
MAX_START_SECONDS = 24 * 3600  # of a sentence's start, and of its delay


@dataclass
class Word(Adjustable):
    text: str
    span: tuple[int, int]
    spoken: str
    segments: list[Segment]  # the last is the gap after the word
    caption: str = ""  # with its punctuation and any space after it
    pause: float | None = None  # exact seconds until the next word, in place of the gap
    marks: list[Mark] = field(default_factory=list)
    bleep: bool = False  # whether a tone takes its place

    @property
    def phonemes(self) -> list[str]:
        return [segment.symbol for segment in self.segments if segment.symbol not in GAPS]

    def emphasize(self, level: float = 1.0) -> None:
        """Make the word longer, and its stress higher and louder. 2 is strong, and -1 reduced."""
        check_controls(emphasis=level)
        phonemes = self.segments[:-1]
        if not phonemes:
            return
        scale(phonemes, speed=1 / (1 + 0.16 * level))
        # The last main stress is the one that carries a phrase: "thirty eight DOLLARS".
        symbols = [segment.symbol for segment in phonemes]
        peak = max(range(len(phonemes)), key=lambda i: ("1" in symbols[i], is_vowel(symbols[i]), i))
        if not is_vowel(symbols[peak]):  # plain characters do not show their stress
            peak = max(range(len(phonemes)), key=lambda i: max(phonemes[i].energy, default=-200))
        times = starts(phonemes)
        at = [0, *times[peak : peak + 2], times[-1]]
        pitch, energy = [0.8, 2.2, 2.6, 0.8], [1, 2, 2, 1]
        bend(phonemes, at, [level * x for x in pitch], [level * x for x in energy])

    def _phrases(self) -> list[list[Segment]]:
        return [self.segments]


@dataclass
class Sentence(Adjustable):
    """What the model says in one pass: a sentence, or part of a very long one."""

    lead: Segment  # the gap before the first word
    words: list[Word]
    rest: Segment  # silence before the next sentence
    speaker: str | None = None  # if it is not the Score's
    delay: float = 0.0  # exact seconds of silence before it
    start: float | None = None  # it begins no sooner than this, in seconds from the very start
    accent: str | None = None  # that its words were read in: en-us or en-gb, in English

    @property
    def segments(self) -> list[Segment]:
        """The segments that go through the model: all but `rest`."""
        segments = [self.lead]
        for word in self.words:
            segments += word.segments
        return segments

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple([segment.symbol for segment in self.segments])

    def _phrases(self) -> list[list[Segment]]:
        return [[*self.segments, self.rest]]


def check_sentence(sentence: Sentence, symbols: frozenset[str] | None = None) -> None:
    """Raise InputError if the sentence cannot be spoken. symbols: the voice's, if known."""
    spoken, words = sentence.segments, sentence.words
    segments = [*spoken, sentence.rest]
    seconds = [segment.duration for segment in segments]
    seconds += [word.pause for word in words if word.pause]
    pitch = [hertz for segment in segments for hertz in segment.pitch if hertz]
    energy = [level for segment in segments for level in segment.energy]
    start, delay = sentence.start or 0, sentence.delay
    if symbols and (unknown := set(sentence.symbols) - symbols):
        rule = f"{min(unknown)!r} is not a phoneme or a gap of this voice"
    elif not (min(seconds) >= 0 and sum(seconds) <= MAX_SENTENCE_SECONDS):
        rule = f"durations must not be negative, nor pass {MAX_SENTENCE_SECONDS} s together"
    elif not (0 <= start <= MAX_START_SECONDS and 0 <= delay <= MAX_START_SECONDS):
        rule = "the start and the delay must be from 0 to 24 hours"
    elif len(spoken) > MAX_SENTENCE_SEGMENTS:
        rule = f"there must be at most {MAX_SENTENCE_SEGMENTS} segments"
    elif not all(word.phonemes and word.segments[-1].symbol in GAPS for word in words):
        rule = "each word must have phonemes and end with a gap, such as _"
    elif not _is_within(pitch, MIN_PITCH_HZ, MAX_PITCH_HZ, DECIMALS["pitch"]):
        rule = f"pitch must be 0, or from {MIN_PITCH_HZ} to {MAX_PITCH_HZ} Hz"
    elif not _is_within(energy, MIN_ENERGY_DB, MAX_ENERGY_DB, DECIMALS["energy"]):
        rule = f"energy must be from {MIN_ENERGY_DB} to {MAX_ENERGY_DB} dB"
    else:
        return
    where = f"in the sentence that begins {words[0].text!r}, " if words else ""
    raise InputError(where + rule)


def _is_within(values: list[float], low: float, high: float, decimals: int) -> bool:
    """Whether they are, once rounded. `min` and `max` can pass over a NaN, but a sum cannot."""
    if not values:
        return True
    least, most = round(float(min(values)), decimals), round(float(max(values)), decimals)
    return low <= least and most <= high and not math.isnan(sum(values))
