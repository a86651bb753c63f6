"""Another reading of the same words."""

import numpy as np

from fastspeech2.score import segment as contours
from fastspeech2.score.score import Sentence
from fastspeech2.text.symbols import GAPS

PITCH = 1.6  # semitones RMS, at a variation of 1
ENERGY = 0.4  # dB for each semitone: speakers raise the two together
PACE, LENGTH = 0.03, 0.05  # of the logarithm of a sentence's speed, and of a word's


def vary(sentence: Sentence, amount: float, rng: np.random.Generator) -> None:
    """Moves what differs between a speaker's takes: each accent, the key, its slope, the pace."""
    segments = sentence.segments
    edges = contours.starts(segments)
    middles = (edges[:-1] + edges[1:]) / 2
    accents = middles[[segment.symbol.endswith("1") for segment in segments]]
    if not len(accents):  # plain characters do not show their stress, so each word has an accent
        gaps = edges[[segment.symbol in GAPS for segment in segments] + [False]]
        accents = (gaps[:-1] + gaps[1:]) / 2
    times = np.array([0, *accents, edges[-1]])
    key, slope = rng.normal(0, 0.3, 2)
    moves = rng.normal(size=len(times)) + key + slope * np.linspace(-1, 1, len(times))
    # Every take is as far from the plain reading, so none is dull and none is wild.
    weights = [np.count_nonzero(segment.pitch) + 1e-6 for segment in segments]
    size = np.sqrt(np.average(np.interp(middles, times, moves) ** 2, weights=weights))
    moves = (amount * PITCH * moves / size).clip(-3.5 * amount, 3.5 * amount)
    contours.bend(segments, times, moves, ENERGY * moves)

    pace = rng.normal(0, PACE)
    for word in sentence.words:
        change = pace + np.clip(rng.normal(0, LENGTH), -2 * LENGTH, 2 * LENGTH)
        contours.scale(word.segments, speed=float(np.exp(amount * change)))
    sentence.rest.duration *= float(np.exp(amount * rng.normal(0, 0.15)))
