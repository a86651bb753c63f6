"""A sentence of a Score to sound."""

from itertools import accumulate

import numpy as np

from fastspeech2.audio import level
from fastspeech2.audio.source_filter import fill_unvoiced, phase_of, sources, synthesise
from fastspeech2.audio.spectra import FRAME, RATE
from fastspeech2.speech.frames import lay_out
from fastspeech2.speech.network import Network
from fastspeech2.speech.result import Speech, TimedWord
from fastspeech2.speech.score import Sentence


def render(network: Network, speaker: int, sentence: Sentence, start: float) -> Speech:
    """start: seconds of speech before this sentence."""
    frames = lay_out(sentence)
    states, _ = network.encode(tuple(segment.symbol for segment in sentence.segments), speaker)
    filters = network.decode(
        states,
        speaker,
        frames.durations,
        pitch=fill_unvoiced(frames.pitch),
        voicing=(frames.pitch > 0).astype(np.float32),
        energy=frames.energy,
    )
    rng = np.random.default_rng(0)  # the same input gives the same samples
    samples = synthesise(*sources(frames.pitch, phase_of(frames.pitch), rng), *filters)
    samples = level.limit(level.follow(samples, frames.energy))
    samples = np.pad(samples, (0, round(sentence.rest.duration * RATE)))

    times = [round(start + FRAME * n, 4) for n in accumulate(frames.durations, initial=0)]
    words, first = [], 1
    for word in sentence.words:
        gap = first + len(word.segments) - 1
        timing = times[first], min(times[gap], start + len(samples) / RATE)
        words.append(TimedWord(word.text, word.span, word.spoken, word.phonemes, *timing))
        first = gap + 1
    return Speech(samples, words)
