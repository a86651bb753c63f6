"""Train the paper's ablations at the light size, and print their table. See docs/paper.md.

Run it again to resume. Several copies can run at once, each with its own --only.
"""

import argparse
import json
import logging
from dataclasses import replace
from pathlib import Path

from stage import train_once

from fastspeech2.evaluation.evaluate import evaluate
from fastspeech2.model.config import PRESETS
from fastspeech2.training.job import TrainingJob

# Smaller steps than the preset's, so that each trains in a few minutes.
BASELINE = replace(
    PRESETS["fast"], pitch="wavelet", batch=8, cpu_batch=8, wave_frames=48, averaging=0
)
SYSTEMS = {
    "baseline": {},
    "baseline-seed-1": {"seed": 1},
    "no-energy": {"energy": "none"},
    "no-pitch": {"pitch": "none"},
    "neither": {"pitch": "none", "energy": "none"},
    "no-wavelets": {"pitch": "frame"},
    "no-wavelets-seed-1": {"pitch": "frame", "seed": 1},
    "no-mel-decoder": {"mel_decoder": False},
    "phoneme-level": {"pitch": "phoneme", "energy": "phoneme"},
    "through-mels": {"pitch": "frame", "route": "mel"},
}
COLUMNS = {
    "predicted_mos": ".2f",
    "word_errors": ".1%",
    "pitch_sigma": ".1f",
    "pitch_skewness": ".2f",
    "pitch_kurtosis": ".1f",
    "pitch_dtw": ".2f",
    "energy_mae": ".3f",
    "mcd": ".2f",
}


def measure(corpus: Path, folder: Path, name: str, steps: int) -> None:
    job = TrainingJob(
        corpus, folder / f"{name}.voice", replace(BASELINE, **SYSTEMS[name]), steps=steps
    )
    train_once(job)
    if not (figures := folder / f"{name}.json").exists():
        figures.write_text(evaluate(job.output, corpus).to_json())


def row(name: str, figures: dict) -> str:
    cells = (
        format(figures[key]["value"], f) if key in figures else "" for key, f in COLUMNS.items()
    )
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path, help="for the voices and their figures")
    parser.add_argument("--steps", type=int, default=1200)
    parser.add_argument("--only", nargs="*", choices=SYSTEMS, default=list(SYSTEMS))
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    for name in args.only:
        measure(args.corpus, args.folder, name, args.steps)

    paths = {name: args.folder / f"{name}.json" for name in SYSTEMS}
    done = {
        n: json.loads(path.read_text())["figures"] for n, path in paths.items() if path.exists()
    }
    print(f"| system | {' | '.join(COLUMNS)} |")
    for number, (name, found) in enumerate(done.items()):
        if not number:
            print(row("recordings", found["recordings"]))
        print(row(name, found["voice"]))


if __name__ == "__main__":
    main()
