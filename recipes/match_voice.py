"""Give a retrained voice the order of speakers, and the pace, that it had before.

Programs rely on both, and training would let them drift. See docs/voices.md.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from export_again import exported

from fastspeech2 import Voice
from fastspeech2.voices.file import VoiceFile

PREDICTOR = "adaptor.duration_predictor."
ROUNDS = 2  # of measuring and correcting: pauses and the shortest phonemes do not follow


def in_order(file: VoiceFile, names: list[str]) -> VoiceFile:
    speakers = sorted(file.speakers, key=lambda speaker: names.index(speaker.name))
    rows = [file.speakers.index(speaker) for speaker in speakers]
    weights = {n: x[rows] if n.endswith(".speaker.weight") else x for n, x in file.weights.items()}
    return exported(replace(file, speakers=speakers, weights=weights))  # graphs hold their pitch


def seconds(file: VoiceFile, lines: list[str]) -> np.ndarray:
    """[speakers]: how long each takes over the lines."""
    voice = Voice(file)
    return np.array(
        [
            sum(speech.duration for speech in voice.speak_batch(lines, speaker=speaker))
            for speaker in voice.speakers
        ]
    )


def slowed(file: VoiceFile, factors: np.ndarray) -> VoiceFile:
    """Each speaker's shift in the last norm adds a constant to their log durations."""
    (head,) = file.weights[PREDICTOR + "head.weight"].astype(float)
    table = file.weights[PREDICTOR + "stack.speaker.weight"].copy()
    table[:, -len(head) :] += np.outer(np.log(factors), head / (head @ head))
    return replace(file, weights=file.weights | {PREDICTOR + "stack.speaker.weight": table})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("new", type=Path)
    parser.add_argument("old", help="a voice with the same speakers")
    parser.add_argument("text", type=Path, help="lines that neither was trained on")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--slower", action="append", default=[], metavar="NAME=FACTOR")
    args = parser.parse_args()
    old, lines = VoiceFile.load(args.old), args.text.read_text("utf-8").splitlines()
    new = in_order(VoiceFile.load(args.new), [speaker.name for speaker in old.speakers])
    slower = dict(pair.split("=") for pair in args.slower)
    wanted = seconds(old, lines) * [float(slower.pop(one.name, 1)) for one in old.speakers]
    if slower:
        parser.error(f"the voice has no speaker {min(slower)}")
    for _ in range(ROUNDS):
        factors = wanted / seconds(new, lines)
        print("slowing by", factors.round(3))
        new = slowed(new, factors)
    new.save(args.output)


if __name__ == "__main__":
    main()
