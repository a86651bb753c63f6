"""Turning sentences into chunks of speech, with their pauses and timestamps."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from fastspeech2.audio.level import LIMITER_KNEE
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import HOP, Floats
from fastspeech2.inference import mels
from fastspeech2.inference.synthesiser import SentenceAudio, Synthesiser
from fastspeech2.score.sentence import Sentence
from fastspeech2.score.timing import Clock, Timing
from fastspeech2.speech.planner import Planner
from fastspeech2.speech.result import Speech
from fastspeech2.speech.timestamps import TimedMark, TimedWord
from fastspeech2.text.symbols import GAPS

MAX_SILENT_CHUNK_SECONDS = 10  # the silence before a sentence's start comes in chunks
BLEEP_HZ = 1000
BLEEP_FADE_SECONDS = 0.005


class Renderer:
    """Serves one call, and starts each sentence where the last ended. rate: the output's."""

    def __init__(self, synthesiser: Synthesiser, planner: Planner, rate: int):
        self.clock, self.rate = Clock(synthesiser.rate), rate
        self._synthesiser, self._planner = synthesiser, planner

    def jobs(self, sentence: Sentence) -> Iterator[Callable[[], Speech]]:
        """Yield a function for each chunk. They can run in any order, on any thread."""
        max_samples, end = MAX_SILENT_CHUNK_SECONDS * self.clock.rate, self.clock.now
        start, timing = self.clock.advance(sentence)
        for at in range(end, start, max_samples):
            yield partial(self._silence, at, min(start, at + max_samples))
        yield partial(self._speech, sentence, timing, start)

    def output_samples(self, samples: int) -> int:
        """Convert a number of samples from the voice's rate to the output's, rounding up."""
        return -(-samples * self.rate // self.clock.rate)

    def _silence(self, start: int, end: int) -> Speech:
        mel = mels.place([], start, end) if self._synthesiser.gives_mel else None
        chunk = Speech(np.zeros(end - start, np.float32), [], [], self.clock.rate, mel)
        return self._resampled(chunk, start)

    def _speech(self, sentence: Sentence, timing: Timing, start: int) -> Speech:
        synthesiser = self._synthesiser.with_backend(self._planner.backend_of(sentence))
        audio = synthesiser(self._planner.blend_of(sentence), sentence, timing.durations)
        return self._resampled(
            _with_silences(sentence, timing, audio, start, self.clock.rate), start
        )

    def _resampled(self, chunk: Speech, start: int) -> Speech:
        """Resample a chunk alone, since it ends in a pause. Its size is set so as not to drift."""
        if self.rate == chunk.sample_rate:
            return chunk
        size = self.output_samples(start + len(chunk.samples)) - self.output_samples(start)
        samples = resample(chunk.samples, chunk.sample_rate, self.rate, size)
        return replace(chunk, samples=samples.clip(-0.999, 0.999), sample_rate=self.rate)


def _with_silences(
    sentence: Sentence, timing: Timing, audio: SentenceAudio, start: int, rate: int
) -> Speech:
    """Insert the exact silences into the model's audio, and time the words and marks."""
    edges = [HOP * n for n in accumulate(timing.durations, initial=0)]
    has_silence = any(timing.silences)
    samples = np.zeros(timing.samples, np.float32) if has_silence else audio.samples
    words, marks, runs = [], [], []
    first, done, shift = 1, 0, 0  # the word's first segment; the samples copied, and inserted

    for word, silence in zip(sentence.words, timing.silences, strict=True):
        gap = first + len(word.segments) - 1
        if word.bleep:
            _bleep(audio.samples[edges[first] : edges[gap]], rate)
        seconds = [(start + shift + at) * 10_000 // rate / 10_000 for at in edges[first : gap + 1]]
        phonemes, times = word.phonemes, [*pairwise(seconds)]  # of all but the final gap
        if len(phonemes) < len(times):
            times = [x for x, s in zip(times, word.segments, strict=False) if s.symbol not in GAPS]
        ends = {"start": times[0][0], "end": times[-1][1]}
        is_last = word is sentence.words[-1]
        said = word.text, word.span, word.spoken, phonemes
        words.append(TimedWord(*said, ends["start"], ends["end"], times, word.caption, is_last))
        for mark in word.marks:
            marks.append(TimedMark(mark.name, round(ends[mark.at] + mark.offset, 4)))
        # Silence goes into the middle of a gap, where it is quietest, or else after the sentence.
        cut = edges[-1] if is_last else (edges[gap] + edges[gap + 1]) // 2
        if silence or is_last:
            samples[done + shift : cut + shift] = audio.samples[done:cut]
            if audio.mel is not None:
                a, b = done // HOP, cut // HOP
                runs.append((start + shift + a * HOP, audio.mel[a:b]))
            done, shift = cut, shift + silence
        first = gap + 1
    mel = mels.place(runs, start, start + len(samples)) if runs else None
    return Speech(samples, words, marks, rate, mel)


def _bleep(samples: Floats, rate: int) -> None:
    """Replace the samples with a tone of the same power, which fades in and out."""
    times = np.arange(len(samples)) / rate
    fade = np.minimum(np.minimum(times, times[::-1]) / BLEEP_FADE_SECONDS, 1)
    peak = min(np.sqrt(2 * np.mean(samples**2)), LIMITER_KNEE)
    samples[:] = peak * fade * np.sin(2 * np.pi * BLEEP_HZ * times)
