"""Finding the clips that do not say what their transcripts say."""

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from fastspeech2.alignment.aligner import MAX_MISMATCH, Aligner
from fastspeech2.corpus.aligning import Recording, learn_aligner
from fastspeech2.text import symbols_of

ACCEPTED_MISMATCH = 0.47  # a clip with a lower score is always kept
MAX_MISMATCH_RATIO = 2.0  # to the score of the speaker's better clips
MIN_EXAMPLES_PER_UNIT = 25  # on average, for half a corpus to be enough to train an aligner
MAX_JUDGED_UNITS = 250  # with more, each has too few examples to tell right from wrong


def mismatches(recordings: list[Recording], aligner: Aligner) -> list[Recording]:
    """The recordings that do not match their transcripts. The aligner may have learned them."""
    if not recordings or len(aligner.units) > MAX_JUDGED_UNITS:
        return []
    scores = _scores(recordings, aligner)
    symbols = sum(len(symbols_of(recording.clip.words)) for recording in recordings)
    can_halve = len(scores) > 1 and symbols > MIN_EXAMPLES_PER_UNIT * len(aligner.units)
    if can_halve and np.median(scores) > ACCEPTED_MISMATCH:
        # Where most transcripts are wrong, an aligner memorises them. So each half of the
        # corpus is scored by an aligner that learned only from the other half.
        for half in (0, 1):
            scores[half::2] = _scores(recordings[half::2], learn_aligner(recordings[1 - half :: 2]))
    speakers = np.array([recording.clip.speaker for recording in recordings])
    usual = {name: np.percentile(scores[speakers == name], 25) for name in set(speakers)}
    limits = MAX_MISMATCH_RATIO * np.array([usual[name] for name in speakers])
    is_wrong = scores > limits.clip(ACCEPTED_MISMATCH, MAX_MISMATCH)
    return [recordings[i] for i in np.flatnonzero(is_wrong)]


def _scores(recordings: list[Recording], aligner: Aligner) -> NDArray[np.float64]:
    shown = tqdm(recordings, "transcripts", unit="clip")
    return np.array([aligner.mismatch(recording.aligner_input()) for recording in shown])
