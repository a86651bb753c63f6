"""How closely `--like` follows recordings. Praat's pitch is compared at equal times."""

import argparse
from pathlib import Path

import numpy as np
import soundfile
from controls import track

from fastspeech2 import InputError, Voice
from fastspeech2.evaluation import judges


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with metadata.csv and wavs/")
    parser.add_argument("--speaker")
    parser.add_argument("--judges", action="store_true", help="add word errors and Distill-MOS")
    args = parser.parse_args()
    voice = Voice.load()
    rows = [line.split("|") for line in (args.corpus / "metadata.csv").read_text().splitlines()]
    correlations, speeches, refused = [], [], 0
    for (name, *_, text), (*_, other) in zip(rows, [*rows[1:], rows[0]], strict=True):
        (path,) = (args.corpus / "wavs").glob(f"{name}.*")
        speeches.append(voice.speak(text, like=path, speaker=args.speaker))
        times, theirs = track(*soundfile.read(path))
        ours = np.interp(times, *track(speeches[-1].samples, speeches[-1].sample_rate))
        both = np.isfinite(theirs + ours)
        correlations.append(np.corrcoef(theirs[both], ours[both])[0, 1])
        try:
            voice.plan(other, like=path)
        except InputError:
            refused += 1
    print(
        f"pitch correlation: mean {np.mean(correlations):.3f}, median {np.median(correlations):.3f}"
    )
    print(f"with the next clip's text, {refused} of {len(rows)} are refused")
    if args.judges:
        heard = [judges.transcribe(s.samples, s.sample_rate) for s in speeches]
        print(f"word errors {judges.word_error_rate([row[-1] for row in rows], heard):.1%}")
        scores = [judges.naturalness(s.samples, s.sample_rate) for s in speeches]
        print(f"Distill-MOS {np.mean(scores):.2f}")


if __name__ == "__main__":
    main()
