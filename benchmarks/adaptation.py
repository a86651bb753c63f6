"""How good a voice from one untranscribed recording is. docs/own-voice.md gives the method."""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import soundfile
from resemblyzer import VoiceEncoder
from speakers import embedding, naturalness
from systems import lines_of

from fastspeech2 import Voice
from fastspeech2.audio import files
from fastspeech2.audio.spectra import RATE
from fastspeech2.evaluation import judges

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests/support"))
from rooms import with_echo, with_noise  # noqa: E402

ROOM = "-room"
ROOM_SNR_DB, ROOM_ECHO_SECONDS, ROOM_DIRECT_DB = 20, 0.4, 6
PAUSE_SECONDS = 0.3
SINGLE_WORDS = 30


def split(paths, seconds, held):
    """The clips to learn from, and others from among them: a voice changes between sittings."""
    lengths = np.cumsum([soundfile.info(path).duration for path in paths])
    count = min(np.abs(lengths - seconds).argmin() + 1 + held, len(paths))
    others = [paths[i] for i in np.linspace(1, count - 1, held).round().astype(int)]
    rest = [path for path in paths if path not in others]
    lengths = np.cumsum([soundfile.info(path).duration for path in rest])
    return rest[: np.abs(lengths - seconds).argmin() + 1], others


def join(paths, is_in_room):
    pause = round(PAUSE_SECONDS * RATE)
    samples = np.hstack([np.pad(files.read(path, 60), (0, pause)) for path in paths])
    if is_in_room:
        samples = with_noise(with_echo(samples, ROOM_ECHO_SECONDS, ROOM_DIRECT_DB), ROOM_SNR_DB)
    return 0.7 * samples / np.abs(samples).max()


def train(samples, output, accent):
    """The seconds that the command took, by the clock and on the processor."""
    soundfile.write(recording := output.with_suffix(".flac"), samples, RATE)
    begun, before = time.monotonic(), os.times()
    command = [sys.executable, "-m", "fastspeech2", "train", recording, "-o", output]
    command += ["--accent", accent] * bool(accent)
    with output.with_suffix(".log").open("w") as log:
        subprocess.run(command, check=True, stderr=log)
    return f"{time.monotonic() - begun:.0f} s ({sum(os.times()[2:4]) - sum(before[2:4]):.0f} s)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="a folder of one English speaker's WAV or FLAC")
    parser.add_argument("text", help="a sentence on each line")
    parser.add_argument("folder", type=Path, help="for the voices; those in it are judged again")
    parser.add_argument("--seconds", nargs="+", default=["15", "60", "600", "60" + ROOM])
    parser.add_argument("--held-out", type=int, default=12, help="clips to compare with")
    parser.add_argument("--accent", help="as for train")
    args = parser.parse_args()
    paths = sorted(path for path in args.clips.rglob("*") if path.suffix in (".wav", ".flac"))
    lines, words = lines_of(args.text), lines_of(HERE / "isolated.txt")[:SINGLE_WORDS]
    encoder = VoiceEncoder("cpu", verbose=False)
    args.folder.mkdir(parents=True, exist_ok=True)

    print("| Speech | Time (processor) | Distill-MOS (recordings) | Word errors | ", end="")
    print("Single words missed | Likeness (recordings) |")
    for row in args.seconds:
        learned, held = split(paths, int(row.removesuffix(ROOM)), args.held_out)
        output = args.folder / f"{row}.voice"
        samples = join(learned, row.endswith(ROOM))
        took = "" if output.exists() else train(samples, output, args.accent)
        voice = Voice.load(output)
        spoken, single = (
            [(one.samples, one.sample_rate) for one in voice.speak_batch(texts)]
            for texts in (lines, words)
        )
        errors = judges.word_error_rate(lines, [judges.transcribe(*clip) for clip in spoken])
        heard = [judges.transcribe(*clip) for clip in single]
        missed = sum(judges.word_errors(*pair)[0] > 0 for pair in zip(words, heard, strict=True))
        given, others = ([(files.read(p, 60), RATE) for p in x[:20]] for x in (learned, held))
        person = embedding(encoder, others)
        ours, theirs = (embedding(encoder, clips) @ person for clips in (spoken, given))
        print(
            f"| {row} | {took} | {naturalness(spoken):.2f} ({naturalness(others):.2f}) |",
            f"{errors:.1%} | {missed} of {len(words)} | {ours:.3f} ({theirs:.3f}) |",
            flush=True,
        )


if __name__ == "__main__":
    main()
