"""Every speaker beside their teacher. docs/benchmarks.md gives the methods."""

import argparse
from pathlib import Path

import numpy as np
import soundfile
import soxr
from resemblyzer import VoiceEncoder
from systems import lines_of

from fastspeech2 import Voice
from fastspeech2.evaluation import judges

BLENDS = ["af_heart(2)+af_bella(1)", "am_michael+am_onyx", "bf_emma+bf_lily", "af_sky+bm_george"]


def naturalness(clips):
    return np.mean([judges.naturalness(*clip) for clip in clips])


def embedding(encoder, clips):
    sounds = [soxr.resample(samples, rate, 16_000) for samples, rate in clips]
    return encoder.embed_speaker([0.05 * sound / sound.std() for sound in sounds])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teachers", type=Path, help="what recipes/reference.py wrote")
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    parser.add_argument("--voice", default="en")
    args = parser.parse_args()
    voice, lines = Voice.load(args.voice), lines_of(args.text)
    encoder = VoiceEncoder("cpu", verbose=False)

    def spoken(texts, speaker):
        return [(x.samples, x.sample_rate) for x in voice.speak_batch(texts, speaker=speaker)]

    paths = {name: sorted((args.teachers / name).glob("*.flac")) for name in voice.speakers}
    teachers = {n: [soundfile.read(path, dtype="float32") for path in x] for n, x in paths.items()}
    known = np.array([embedding(encoder, clips) for clips in teachers.values()])

    print("| | Distill-MOS | Word errors | Against the teacher | Likeness | Nearest teacher |")
    for index, name in enumerate(voice.speakers):
        clips = spoken(lines, name)
        errors = judges.word_error_rate(lines, [judges.transcribe(*clip) for clip in clips])
        same = spoken([path.with_suffix(".txt").read_text("utf-8") for path in paths[name]], name)
        gap, cosines = (
            naturalness(same) - naturalness(teachers[name]),
            known @ embedding(encoder, same),
        )
        print(
            f"| `{name}` | {naturalness(clips):.2f} | {errors:.1%} | {gap:+.2f} |",
            f"{cosines[index]:.2f} | {voice.speakers[cosines.argmax()]} |",
            flush=True,
        )
    for blend in BLENDS:
        print(f"| `{blend}` | {naturalness(spoken(lines, blend)):.2f} |")


if __name__ == "__main__":
    main()
