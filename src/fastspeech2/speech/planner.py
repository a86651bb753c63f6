"""Words to a sentence of a Score."""

from itertools import islice

import numpy as np

from fastspeech2.audio.spectra import FRAME
from fastspeech2.speech.network import Network
from fastspeech2.speech.score import Segment, Sentence, Word
from fastspeech2.text import TextWord, symbols_of
from fastspeech2.text.symbols import ENDINGS, GAPS, SPACE

SHORTEST = 3  # frames: the aligner gives no phoneme or pause less
LONGEST = 200  # frames
# Creak is tracked as unvoiced, and as noise it sounds hoarse. So a frame in doubt is voiced.
VOICED = 0.15
SENTENCE_REST, CLAUSE_REST = 0.3, 0.1  # seconds


def plan(network: Network, speaker: int, words: list[TextWord], is_last: bool) -> Sentence:
    symbols = symbols_of(words)
    if symbols[-1] == SPACE:  # where a very long sentence was cut
        symbols[-1] = ","
    states, wanted = network.encode(tuple(symbols), speaker)
    durations = [
        0 if symbol in GAPS and frames < SHORTEST else max(frames, SHORTEST)
        for symbol, frames in zip(
            symbols, map(round, wanted.clip(0, LONGEST).tolist()), strict=True
        )
    ]
    hertz, voicing, level = network.predict(states, speaker, durations)
    pitch = iter(np.round(hertz.astype(float) * (voicing > VOICED), 1).tolist())
    energy = iter(np.round(level.astype(float), 1).tolist())
    segments = (
        Segment(symbol, frames * FRAME, [*islice(pitch, frames)], [*islice(energy, frames)])
        for symbol, frames in zip(symbols, durations, strict=True)
    )
    rest = 0 if is_last else SENTENCE_REST if symbols[-1] in ENDINGS else CLAUSE_REST
    return Sentence(
        next(segments),
        [Word(w.text, w.span, w.spoken, [*islice(segments, len(w.symbols))]) for w in words],
        Segment(SPACE, rest, [], []),
    )
