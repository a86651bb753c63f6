"""The sentences of a Score to sound."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate

import numpy as np

from fastspeech2.audio import level
from fastspeech2.audio.source_filter import fill_unvoiced, phase_of, sources, synthesise
from fastspeech2.audio.spectra import HOP, RATE, Floats
from fastspeech2.speech import frames
from fastspeech2.speech.network import Network
from fastspeech2.speech.result import Speech, TimedMark, TimedWord
from fastspeech2.speech.score import Sentence
from fastspeech2.text.symbols import GAPS

SILENCE = 10 * RATE  # samples in one chunk, at most, while waiting for a sentence's start


def render(
    network: Network, sentences: Iterable[Sentence], speaker_of: Callable[[Sentence], int]
) -> Iterator[Speech]:
    clock, before = 0, None
    for sentence in sentences:
        frames.check(sentence)
        start = _start_of(sentence, clock)
        for at in range(clock, start, SILENCE):
            yield Speech(np.zeros(min(start - at, SILENCE), np.float32), [])
        timing = frames.timing(sentence, before)
        samples = _sound(network, speaker_of(sentence), sentence, timing.durations)
        yield _with_silences(sentence, timing, samples, start)
        clock, before = start + timing.samples, sentence


def end_of(sentences: list[Sentence], clock: int, speed: float = 1.0) -> int:
    """Where `render` would end them, in samples, had they been adjusted by this speed."""
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        clock = _start_of(sentence, clock) + frames.timing(sentence, before, speed).samples
    return clock


def _start_of(sentence: Sentence, clock: int) -> int:
    """In samples, if what came before it ends at `clock`."""
    return max(clock + round(sentence.delay * RATE), round((sentence.start or 0) * RATE))


def _sound(network: Network, speaker: int, sentence: Sentence, durations: list[int]) -> Floats:
    pitch, energy = frames.contours(sentence, durations)
    states, _ = network.encode(tuple(segment.symbol for segment in sentence.segments), speaker)
    filters = network.decode(
        states,
        speaker,
        durations,
        pitch=fill_unvoiced(pitch),
        voicing=(pitch > 0).astype(np.float32),
        energy=energy,
    )
    rng = np.random.default_rng(0)  # the same input gives the same samples
    samples = synthesise(*sources(pitch, phase_of(pitch), rng), *filters)
    return level.limit(level.follow(samples, energy))


def _with_silences(sentence: Sentence, timing: frames.Timing, sound: Floats, start: int) -> Speech:
    edges = [HOP * n for n in accumulate(timing.durations, initial=0)]
    samples = np.zeros(timing.samples, np.float32)
    words, marks = [], []
    first, done, shift = 1, 0, 0  # the word's first segment; the samples copied, and put in

    def seconds(edge: int) -> float:
        return (start + shift + edges[edge]) * 10_000 // RATE / 10_000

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
        samples[done + shift : cut + shift] = sound[done:cut]
        first, done, shift = gap + 1, cut, shift + silence
    return Speech(samples, words, marks)
