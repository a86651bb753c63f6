"""The final rise of a yes-or-no question, which a corpus of read statements does not teach."""

import numpy as np

from fastspeech2.score.segment import bend, point_times, starts, voiced_pitch
from fastspeech2.score.sentence import Sentence
from fastspeech2.text.symbols import is_vowel

LOW_SEMITONES, HIGH_SEMITONES = -1.0, 7.0  # from the sentence's median: the rise's two ends
# Of the voiced time from the stressed vowel on. The rise takes the rest: a held top sounds sung.
LOW_SHARE = 0.1
GLIDE_SECONDS = 0.08  # before that vowel, in which the pitch moves to the rise's start
END_DB = 4.0  # a voice that rises does not fade as much as one that falls
AUDIBLE_DB = 25  # below the loudest frame of the rise
SONORANTS = frozenset("L M N NG R W Y l m n ŋ ɲ r ɾ ɹ w j".split())


def rise(sentence: Sentence) -> None:
    """Replace the predicted melody, from the last stressed vowel on, with a rise."""
    last = sentence.words[-1].segments
    vowels = [(s.symbol[-1] == "1", i) for i, s in enumerate(last) if is_vowel(s.symbol)]
    if not vowels or not len(hertz := voiced_pitch(sentence.segments)):
        return
    median, tail = float(np.median(hertz)), last[max(vowels)[1] :]
    sonorous = [i for i, s in enumerate(tail) if is_vowel(s.symbol) or s.symbol in SONORANTS]
    for i in sonorous:  # a falling voice often ends in creak, which has no pitch
        tail[i].pitch = [one or median for one in tail[i].pitch]

    segments = sentence.segments
    edges, times = starts(segments)[-len(tail) - 1 :], point_times(segments, "pitch")
    start = edges[0]
    pitch, energy = np.hstack([[segment.pitch, segment.energy] for segment in segments])
    is_tail = (pitch > 0) & (times >= start) & (times < edges[sonorous[-1] + 1])
    end = times[is_tail & (energy > energy[is_tail].max() - AUDIBLE_DB)][-1]
    shares = (times - start) / (end - start)
    wanted = np.interp(shares, [LOW_SHARE, 1], [LOW_SEMITONES, HIGH_SEMITONES])
    change = wanted - 12 * np.log2(np.where(pitch > 0, pitch / median, 1))
    glide = np.interp(times, [start - GLIDE_SECONDS, start], [0, 1])
    bend(segments, times, glide * change, END_DB * shares.clip(0, 1))
