"""Fit the WaveNet, at its published size and in both its roles, to one clip. See docs/paper.md."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from fastspeech2.audio import pitch
from fastspeech2.corpus.prepare import prepare
from fastspeech2.model.config import PRESETS
from fastspeech2.training.batches import Batches
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.run import Run
from fastspeech2.training.spectral_losses import multi_resolution
from fastspeech2.training.train import train

# The WaveNet is the preset's. The rest is made cheap, and Muon learns faster than Adam.
CHANGES = {
    "encoder_layers": "f",
    "decoder_blocks": 1,
    "optimiser": "muon",
    "learning_rate": 4e-3,
    "batch": 1,
    "cpu_batch": 1,
    "wave_frames": 32,
    "adversarial_start": 0.9,
}


@torch.no_grad()
def report(run: Run, job: TrainingJob) -> None:
    """On the whole clip. Merely finding its level and tilt lowers the loss, so noise is shown."""
    config = run.config
    corpus = prepare(
        job.corpus, job.folder / "features", config.sample_rate, aligner=run.aligner, adapt=False
    )
    whole = replace(config, wave_frames=0)
    batch = Batches(corpus.utterances, whole, run.symbols, [job.corpus.name])[[0], 0]
    torch.manual_seed(config.seed)
    untrained = Run(config, run.symbols, run.speakers, run.aligner)
    spectrum = torch.fft.rfft(batch.samples)
    sounds = {
        "recording": batch.samples,
        "untrained": untrained.model.eval()(batch.inputs).samples,
        "noise with its spectrum": torch.fft.irfft(spectrum * torch.randn_like(spectrum).sgn()),
        "trained": run.model.eval()(batch.inputs).samples,
    }
    for name, sound in sounds.items():
        voiced = (pitch.track(sound[0].numpy(), config.sample_rate) > 0).mean()
        print(
            f"  {name}: STFT loss {multi_resolution(sound, batch.samples):.2f}, {voiced:.0%} voiced"
        )
    logged = EventAccumulator(str(job.folder / "tensorboard")).Reload()
    for loss in ("adversarial", "discriminator"):
        first, *_, last = logged.Scalars(f"loss/{loss}")
        print(f"  {loss} loss: {first.value:.2f} at step {first.step}, then {last.value:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("text")
    parser.add_argument("folder", type=Path, help="for the voices and their logs")
    parser.add_argument("--steps", type=int, default=700)
    parser.add_argument("--presets", nargs="*", default=["paper", "paper-2s"])
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "clip"
        (corpus / "wavs").mkdir(parents=True)
        shutil.copy(args.clip, corpus / "wavs")
        (corpus / "metadata.csv").write_text(f"{args.clip.name}|{args.text}\n", "utf-8")
        for name in args.presets:
            config = replace(PRESETS[name], **CHANGES)
            job = TrainingJob(corpus, args.folder / f"{name}.voice", config, steps=args.steps)
            print(name)
            report(train(job), job)


if __name__ == "__main__":
    main()
