"""The letter-to-sound model, for words that the lexicon lacks. `recipes/g2p.py` trains it.

A small network gives each letter zero, one or two phonemes, from the letters around it and the
sounds already chosen. It goes from right to left, because English stress is set by word endings.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PATH = Path(__file__).parent / "data" / "g2p.npz"
CONTEXT_LETTERS = 7  # on each side
HISTORY_SOUNDS = 5  # the sounds already chosen that the network sees
BEAM_WIDTH = 4
MAX_WORD_LETTERS = 30  # a longer string is no word, and is sounded out in pieces

Weights = dict[str, NDArray[np.float32]]


@cache
def load(path: Path = PATH) -> tuple[list[str], Weights]:
    with np.load(path) as file:
        weights = {name: file[name].astype(np.float32) for name in file if name != "sounds"}
        return file["sounds"].tolist(), weights


def windows(word: str) -> NDArray[np.int64]:
    """[letters, 2 * CONTEXT_LETTERS + 1]: each letter among its neighbours, last letter first."""
    codes = np.pad([ord(letter) - ord("a") + 1 for letter in reversed(word)], CONTEXT_LETTERS)
    return np.lib.stride_tricks.sliding_window_view(codes, 2 * CONTEXT_LETTERS + 1)


def sound_out(word: str, path: Path = PATH) -> tuple[str, ...]:
    """The likeliest phonemes for a string of the letters a to z."""
    return tuple(" ".join(letter_sounds(word, path)).split())


def letter_sounds(word: str, path: Path = PATH) -> list[str]:
    """For each letter, its phonemes with spaces between them. A silent letter has none."""
    if len(word) > MAX_WORD_LETTERS:
        pieces = (word[i : i + MAX_WORD_LETTERS] for i in range(0, len(word), MAX_WORD_LETTERS))
        return [sound for piece in pieces for sound in letter_sounds(piece, path)]
    sounds, w = load(path)
    is_stress = np.array(["1" in sound for sound in sounds])
    paths = np.full((1, HISTORY_SOUNDS), len(sounds))  # [beam, sounds so far]
    scores, stressed = np.zeros(1), np.zeros(1, int)
    for window in windows(word):
        letters = np.tile(w["letter.weight"][window].ravel(), (len(paths), 1))
        history = w["sound.weight"][paths[:, -HISTORY_SOUNDS:]].reshape(len(paths), -1)
        x = np.hstack([letters, history, w["stressed.weight"][stressed]])
        for layer in ("first", "second"):
            x = np.maximum(_linear(x, w, layer), 0)
        logits = _linear(x, w, "out")
        total = scores[:, None] + logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        kept, chosen = np.divmod(np.argsort(-total, axis=None)[:BEAM_WIDTH], len(sounds))
        paths = np.column_stack([paths[kept], chosen])
        scores, stressed = total[kept, chosen], stressed[kept] | is_stress[chosen]
    best = paths[np.argmax(scores + 5 * stressed), HISTORY_SOUNDS:]  # every word has a main stress
    return [sounds[index] for index in best[::-1]]


def _linear(x: NDArray[np.float32], weights: Weights, layer: str) -> NDArray[np.float32]:
    """A matrix product would wake BLAS's threads, which on a busy machine takes far longer."""
    return np.vecdot(x[:, None], weights[f"{layer}.weight"]) + weights[f"{layer}.bias"]
