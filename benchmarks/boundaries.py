"""How far the aligner's onsets lie from the labels of Debian's festvox-ru.

Its phones are not ours, so the two sequences are matched by their broad classes, without looking
at times. An onset counts where a sound and the one before it are both matched.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastspeech2.corpus.aligning import align, learn_aligner
from fastspeech2.corpus.prepare import analyse_clips
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.text.symbols import GAPS

CLASSES = {  # by first letter: the labels', espeak-ng's and Cyrillic
    "vowel": "aeiouy ɑʌɐəɛɪɨɵʉʊɔæɜ аеёиоуыэюя",
    "stop": "pbtdkg ɡ пбтдкг",
    "affricate": "c ʦʧ цч",
    "fricative": "fvszh xʃʒɕʂʐʑɣ фвсзшщжх",
    "nasal": "mn ɲŋ мн",
    "liquid": "lr ɭɫɾ лр",
    "glide": "j й",
}


def class_of(symbol):
    if symbol.startswith(("ts", "tʃ", "tɕ")):
        return "affricate"
    return next((name for name, firsts in CLASSES.items() if symbol[0].lower() in firsts), None)


def matches(ours, theirs):
    """The places of a longest common subsequence."""
    longest = np.zeros((len(ours) + 1, len(theirs) + 1), int)
    for i, name in enumerate(ours):
        same = np.array([name == other for other in theirs])
        longest[i + 1, 1:] = np.maximum.accumulate(
            np.maximum(longest[i, 1:], longest[i, :-1] + same)
        )
    i, j, found = len(ours), len(theirs), set()
    while i and j:
        if ours[i - 1] == theirs[j - 1]:
            found.add((i := i - 1, j := j - 1))
        elif longest[i - 1, j] >= longest[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return found


def references(symbols, labels):
    """The labels' onsets by the place of our symbol, and the number of their phones."""
    rows = [line.split() for line in labels.read_text().splitlines()[1:]]
    starts = [0, *(float(row[0]) for row in rows)]
    theirs = [(at, row[2]) for at, row in zip(starts, rows, strict=False) if row[2] != "pau"]
    ours = [i for i, symbol in enumerate(symbols) if symbol not in GAPS and class_of(symbol)]
    found = matches([class_of(symbols[i]) for i in ours], [class_of(name) for _, name in theirs])
    found.add((-1, -1))
    return {ours[i]: theirs[j][0] for i, j in found if (i - 1, j - 1) in found}, len(theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="msu_ru_nsh_clunits, with etc/, wav/ and lab/")
    parser.add_argument("language", help="ru or characters")
    parser.add_argument("--clips", type=int, help="use only the first so many")
    args = parser.parse_args()
    clips = read_corpus(args.corpus, args.language).clips[: args.clips]
    with TemporaryDirectory() as cache:
        recordings, _ = analyse_clips(clips, Path(cache), 24_000)
        utterances = align(recordings, learn_aligner(recordings))
    errors, phones = [], 0
    for one in utterances:
        onsets = (np.cumsum(one.durations) - one.durations) * one.frame
        theirs, count = references(one.symbols, args.corpus / "lab" / f"{one.clip.name}.lab")
        errors += [1000 * abs(onsets[i] - onset) for i, onset in theirs.items()]
        phones += count
    print(f"{len(utterances)} clips, {len(errors)} onsets ({len(errors) / phones:.0%} of theirs):")
    print(f"mean {np.mean(errors):.1f} ms, median {np.median(errors):.1f} ms")


if __name__ == "__main__":
    main()
