"""Long recordings, made of what the fixed voice says."""

from functools import cache
from pathlib import Path

import fixed
import numpy as np
import soundfile

from fastspeech2 import Voice
from fastspeech2.audio.spectra import RATE

LINES = [
    "The kettle is on the stove, and the tea will soon be ready.",
    "My brother sold his old bicycle to a neighbour last week.",
    "Please leave the parcel behind the green gate.",
    "We walked along the river until the sun went down.",
    "Nobody knew why the shop had closed so early.",
    "She painted the kitchen a bright shade of yellow.",
    "A cold wind blew through the open window all night.",
    "The children found a small frog under the bridge.",
    "Our train was late because of heavy snow in the north.",
    "He promised to bring some fresh bread in the morning.",
    "That museum has a famous collection of ancient maps.",
    "I usually read a chapter before I fall asleep.",
    "Several farmers brought their cheese to the market.",
    "Your glasses are lying on the table in the hall.",
]
WEAK_FORMS = {"and": "/AH0 N D/"}  # as people say it, though a transcript gets the full vowel


@cache
def _voice():
    return Voice(fixed.voice_file())


@cache
def said(line, speaker="alto"):
    return _voice().speak(line, speaker=speaker, lexicon=WEAK_FORMS).samples


def joined(parts, pause=0.4):
    """Each part is a line for alto, or samples."""
    sounds = (said(part) if isinstance(part, str) else part for part in parts)
    return np.hstack([np.pad(sound, (0, int(pause * RATE))) for sound in sounds])


def music(seconds):
    """Chords of plucked notes, about as loud as the speech."""
    times = np.arange(RATE // 2) / RATE
    roots = np.resize([0, 5, 7, 2, 9, 4], int(2 * seconds))
    pitches = 220 * 2 ** ((roots[:, None, None] + np.array([[0], [4], [7]])) / 12) * [1, 2, 3]
    notes = np.sin(2 * np.pi * pitches.reshape(len(roots), -1, 1) * times).sum(1)
    return (0.04 * notes * np.exp(-1.5 * times)).ravel().astype(np.float32)


def save(path, parts):
    soundfile.write(path, joined(parts), RATE)
    return path


def rows(folder):
    """A cut corpus's texts, by their clips' names."""
    return dict(
        row.split("|") for row in Path(folder, "metadata.csv").read_text("utf-8-sig").splitlines()
    )


def texts(folder):
    return list(rows(folder).values())
