"""A request's Session, with the server's limits and yield points between its steps."""

import pickle
from collections.abc import Generator, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TypeVar

import numpy as np

from fastspeech2.audio.spectra import HOP
from fastspeech2.errors import InputError
from fastspeech2.score.score import Score
from fastspeech2.score.sentence import Sentence
from fastspeech2.score.timing import Clock
from fastspeech2.server.length_estimate import LengthEstimate
from fastspeech2.server.limits import MAX_SENTENCE_SECONDS, Limits
from fastspeech2.server.scheduler import YieldPoint, yield_before
from fastspeech2.server.voices import ServedVoice
from fastspeech2.speech.options import Options
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import NO_WORDS, Session
from fastspeech2.text import TextWord
from fastspeech2.text.overrides import PronunciationOverride, apply_overrides

# A step that handles more than one of these is long, and runs on the thread for long steps.
MAX_SHORT_STEP_CHARACTERS = 5000
MAX_SHORT_STEP_SECONDS = 20
MAX_SHORT_STEP_SEGMENTS = 300
MAX_SHORT_STEP_SENTENCES = 10
# Of the plan that `measure` keeps for `speak`: about seven minutes of speech. The rest is planned
# again, since every request at once may hold this much.
MAX_KEPT_PLAN_BYTES = 1_000_000

T = TypeVar("T")
Chunks = Iterator[YieldPoint | Speech]
Overrides = dict[int, PronunciationOverride]  # by the word's number


@dataclass
class PlannedText:
    """Has `sentences` if they had to be planned together, or else words to plan as they are due."""

    sentences: list[Sentence] = field(default_factory=list)
    words: list[list[TextWord]] = field(default_factory=list)  # of each sentence
    first: int = 0  # how many sentences of the request came before these
    is_safe: bool = False  # whether it is known to be within the limits without being measured
    kept: list[bytes] = field(default_factory=list)  # the first plans, pickled to save memory
    is_measured: bool = False


class SynthesisRequest:
    """One text or Score. A text may be read and spoken in several fragments."""

    def __init__(
        self, served: ServedVoice, options: Options, limits: Limits, rate: int | None = None
    ):
        speaker = served.speaker if served.is_named else None  # so that SSML's language may choose
        options = replace(options, speaker=speaker, lexicon=served.lexicon)
        self._session = Session(served.voice.models, options, rate)
        self._limits, self._speed = limits, options.speed
        self.rate = self._session.renderer.rate
        self._characters = self._sentences = 0  # read so far

    def read(
        self, text: str, is_last: bool = True, overrides: Overrides | None = None
    ) -> Generator[YieldPoint, None, PlannedText]:
        """Add a fragment, and return the sentences that it completes."""
        self._characters += len(text)
        self._limits.check_characters(self._characters)
        session, words = self._session, []
        now = session.clock.now / session.clock.rate
        estimate = LengthEstimate(self._speed, now, now)
        yield yield_before(session.reader.size + len(text) > MAX_SHORT_STEP_CHARACTERS)
        read: Iterable[list[TextWord]] = session.read(text, is_last)
        if overrides:
            read = apply_overrides(read, overrides, session.reader.language)
        for sentence in read:
            words.append(sentence)
            estimate.add(sentence)
            self._limits.check_seconds(estimate.min_seconds)
            yield YieldPoint.SHORT
        first, self._sentences = self._sentences, self._sentences + len(words)
        if not estimate.spans_sentences:
            is_safe = estimate.is_within(self._limits.seconds, MAX_SENTENCE_SECONDS)
            return PlannedText(words=words, first=first, is_safe=is_safe)
        # Predict in short steps first, because one edit may then take in all the sentences.
        predicted = yield from _gather(map(session.planner.predict, words), YieldPoint.SHORT)
        point = yield_before(len(predicted) > MAX_SHORT_STEP_SENTENCES)
        return PlannedText((yield from _gather(session.planner.edit(predicted, first), point)))

    def read_whole(
        self, text: str, overrides: Overrides | None = None
    ) -> Generator[YieldPoint, None, PlannedText]:
        """Read a whole text, which must have words."""
        planned = yield from self.read(text, overrides=overrides)
        if not self._sentences:
            raise InputError(NO_WORDS)
        return planned

    def read_score(self, score: Score) -> Generator[YieldPoint, None, PlannedText]:
        """Apply the options to a copy of a Score. One that is far too long fails before that."""
        clock = Clock(self._session.clock.rate)
        for sentence in filter(lambda one: one.words, score.sentences):
            clock.advance(sentence, self._speed)
            self._limits.check_seconds(clock.now / clock.rate / 1.5)  # variation may shorten it
            yield YieldPoint.SHORT
        yield yield_before(len(score.sentences) > MAX_SHORT_STEP_SENTENCES)
        return PlannedText((yield from _gather(self._session.sentences(score), YieldPoint.SHORT)))

    def silence_if_empty(self) -> Speech | None:
        """Return 0.2 s of silence if the text had no words.

        Chat clients send "---" and ":)", and stop at an error.
        """
        if self._sentences:
            return None
        return Speech(np.zeros(self.rate // 5, np.float32), [], sample_rate=self.rate)

    def plan(self, planned: PlannedText) -> Iterator[Sentence]:
        if planned.is_measured:
            return self._sentences_of(planned)
        return self._within_limits(planned, copy(self._session.clock))

    def measure(self, planned: PlannedText) -> Generator[YieldPoint, None, int]:
        """Return the request's samples up to the end of this text. Raise what `speak` would."""
        clock, kept, size = copy(self._session.clock), [], 0
        for sentence in self._within_limits(planned, clock):
            if planned.words and size < MAX_KEPT_PLAN_BYTES:
                kept.append(pickle.dumps(sentence))
                size += len(kept[-1])
            yield YieldPoint.SHORT
        planned.kept, planned.is_measured = kept, True
        return self._session.renderer.output_samples(clock.now)

    def speak(self, planned: PlannedText) -> Chunks:
        """A yield point follows each chunk but the last, so it costs nothing to look one ahead."""
        count = len(planned.sentences) + len(planned.words)
        for number, sentence in enumerate(self.plan(planned), 1):
            if is_long := _is_long(sentence):
                yield YieldPoint.LONG
            for chunk in self._session.render(sentence):
                yield chunk
                if not chunk.words:  # silence, so the sentence is still to come
                    yield yield_before(is_long)
            if number < count:
                yield YieldPoint.SHORT

    def say(self, text: str, is_last: bool) -> Chunks:
        """Read and speak the next fragment of a text."""
        planned = yield from self.read(text, is_last)
        if not planned.is_safe:
            yield from self.measure(planned)
        yield from self.speak(planned)

    def _sentences_of(self, planned: PlannedText) -> Iterator[Sentence]:
        done = len(planned.kept)
        rest = self._session.plan(planned.words[done:], planned.first + done)
        return chain(planned.sentences, map(pickle.loads, planned.kept), rest)

    def _within_limits(self, planned: PlannedText, clock: Clock) -> Iterator[Sentence]:
        for sentence in self._sentences_of(planned):
            _, timing = clock.advance(sentence)
            self._limits.check_seconds(clock.now / clock.rate)
            if sum(timing.durations) * HOP > MAX_SENTENCE_SECONDS * clock.rate:
                raise InputError(
                    f"the sentence that begins {sentence.words[0].text[:40]!r} would last more "
                    f"than {MAX_SENTENCE_SECONDS} s: divide it, or speed it up"
                )
            yield sentence


def _is_long(sentence: Sentence) -> bool:
    seconds = sum(segment.duration for segment in (*sentence.segments, sentence.rest))
    seconds += sum(word.pause or 0 for word in sentence.words)
    return seconds > MAX_SHORT_STEP_SECONDS or len(sentence.segments) > MAX_SHORT_STEP_SEGMENTS


def _gather(items: Iterable[T], point: YieldPoint) -> Generator[YieldPoint, None, list[T]]:
    """Make a list of the items, each in a step of its own."""
    gathered = []
    yield point
    for item in items:
        gathered.append(item)
        yield point
    yield YieldPoint.SHORT
    return gathered
