"""Train the paper's systems at their published sizes, and measure them. See docs/paper.md.

They learn from Piper's LJSpeech voice, and FastSpeech 2 finishes on recordings. Run it again to
resume.
"""

import argparse
import logging
from dataclasses import replace
from pathlib import Path

import torch
from paper_corpus import render
from paper_results import judge, plot
from script import script

from fastspeech2 import Voice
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
    learning_rate=2e-3,
    dropout=0.1,
    batch=16,
    wavenet_share=0.5,
    wave_frames=48,
    band_weight=2.0,
    adversarial_start=0.4,
    compile=True,
    held_out=12,
    cleaning=False,
)
DIRECT = replace(PWG, route="direct", batch=8, wavenet_share=1.0, adversarial_start=0.25)
MELS = replace(PWG, generator="none")
# Gently: learning more from a few minutes of recordings makes it slur.
RECORDED = replace(MELS, learning_rate=2e-4)


def learn(job: TrainingJob, base: Path | str) -> None:
    if not job.output.exists():
        train(replace(job, base=VoiceFile.load(base), is_base_chosen=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, help="some of LJSpeech")
    parser.add_argument("folder", type=Path, help="for the corpus, the voices and the results")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--vocoder", type=Path, required=True, help="from `fastspeech2 vocoder`")
    parser.add_argument("--test", type=Path, required=True, help="sentences to measure it on")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="more to keep out")
    parser.add_argument("--minutes", type=float, default=360, help="of Piper's speech")
    parser.add_argument("--steps", type=int, default=16_000, help="of FastSpeech 2, on that")
    parser.add_argument("--finishing-steps", type=int, default=30, help="on the recordings")
    parser.add_argument("--direct-steps", type=int, default=24_000, help="of FastSpeech 2s")
    parser.add_argument("--no-wavenets", action="store_true", help="so that a CPU can train it")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fastspeech2").setLevel(logging.INFO)

    sentences = [line for line in args.test.read_text("utf-8-sig").splitlines() if line.strip()]
    Vocoder(args.vocoder, Runtime())  # so that a wrong one fails now
    folder, corpus = args.folder, args.folder / "piper" / "ljspeech"
    if not (corpus / "metadata.csv").exists():
        _, lines = script(args.transcripts, args.wordnet, [args.test, *args.hold_out], 0)
        render(corpus, lines, args.minutes, torch.get_num_threads())

    name, config = ("mels", MELS) if args.no_wavenets else ("pwg", PWG)
    first = TrainingJob(corpus, folder / f"{name}.voice", config, steps=args.steps)
    learn(first, DEFAULT)  # its blocks do not fit, so only its aligner is taken
    finished = TrainingJob(
        args.recordings, folder / "hifigan.voice", RECORDED, steps=args.finishing_steps
    )
    learn(finished, first.output)
    systems = {"hifigan": [first, finished]}
    if not args.no_wavenets:
        direct = TrainingJob(corpus, folder / "2s.voice", DIRECT, steps=args.direct_steps)
        learn(direct, first.output)
        systems |= {"pwg": [first], "2s": [direct]}

    for name, jobs in systems.items():
        (results := folder / name).mkdir(exist_ok=True)
        plot(jobs, results / "learning-curve.png")
        vocoder = None if jobs[-1].config.has_generator else args.vocoder
        print(f"{name}: {judge(Voice.load(jobs[-1].output, vocoder=vocoder), sentences, results)}")


if __name__ == "__main__":
    main()
