"""The sentences of a Score to sound."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

import numpy as np

from fastspeech2.audio.spectra import HOP
from fastspeech2.speech import frames, mels
from fastspeech2.speech.result import Speech, TimedMark, TimedWord
from fastspeech2.speech.score import Sentence
from fastspeech2.speech.sound import Sound, Sounder
from fastspeech2.text.symbols import GAPS

SILENCE = 10  # seconds in one chunk, at most, while waiting for a sentence's start


def render(
    sounder: Sounder, sentences: Iterable[Sentence], speaker_of: Callable[[Sentence], int]
) -> Iterator[Speech]:
    clock, before, rate = 0, None, sounder.rate
    for sentence in sentences:
        frames.check(sentence)
        start = _start_of(sentence, clock, rate)
        for at in range(clock, start, SILENCE * rate):
            end = min(start, at + SILENCE * rate)
            mel = mels.lay([], at, end) if sounder.gives_mel else None
            yield Speech(np.zeros(end - at, np.float32), [], [], rate, mel)
        timing = frames.timing(sentence, before, rate)
        sound = sounder(speaker_of(sentence), sentence, timing.durations)
        yield _with_silences(sentence, timing, sound, start, rate)
        clock, before = start + timing.samples, sentence


def end_of(sentences: list[Sentence], clock: int, rate: int, speed: float = 1.0) -> int:
    """Where `render` would end them, in samples, had they been adjusted by this speed."""
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        timing = frames.timing(sentence, before, rate, speed)
        clock = _start_of(sentence, clock, rate) + timing.samples
    return clock


def _start_of(sentence: Sentence, clock: int, rate: int) -> int:
    """In samples, if what came before it ends at `clock`."""
    return max(clock + round(sentence.delay * rate), round((sentence.start or 0) * rate))


def _with_silences(
    sentence: Sentence, timing: frames.Timing, sound: Sound, start: int, rate: int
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
