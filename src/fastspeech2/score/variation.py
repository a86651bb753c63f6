"""Random variation of the prosody, to give another delivery of the same words."""

import numpy as np

from fastspeech2.score.segment import bend, scale, starts
from fastspeech2.score.sentence import Sentence
from fastspeech2.text.symbols import GAPS

PITCH_RMS_SEMITONES = 1.6  # at a variation of 1
DB_PER_SEMITONE = 0.4  # speakers raise energy and pitch together
SENTENCE_SPEED_DEVIATION, WORD_SPEED_DEVIATION = 0.03, 0.05  # of the speed's logarithm


def vary(sentence: Sentence, amount: float, rng: np.random.Generator) -> None:
    """Vary what differs between a person's takes: accents, overall pitch, slope and speed."""
    segments = sentence.segments
    edges = starts(segments)
    middles = (edges[:-1] + edges[1:]) / 2
    accents = middles[[segment.symbol.endswith("1") for segment in segments]]
    if not len(accents):  # plain characters do not show their stress, so each word has an accent
        gaps = edges[[segment.symbol in GAPS for segment in segments] + [False]]
        accents = (gaps[:-1] + gaps[1:]) / 2
    times = np.array([0, *accents, edges[-1]])
    offset, slope = rng.normal(0, 0.3, 2)
    moves = rng.normal(size=len(times)) + offset + slope * np.linspace(-1, 1, len(times))
    # Scale the moves, so that every seed departs equally far from the plain delivery.
    weights = [np.count_nonzero(segment.pitch) + 1e-6 for segment in segments]
    size = np.sqrt(np.average(np.interp(middles, times, moves) ** 2, weights=weights))
    moves = (amount * PITCH_RMS_SEMITONES * moves / size).clip(-3.5 * amount, 3.5 * amount)
    bend(segments, times, moves, DB_PER_SEMITONE * moves)

    pace, limit = rng.normal(0, SENTENCE_SPEED_DEVIATION), 2 * WORD_SPEED_DEVIATION
    for word in sentence.words:
        change = pace + np.clip(rng.normal(0, WORD_SPEED_DEVIATION), -limit, limit)
        scale(word.segments, speed=float(np.exp(amount * change)))
    sentence.rest.duration *= float(np.exp(amount * rng.normal(0, 0.15)))
