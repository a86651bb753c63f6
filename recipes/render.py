"""Have Kokoro read the script aloud, into one LJSpeech-layout folder for each speaker.

Run it again to resume, or with more minutes to extend the corpus. See docs/voices.md.
"""

import argparse
import json
import os
import random
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import soundfile
from script import script
from teacher import RATE, SPEEDS, can_say, has_stray_vowel, say

SHARD = 20  # lines
PROMPTS = 3  # of them, which are everyday prompts, letters and digits
HURRIED, SHIFTED = 0.15, 0.15  # shares of the clips, which show how directed speech sounds
# Times the others' minutes. A voice lists its speakers by their amount of speech, and the first of
# each accent and sex is the one that SSML gets.
SHARES = {"af_heart": 2.6, "am_michael": 2.4, "bf_emma": 1.3, "bm_fable": 1.2}


def render_shard(folder: Path, styles: Path, index: int, lines: list[str], hurried: float) -> None:
    """Writes the clips, and last of all the list that marks the shard as done."""
    rows, rng = [], np.random.default_rng([index, *folder.name.encode()])
    for number, line in enumerate(lines):
        # As many are raised as lowered, so the pitch that is learned as usual stays where it is.
        shift = rng.uniform(2.5, 5.5) * rng.choice([-1, 1]) if rng.random() < SHIFTED else 0
        haste = rng.uniform(1.3, 1.7) if rng.random() < hurried else 1
        if not can_say(line, folder.name):
            continue
        samples = say(line, styles, SPEEDS[folder.name] * haste, shift)
        if not has_stray_vowel(line, samples):
            name = f"{index:04}-{number:02}"
            soundfile.write(folder / "wavs" / f"{name}.flac", samples, RATE)
            rows.append([name, line, len(samples) / RATE])
    draft = folder / "shards" / f"{index:04}.draft"
    draft.write_text(json.dumps(rows))
    draft.replace(draft.with_suffix(".json"))


def collect(folder: Path) -> float:
    """Lists the finished shards in metadata.csv, and returns their minutes."""
    shards = sorted((folder / "shards").glob("*.json"))
    rows = [row for shard in shards for row in json.loads(shard.read_text())]
    (folder / "metadata.csv").write_text("".join(f"{n}|{t}\n" for n, t, _ in rows), "utf-8")
    return float(sum(seconds for _, _, seconds in rows)) / 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--styles", type=Path, required=True, help="kokoro-js's voices folder")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="lines to keep out")
    parser.add_argument("--speakers", nargs="+", choices=SPEEDS, default=SPEEDS, metavar="NAME")
    parser.add_argument("--minutes", type=float, default=15, help="of each speaker")
    parser.add_argument("--hurried", type=float, default=HURRIED, help="the share of fast clips")
    parser.add_argument("--words", type=int, default=0, help="single words to add to each shard")
    parser.add_argument("--seed", type=int, default=1, help="another draws other lines")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    benchmarks = list((Path(__file__).parents[1] / "benchmarks").glob("*.txt"))
    prompts, prose = script(args.transcripts, args.wordnet, benchmarks + args.hold_out, args.seed)
    words = [line for line in prompts + prose if " " not in line]
    wanted = {name: args.minutes * SHARES.get(name, 1) for name in args.speakers}
    shards = {speaker: count() for speaker in wanted}
    for speaker in wanted:
        for name in ("wavs", "shards"):
            (args.corpus / speaker / name).mkdir(parents=True, exist_ok=True)

    def lines_of(speaker: str, index: int) -> list[str]:
        """The speakers share the prose out, so that the model hears as many lines as it can."""
        first = (index * len(SPEEDS) + [*SPEEDS].index(speaker)) * (SHARD - PROMPTS)
        own = random.Random(speaker).sample(prompts, len(prompts))
        return [
            *(own[(index * PROMPTS + i) % len(own)] for i in range(PROMPTS)),
            *(prose[(first + i) % len(prose)] for i in range(SHARD - PROMPTS)),
            *random.Random(first).sample(words, args.words),
        ]

    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    running: set[Future[None]] = set()
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as pool:
        while True:
            minutes = {speaker: collect(args.corpus / speaker) for speaker in wanted}
            print(f"{sum(minutes.values()):.0f} of {sum(wanted.values()):.0f} minutes", flush=True)
            speaker = min(wanted, key=lambda name: minutes[name] / wanted[name])
            if minutes[speaker] < wanted[speaker]:
                folder = args.corpus / speaker
                index = next(
                    i for i in shards[speaker] if not (folder / f"shards/{i:04}.json").exists()
                )
                styles, lines = args.styles / f"{speaker}.bin", lines_of(speaker, index)
                running.add(pool.submit(render_shard, folder, styles, index, lines, args.hurried))
                if len(running) < args.jobs:
                    continue
            elif not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                future.result()


if __name__ == "__main__":
    main()
