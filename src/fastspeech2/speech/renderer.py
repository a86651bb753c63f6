"""The sentences of a Score to sound."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

import numpy as np

from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import HOP
from fastspeech2.inference import mels
from fastspeech2.inference.synthesiser import SentenceAudio, Synthesiser
from fastspeech2.score import timing as frames
from fastspeech2.score.score import Sentence
from fastspeech2.speech.result import Speech, TimedMark, TimedWord
from fastspeech2.text.symbols import GAPS

SILENCE = 10  # seconds in one chunk, at most, while waiting for a sentence's start


@dataclass
class Clock:
    rate: int
    now: int = 0  # samples, to the end of the sentence before
    before: Sentence | None = None

    def advance(self, sentence: Sentence, speed: float = 1.0) -> tuple[int, frames.Timing]:
        """Its start, in samples, and its timing. speed: as if it had been adjusted by this."""
        timing = frames.timing(sentence, self.before, self.rate, speed)
        soonest = round((sentence.start or 0) * self.rate)
        start = max(self.now + round(sentence.delay * self.rate), soonest)
        self.now, self.before = start + timing.samples, sentence
        return start, timing


def end_of(sentences: list[Sentence], start: int, rate: int, speed: float = 1.0) -> int:
    """Where a Renderer would end them, in samples, had they been adjusted by this speed."""
    clock = Clock(rate, start)
    for sentence in sentences:
        clock.advance(sentence, speed)
    return clock.now


class Renderer:
    """Serves one call. Each sentence goes on from the last. rate: of the sound that it gives."""

    def __init__(self, synthesiser: Synthesiser, speaker_of: Callable[[Sentence], int], rate: int):
        self.clock, self.rate = Clock(synthesiser.rate), rate
        self._synthesiser, self._speaker_of = synthesiser, speaker_of

    def render(self, sentence: Sentence) -> Iterator[Speech]:
        return (job() for job in self.jobs(sentence))

    def jobs(self, sentence: Sentence) -> Iterator[Callable[[], Speech]]:
        """One for each chunk. They can run in any order, on any thread."""
        frames.check(sentence)
        longest, before = SILENCE * self.clock.rate, self.clock.now
        start, timing = self.clock.advance(sentence)
        for at in range(before, start, longest):
            yield partial(self._silence, at, min(start, at + longest))
        yield partial(self._speech, sentence, timing, start)

    def given(self, samples: int) -> int:
        """How many it gives for this many of the voice's own."""
        return -(-samples * self.rate // self.clock.rate)

    def _silence(self, start: int, end: int) -> Speech:
        mel = mels.lay([], start, end) if self._synthesiser.gives_mel else None
        chunk = Speech(np.zeros(end - start, np.float32), [], [], self.clock.rate, mel)
        return self._at_rate(chunk, start)

    def _speech(self, sentence: Sentence, timing: frames.Timing, start: int) -> Speech:
        sound = self._synthesiser(self._speaker_of(sentence), sentence, timing.durations)
        return self._at_rate(_with_silences(sentence, timing, sound, start, self.clock.rate), start)

    def _at_rate(self, chunk: Speech, start: int) -> Speech:
        """Each chunk ends in a pause, so it is resampled alone. Their lengths do not drift."""
        if self.rate == chunk.sample_rate:
            return chunk
        size = self.given(start + len(chunk.samples)) - self.given(start)
        samples = resample(chunk.samples, chunk.sample_rate, self.rate, size)
        return replace(chunk, samples=samples.clip(-0.999, 0.999), sample_rate=self.rate)


def _with_silences(
    sentence: Sentence, timing: frames.Timing, sound: SentenceAudio, start: int, rate: int
) -> Speech:
    edges = [HOP * n for n in accumulate(timing.durations, initial=0)]
    samples = np.zeros(timing.samples, np.float32)
    words, marks, runs = [], [], []
    first, done, shift = 1, 0, 0  # the word's first segment; the samples copied, and put in

    def seconds(edge: int) -> float:
        return (start + shift + edges[edge]) * 10_000 // rate / 10_000

    for word, silence in zip(sentence.words, timing.silences, strict=True):
        gap = first + len(word.segments) - 1
        sounds = [i for i, segment in enumerate(word.segments, first) if segment.symbol not in GAPS]
        times = [(seconds(i), seconds(i + 1)) for i in sounds]
        ends = {"start": times[0][0], "end": times[-1][1]}
        is_last = word is sentence.words[-1]
        said = word.text, word.span, word.spoken, word.phonemes
        words.append(TimedWord(*said, ends["start"], ends["end"], times, word.caption, is_last))
        marks += [
            TimedMark(mark.name, round(ends[mark.at] + mark.offset, 4)) for mark in word.marks
        ]
        # Silence goes into the middle of a gap, where it is quietest, or else after the sentence.
        cut = edges[-1] if is_last else (edges[gap] + edges[gap + 1]) // 2
        samples[done + shift : cut + shift] = sound.samples[done:cut]
        if sound.mel is not None:
            a, b = done // HOP, cut // HOP
            runs.append((start + shift + a * HOP, sound.mel[a:b]))
        first, done, shift = gap + 1, cut, shift + silence
    mel = mels.lay(runs, start, start + len(samples)) if runs else None
    return Speech(samples, words, marks, rate, mel)
