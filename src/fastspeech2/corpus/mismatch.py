"""Finding the clips that do not say what their transcripts say."""

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from fastspeech2.alignment.aligner import MAX_MISMATCH, Aligner
from fastspeech2.corpus.recordings import Recording, learn_aligner
from fastspeech2.text import symbols_of

REASON = "its transcript does not match what is said"
FINE = 0.47  # a doubt that never counts against a clip
UNUSUAL = 2.0  # times the doubt of its speaker's better clips
PLENTY = 25  # times that each unit is met on average, for half a corpus to teach it
TOO_MANY = 250  # units: each is then learned from so little that right and wrong look alike


def mismatches(recordings: list[Recording], aligner: Aligner) -> list[tuple[Recording, str]]:
    """Each with the reason. The aligner may have been learned from these very recordings."""
    if not recordings or len(aligner.units) > TOO_MANY:
        return []
    doubts = _doubts(recordings, aligner)
    symbols = sum(len(symbols_of(recording.clip.words)) for recording in recordings)
    if np.median(doubts) > FINE and symbols > PLENTY * len(aligner.units) and len(doubts) > 1:
        # Where most transcripts are wrong, an aligner learns them by heart. One that has heard
        # only the other half of the corpus cannot have.
        for half in (0, 1):
            doubts[half::2] = _doubts(recordings[half::2], learn_aligner(recordings[1 - half :: 2]))
    speakers = np.array([recording.clip.speaker for recording in recordings])
    usual = {name: np.percentile(doubts[speakers == name], 25) for name in set(speakers)}
    return [
        (recording, REASON)
        for recording, doubt in zip(recordings, doubts, strict=True)
        if doubt > np.clip(UNUSUAL * usual[recording.clip.speaker], FINE, MAX_MISMATCH)
    ]


def _doubts(recordings: list[Recording], aligner: Aligner) -> NDArray[np.float64]:
    shown = tqdm(recordings, "transcripts", unit="clip")
    return np.array([aligner.mismatch(recording.aligner_input()) for recording in shown])
