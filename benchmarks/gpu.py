"""Run every CUDA path once, and print its timings as a table. See docs/paper.md.

Each preset is trained, interrupted halfway, resumed, and then speaks on the GPU and on the CPU.
It needs no corpus and no network. A failure is printed, and the rest still run.
"""

import argparse
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import torch

from fastspeech2 import Voice
from fastspeech2.model.config import PRESETS
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.settings import configure, read_changes
from fastspeech2.training.train import train
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

LINES = Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines()
COLUMNS = [
    "Preset",
    "Seconds a step, first quarter",
    "Seconds a step, resumed",
    "Peak GB",
    "Real-time factor",
    "Real-time factor, one CPU core",
    "Difference from the CPU's samples, dB",
]


class Halfway(Exception):
    pass


def make_corpus(folder: Path, clips: int) -> None:
    """Two sentences to a clip, which is then about as long as one of LJSpeech's."""
    voice = Voice.load()
    folder.mkdir()
    for i in range(clips):
        turn, first = divmod(i, len(LINES))
        text = f"{LINES[first]} {LINES[(first + turn + 1) % len(LINES)]}"
        voice.speak(text).save(folder / f"{i}.wav")
        (folder / f"{i}.txt").write_text(text, "utf-8")


def train_in_halves(job: TrainingJob) -> list[float]:
    """Median seconds of a step before the discriminator starts, and after resuming."""
    seconds, last, after_step = [], time.perf_counter(), Monitor.after_step

    def timed(monitor: Monitor, *given) -> None:
        nonlocal last
        seconds.append(time.perf_counter() - last)
        after_step(monitor, *given)  # at the halfway step, this saves a checkpoint
        if len(seconds) == job.steps // 2:
            raise Halfway
        last = time.perf_counter()

    with patch.object(Monitor, "after_step", timed):
        with suppress(Halfway):
            train(job)
        train(job)
    if len(seconds) != job.steps:
        raise RuntimeError(f"it took {len(seconds)} steps, so it did not resume")
    return [median(seconds[1 : job.steps // 4]), median(seconds[job.steps // 2 + 1 :])]


def real_time_factor(voice: Voice, sentences: int) -> float:
    voice.speak(LINES[-1])  # warms it up
    start = time.perf_counter()
    duration = sum(voice.speak(line).duration for line in LINES[:sentences])
    return (time.perf_counter() - start) / duration


def speak(path: Path | str, device: str, sentences: int) -> list[float]:
    """The real-time factors on the device and on the CPU, and how far their samples differ."""
    voices = Voice.load(path, device=device), Voice.load(path)
    factors = [real_time_factor(voice, sentences) for voice in voices]
    score = voices[1].plan(LINES[0])
    sounds = [voice.speak(score).samples for voice in voices]
    error = np.mean((sounds[0] - sounds[1]) ** 2) / np.mean(sounds[1] ** 2)
    return [*factors, 10 * np.log10(error + 1e-20)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", choices=PRESETS, default=list(PRESETS))
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--steps", type=int, choices=range(8, 1001, 4), default=200, metavar="4N")
    parser.add_argument("--clips", type=int, default=200)
    parser.add_argument("--sentences", type=int, default=3, help="to time speaking with")
    args = parser.parse_args()
    is_gpu, failures = args.device == "cuda", []
    if is_gpu and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU here")

    def attempt(count: int, work, *given) -> list[str]:
        try:
            return [f"{figure:.3g}" for figure in work(*given)]
        except Exception as error:
            traceback.print_exc()
            failures.append(error)
            return ["failed"] * count

    print(torch.cuda.get_device_name() if is_gpu else "CPU", "with PyTorch", torch.__version__)
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|", flush=True)
    with TemporaryDirectory() as scratch:
        make_corpus(corpus := Path(scratch) / "corpus", args.clips)
        base = VoiceFile.load(DEFAULT)
        for name in args.presets:
            config = configure(PRESETS[name], read_changes(None, args.set))
            output = Path(scratch) / f"{name}.voice"
            options = {"steps": args.steps, "device": args.device, "is_base_chosen": False}
            job = TrainingJob(corpus, output, config, base=base, **options)
            if is_gpu:
                torch.cuda.reset_peak_memory_stats()
            row = [name, *attempt(2, train_in_halves, job)]
            row.append(f"{torch.cuda.max_memory_allocated() / 1e9:.1f}" if is_gpu else "")
            row += attempt(3, speak, output, args.device, args.sentences)
            print(f"| {' | '.join(row)} |", flush=True)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
