"""Have Kokoro read a text in the corpus's usual manner, for the benchmarks to compare with."""

import argparse
from pathlib import Path

import soundfile
from teacher import RATE, SPEEDS, say


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="a sentence on each line")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--styles", type=Path, required=True, help="kokoro-js's voices folder")
    args = parser.parse_args()
    for speaker, speed in SPEEDS.items():
        (folder := args.corpus / speaker).mkdir(parents=True, exist_ok=True)
        for number, line in enumerate(args.text.read_text("utf-8").strip().splitlines()):
            samples = say(line, args.styles / f"{speaker}.bin", speed)
            soundfile.write(folder / f"{number:03}.flac", samples, RATE)
            (folder / f"{number:03}.txt").write_text(line, "utf-8")


if __name__ == "__main__":
    main()
