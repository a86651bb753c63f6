"""Train FastSpeech 2 at its published size on a CPU, to speak through HiFi-GAN.

It learns from Piper's LJSpeech voice, and finishes on recordings. Run it again to resume.
See docs/paper.md.
"""

import argparse
import logging
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from paper_corpus import render
from script import script
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from fastspeech2 import Voice
from fastspeech2.evaluation import judges
from fastspeech2.inference.runtime import Runtime
from fastspeech2.inference.vocoder import Vocoder
from fastspeech2.model.config import PRESETS
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.train import train
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

# The models are the presets'. Minutes, and not days, need a faster optimiser, smaller steps and a
# stronger loss.
PWG = replace(
    PRESETS["paper"],
    optimiser="muon",
    learning_rate=3e-3,
    dropout=0.1,
    batch=16,
    wavenet_share=0.5,
    wave_frames=48,
    band_weight=2.0,
    adversarial_start=0.4,
    compile=True,
    held_out=24,
    cleaning=False,
)
DIRECT = replace(PWG, route="direct", batch=8, wavenet_share=1.0, adversarial_start=0.25)
# Gently: learning more from a few minutes of recordings makes it slur.
RECORDED = replace(PWG, generator="none", learning_rate=2e-4)
SAMPLES = 10


def learn(job: TrainingJob) -> None:
    if not job.output.exists():
        train(job)


def judge(voice: Voice, lines: list[str], folder: Path) -> None:
    """Prints its figures, and writes the first sentences."""
    start = time.process_time()
    spoken = [voice.speak(line) for line in lines]
    factor = (time.process_time() - start) / sum(speech.duration for speech in spoken)
    for number, speech in enumerate(spoken[:SAMPLES], 1):
        speech.save(folder / f"{number:02}.mp3")
    scores = [judges.naturalness(speech.samples, voice.sample_rate) for speech in spoken]
    heard = [judges.transcribe(speech.samples, voice.sample_rate) for speech in spoken]
    print(f"Distill-MOS {np.mean(scores):.2f} ± {1.96 * np.std(scores) / len(scores) ** 0.5:.2f}")
    print(f"word errors {judges.word_error_rate(lines, heard):.1%}")
    print(f"real-time factor {factor:.3f}, in processor time")


def plot(jobs: list[TrainingJob], path: Path) -> None:
    """The learning curves of the runs, one after the other."""
    figure, losses = Figure((10, 5.5), layout="constrained"), ("mel", "duration", "pitch", "energy")
    logs = [EventAccumulator(str(job.folder / "tensorboard")).Reload() for job in jobs]
    for loss, axes in zip(losses, figure.subplots(2, 2, sharex=True).flat, strict=True):
        before = 0
        for log in logs:
            for kind, colour in (("loss", "C0"), ("held_out", "C1")):
                points = log.Scalars(f"{kind}/{loss}")
                axes.plot([before + x.step for x in points], [x.value for x in points], colour)
            before += points[-1].step
            if log is not logs[-1]:
                axes.axvline(before, color="grey", linestyle=":")
        axes.set(title=f"{loss} loss", ylim=(0, 2.5 * points[-1].value))
    figure.legend(axes.lines[:3], ["training", "held out", "recordings begin"], loc="outside right")
    figure.supxlabel("step")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="some of LJSpeech")
    parser.add_argument("folder", type=Path, help="for the corpus, the voices and the results")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--vocoder", type=Path, required=True, help="from `fastspeech2 vocoder`")
    parser.add_argument("--test", type=Path, required=True, help="sentences to measure it on")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="more to keep out")
    parser.add_argument("--minutes", type=float, default=80, help="of Piper's speech")
    parser.add_argument("--steps", type=int, default=2000, help="on Piper's speech")
    parser.add_argument("--finishing-steps", type=int, default=30, help="on the recordings")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fastspeech2").setLevel(logging.INFO)

    sentences = [line for line in args.test.read_text("utf-8-sig").splitlines() if line.strip()]
    Vocoder(args.vocoder, Runtime())  # so that a wrong one fails now
    folder, corpus = args.folder, args.folder / "piper" / "ljspeech"
    if not (corpus / "metadata.csv").exists():
        _, lines = script(args.transcripts, args.wordnet, [args.test, *args.hold_out], 0)
        render(corpus, lines, args.minutes, torch.get_num_threads())
    # The bundled voice's blocks do not fit, so only its aligner is taken.
    first = TrainingJob(corpus, folder / "rendered.voice", RENDERED, steps=args.steps)
    learn(replace(first, base=VoiceFile.load(DEFAULT), is_base_chosen=False))
    last = TrainingJob(
        args.recordings, folder / "paper.voice", RECORDED, steps=args.finishing_steps
    )
    learn(replace(last, base=VoiceFile.load(first.output)))

    plot([first, last], folder / "learning-curve.png")
    for voice in (first.output, last.output):
        print(voice.name)
        (samples := folder / f"{voice.stem}-samples").mkdir(exist_ok=True)
        judge(Voice.load(voice, vocoder=args.vocoder), sentences, samples)


if __name__ == "__main__":
    main()
