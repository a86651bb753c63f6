"""Words to a sentence of a Score."""

from itertools import accumulate, islice

import numpy as np

from fastspeech2.audio.spectra import HOP
from fastspeech2.inference.onnx import OnnxBackend
from fastspeech2.score.score import Segment, Sentence, Word
from fastspeech2.text import TextWord, symbols_of
from fastspeech2.text.symbols import GAPS, SPACE

SHORTEST = 3  # frames: the aligner gives no phoneme or pause less
LONGEST = 200  # frames
# Creak is tracked as unvoiced, and as noise it sounds hoarse. So a frame in doubt is voiced.
VOICED = 0.15
PAUSE = 0.3  # seconds: a longer one changes nothing in the words around it
INNER_PAUSE = 0.12  # seconds, at a comma within a word, as between the parts of a phone number


def plan(network: OnnxBackend, speaker: int, words: list[TextWord]) -> Sentence:
    symbols = symbols_of(words)
    if symbols[-1] == SPACE:  # where a very long sentence was cut
        symbols[-1] = ","
    _, wanted = network.encode(tuple(symbols), speaker)
    least = [INNER_PAUSE * (symbol == ",") for symbol in symbols]
    for word, gap in zip(words, accumulate(len(word.symbols) for word in words), strict=True):
        after = word.after
        silence = after.rest if after.pause is None else min(after.pause, PAUSE)
        least[gap] = 0 if word is words[-1] else silence
    wanted = np.maximum(wanted.clip(0, LONGEST), np.array(least) / (HOP / network.rate))
    durations = [
        0 if symbol in GAPS and frames < SHORTEST else max(frames, SHORTEST)
        for symbol, frames in zip(symbols, map(round, wanted.tolist()), strict=True)
    ]
    segments = iter(predict(network, speaker, symbols, durations))
    return Sentence(
        next(segments),
        [_word(word, [*islice(segments, len(word.symbols))]) for word in words],
        Segment(SPACE, words[-1].after.rest, [], []),
        delay=words[0].delay,
    )


def predict(
    network: OnnxBackend, speaker: int, symbols: list[str], durations: list[int]
) -> list[Segment]:
    """With the pitch and energy that suit these durations, which are in frames."""
    states, _ = network.encode(tuple(symbols), speaker)
    hertz, voicing, level = network.predict(states, speaker, durations)
    pitch = iter(np.round(hertz.astype(float) * (voicing > VOICED), 1).tolist())
    energy = iter(np.round(level.astype(float), 1).tolist())
    frame = HOP / network.rate
    return [
        Segment(symbol, frames * frame, [*islice(pitch, frames)], [*islice(energy, frames)])
        for symbol, frames in zip(symbols, durations, strict=True)
    ]


def _word(word: TextWord, segments: list[Segment]) -> Word:
    pause, marks = word.after.pause, list(word.marks)
    return Word(word.text, word.span, word.spoken, segments, word.caption, pause, marks)
