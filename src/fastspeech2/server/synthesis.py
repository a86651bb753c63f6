"""One text or Score on its way to sound, in steps that are short, and within the limits."""

from collections.abc import Callable, Generator, Iterable, Iterator
from copy import copy
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from fastspeech2.audio.spectra import HOP
from fastspeech2.errors import InputError
from fastspeech2.score import timing as frames
from fastspeech2.score.score import Score, Sentence
from fastspeech2.server.length_estimate import LengthEstimate
from fastspeech2.server.limits import MAX_SENTENCE_SECONDS, Limits
from fastspeech2.server.scheduler import YieldPoint, yield_before
from fastspeech2.server.voices import ServedVoice
from fastspeech2.speech.options import Options
from fastspeech2.speech.planner import NO_WORDS
from fastspeech2.speech.renderer import Clock
from fastspeech2.speech.result import Speech
from fastspeech2.text import Choices, TextWord
from fastspeech2.text.languages import front_end
from fastspeech2.text.overrides import PronunciationOverride, apply_overrides
from fastspeech2.text.reader import Reader

# From these sizes on, a step is long.
CHARACTERS = 5000
SECONDS = 20
SEGMENTS = 300
MANY = 10  # sentences

T = TypeVar("T")
Chunks = Iterator[YieldPoint | Speech]


class PlannedText(NamedTuple):
    sentences: Callable[[], Iterable[Sentence]]  # for each pass anew, as an hour takes 40 MB
    is_safe: bool = False  # whether it is within the limits without being measured


class SynthesisRequest:
    """Each method yields pauses as it goes. A text may be read and spoken in several parts."""

    def __init__(
        self, role: ServedVoice, options: Options, limits: Limits, rate: int | None = None
    ):
        voice, self._limits, self._speed = role.voice, limits, options.speed
        self._director = voice.director(replace(options, speaker=role.speaker))
        self._renderer = voice.renderer(self._director, rate)
        self._language = front_end(voice.language, voice.symbols)
        choices = Choices(role.lexicon, options.unreadable, options.input_format)
        self._reader = Reader(self._language, choices)
        self.rate, self._characters, self._utterances = self._renderer.rate, 0, 0

    def read(
        self, text: str, is_last: bool = True, mends: dict[int, PronunciationOverride] | None = None
    ) -> Generator[YieldPoint, None, PlannedText]:
        """As much as is settled by this part. mends: by the number of a word within it."""
        self._characters += len(text)
        self._limits.check_characters(self._characters)
        clock, reader = self._renderer.clock, self._reader
        now = clock.now / clock.rate
        forecast, utterances = LengthEstimate(self._speed, now, now), []
        yield yield_before(reader.size + len(text) > CHARACTERS)
        read: Iterable[list[TextWord]] = reader.finish(text) if is_last else reader.add(text)
        for words in apply_overrides(read, mends, self._language) if mends else read:
            utterances.append(words)
            forecast.add(words)
            self._limits.check_seconds(forecast.least)
            yield YieldPoint.SHORT
        first, self._utterances = self._utterances, self._utterances + len(utterances)
        director = self._director
        if not forecast.is_shaped:
            is_safe = (
                forecast.most <= self._limits.seconds and forecast.longest <= MAX_SENTENCE_SECONDS
            )
            return PlannedText(
                lambda: director.direct(map(director.plan, utterances), first), is_safe
            )
        lines = yield from _gather(map(director.plan, utterances), YieldPoint.SHORT)
        # One step may now take in all the lines.
        sentences = yield from _gather(
            director.direct(lines, first), yield_before(len(lines) > MANY)
        )
        return PlannedText(lambda: sentences)

    def whole(
        self, text: str, mends: dict[int, PronunciationOverride] | None = None
    ) -> Generator[YieldPoint, None, PlannedText]:
        script = yield from self.read(text, mends=mends)
        if not self._utterances:
            raise InputError(NO_WORDS)
        return script

    def stand_in(self) -> Speech | None:
        """If there were no words. A front end sends "---" and ":)", and an error ends its reply."""
        if self._utterances:
            return None
        return Speech(np.zeros(self.rate // 5, np.float32), [], sample_rate=self.rate)

    def revise(self, score: Score) -> Generator[YieldPoint, None, PlannedText]:
        """A Score tells its length, so one that is far too long is refused before it is copied."""
        clock = Clock(self._renderer.clock.rate)
        for sentence in filter(lambda one: one.words, score.sentences):
            clock.advance(sentence, self._speed)
            self._limits.check_seconds(clock.now / clock.rate / 1.5)  # variation may shorten it
            yield YieldPoint.SHORT
        yield yield_before(len(score.sentences) > MANY)
        sentences = yield from _gather(self._director.sentences(score), YieldPoint.SHORT)
        return PlannedText(lambda: sentences)

    def plan(self, script: PlannedText) -> Iterator[Sentence]:
        return self._checked(script, copy(self._renderer.clock))

    def measure(self, script: PlannedText) -> Generator[YieldPoint, None, int]:
        """The samples that it will end after. Whatever speaking it would refuse is refused now."""
        clock = copy(self._renderer.clock)
        for _ in self._checked(script, clock):
            yield YieldPoint.SHORT
        return self._renderer.given(clock.now)

    def speak(self, script: PlannedText) -> Chunks:
        for sentence in self.plan(script):
            seconds = sum(segment.duration for segment in (*sentence.segments, sentence.rest))
            seconds += sum(word.pause or 0 for word in sentence.words)
            if is_long := seconds > SECONDS or len(sentence.segments) > SEGMENTS:
                yield YieldPoint.LONG
            for chunk in self._renderer.render(sentence):
                yield chunk
                if not chunk.words:  # silence, so the sentence is still to come
                    yield yield_before(is_long)

    def say(self, text: str, is_last: bool) -> Chunks:
        """The next fragment of a text."""
        script = yield from self.read(text, is_last)
        if not script.is_safe:
            yield from self.measure(script)
        yield from self.speak(script)

    def _checked(self, script: PlannedText, clock: Clock) -> Iterator[Sentence]:
        for sentence in script.sentences():
            frames.check(sentence)
            _, timing = clock.advance(sentence)
            self._limits.check_seconds(clock.now / clock.rate)
            if sum(timing.durations) * HOP > MAX_SENTENCE_SECONDS * clock.rate:
                raise InputError(
                    f"the sentence that begins {sentence.words[0].text[:40]!r} would last more "
                    f"than {MAX_SENTENCE_SECONDS} s: divide it, or speed it up"
                )
            yield sentence


def _gather(items: Iterable[T], pause: YieldPoint) -> Generator[YieldPoint, None, list[T]]:
    """A step for each."""
    gathered = []
    yield pause
    for item in items:
        gathered.append(item)
        yield pause
    yield YieldPoint.SHORT
    return gathered
