"""How far one folder of TextGrids lies from another: python benchmarks/alignment.py OURS THEIRS"""

import sys
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from praatio import textgrid


def onsets(path):
    """Each word, with the times at which its phones begin."""
    grid = textgrid.openTextgrid(str(path), includeEmptyIntervals=False)
    phones = [p for p in grid.getTier("phones").entries if p.label not in ("sil", "sp", "spn")]
    words = grid.getTier("words").entries
    return [w.label for w in words], [
        [p.start for p in phones if w.start <= (p.start + p.end) / 2 < w.end] for w in words
    ]


def differences(ours, theirs):
    """Seconds between phone onsets, over words with the same number of phonemes."""
    found = []
    for path in sorted(theirs.glob("*.TextGrid")):
        (words, times), (their_words, their_times) = onsets(ours / path.name), onsets(path)
        matcher = SequenceMatcher(None, words, their_words, autojunk=False)
        for i, j, size in matcher.get_matching_blocks():
            for a, b in zip(times[i : i + size], their_times[j : j + size], strict=True):
                if len(a) == len(b):
                    found.extend(np.subtract(a, b))
    return np.array(found)


if __name__ == "__main__":
    errors = 1000 * np.abs(differences(*map(Path, sys.argv[1:])))
    print(f"{len(errors)} onsets: mean {errors.mean():.1f} ms, median {np.median(errors):.1f} ms")
