"""Have Kokoro read the script aloud, into one LJSpeech-layout folder for each speaker.

Run it again to resume, or with more hours to extend the corpus. See docs/voices.md.
"""

import argparse
import json
import os
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import soundfile
from script import script
from teacher import RATE, SPEEDS, say

SHARD = 40  # clips
HURRIED, SHIFTED = 0.12, 0.3  # shares of them


def render_shard(folder: Path, styles: Path, index: int, lines: list[str]) -> None:
    """Writes the clips, and last of all the list that marks the shard as done."""
    rows, rng = [], np.random.default_rng([index, *folder.name.encode()])
    for number, line in enumerate(lines):
        samples = say(line, styles, *_manner(SPEEDS[folder.name], rng))
        name = f"{index:04}-{number:02}"
        soundfile.write(folder / "wavs" / f"{name}.flac", samples, RATE)
        rows.append([name, line, len(samples) / RATE])
    draft = folder / "shards" / f"{index:04}.draft"
    draft.write_text(json.dumps(rows))
    draft.replace(draft.with_suffix(".json"))


def _manner(speed: float, rng: np.random.Generator) -> tuple[float, float]:
    """A speed and a shift in semitones. Some clips show how the voice sounds when directed.

    As many are raised as lowered, so the pitch that is learned as usual stays where it is.
    """
    haste = rng.uniform(1.3, 1.7) if rng.random() < HURRIED else 1
    shift = rng.uniform(2.5, 5.5) * rng.choice([-1, 1]) if rng.random() < SHIFTED else 0
    return speed * haste, shift


def collect(folder: Path) -> float:
    """Lists the finished shards in metadata.csv, and returns their hours."""
    shards = sorted((folder / "shards").glob("*.json"))
    rows = [row for shard in shards for row in json.loads(shard.read_text())]
    (folder / "metadata.csv").write_text("".join(f"{n}|{t}\n" for n, t, _ in rows), "utf-8")
    return float(sum(seconds for _, _, seconds in rows)) / 3600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--styles", type=Path, required=True, help="kokoro-js's voices folder")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="lines to keep out")
    parser.add_argument("--hours", type=float, nargs=2, default=[2, 1.7], help="female, male")
    parser.add_argument("--seed", type=int, default=1, help="another draws other lines")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    benchmarks = list((Path(__file__).parents[1] / "benchmarks").glob("*.txt"))
    everyone, shared = script(args.transcripts, args.wordnet, benchmarks + args.hold_out, args.seed)
    lines = {"af_heart": everyone + shared, "am_michael": everyone + shared[::-1]}
    wanted = dict(zip(lines, args.hours, strict=True))
    shards = {speaker: count() for speaker in lines}
    for speaker in lines:
        for name in ("wavs", "shards"):
            (args.corpus / speaker / name).mkdir(parents=True, exist_ok=True)

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    running: set[Future[None]] = set()
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as pool:
        while True:
            hours = {speaker: collect(args.corpus / speaker) for speaker in lines}
            print(", ".join(f"{name} {done:.2f} h" for name, done in hours.items()), flush=True)
            speaker = min(lines, key=lambda name: hours[name] / wanted[name])
            if hours[speaker] < wanted[speaker]:
                folder = args.corpus / speaker
                index = next(
                    i for i in shards[speaker] if not (folder / f"shards/{i:04}.json").exists()
                )
                part = lines[speaker][index * SHARD : (index + 1) * SHARD]
                if not part:
                    raise SystemExit(f"the script has run out of lines for {speaker}")
                styles = args.styles / f"{speaker}.bin"
                running.add(pool.submit(render_shard, folder, styles, index, part))
                if len(running) < args.jobs:
                    continue
            elif not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()


if __name__ == "__main__":
    main()
