"""Fit the WaveNet, at its published size and in both its roles, to one clip. See docs/paper.md."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from fastspeech2.corpus.prepare import align, prepare
from fastspeech2.model.config import PRESETS
from fastspeech2.training.batches import Batches
from fastspeech2.training.losses import Objective
from fastspeech2.training.run import Run
from fastspeech2.training.train import Job, train


@torch.no_grad()
def whole_clip_loss(run: Run, job: Job) -> float:
    recordings = prepare(job.corpus, job.folder / "features", run.config.sample_rate)
    whole = replace(run.config, wave_frames=0)
    batches = Batches(align(recordings, run.aligner), whole, run.symbols, [job.corpus.name])
    return Objective(run.model).eval()(batches[[0], 0])["stft"].item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("text")
    parser.add_argument("folder", type=Path, help="for the voices and their logs")
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--presets", nargs="*", default=["paper", "paper-2s"])
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "clip"
        (corpus / "wavs").mkdir(parents=True)
        shutil.copy(args.clip, corpus / "wavs")
        (corpus / "metadata.csv").write_text(f"{args.clip.name}|{args.text}\n", "utf-8")
        for name in args.presets:
            config = replace(PRESETS[name], batch=1, cpu_batch=1, adversarial_start=0.8)
            job = Job(corpus, args.folder / f"{name}.voice", config, steps=args.steps)
            run = train(job)
            torch.manual_seed(config.seed)
            untrained = Run(config, run.symbols, run.speakers, run.aligner)
            before, after = (whole_clip_loss(one, job) for one in (untrained, run))
            print(f"{name}: STFT loss {before:.2f} to {after:.2f} in {run.seconds / 60:.1f} min")
            logged = EventAccumulator(str(job.folder / "tensorboard")).Reload()
            for loss in ("adversarial", "discriminator"):
                first, *_, last = logged.Scalars(f"loss/{loss}")
                print(f"  {loss} {first.value:.2f} to {last.value:.2f}, from step {first.step}")


if __name__ == "__main__":
    main()
