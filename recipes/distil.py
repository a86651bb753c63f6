"""Teach a voice's speech to a model of another architecture, with no corpus.

The teacher reads text with random directions. The student learns its durations and contours, and
its sound from the same pulses and noise. See docs/voices.md.
"""

import argparse
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from prune import prune
from script import script
from torch import Tensor
from torch.nn.functional import binary_cross_entropy

from fastspeech2 import Voice
from fastspeech2.audio.source_filter import fill_unvoiced, phase_of, pulse_train
from fastspeech2.audio.spectra import HOP, SILENCE_DB
from fastspeech2.model.config import PRESETS, Config, stored
from fastspeech2.model.contours import Contours
from fastspeech2.model.fastspeech import FastSpeech2, Inputs
from fastspeech2.score.timing import contours, time_sentence
from fastspeech2.training.batches import Batch, random_span, stack_padded
from fastspeech2.training.device import Hardware
from fastspeech2.training.export import export_graphs, export_weights
from fastspeech2.training.losses import AUDIO_WEIGHTS
from fastspeech2.training.optimiser import Optimiser
from fastspeech2.training.postfilter_calibration import calibrate
from fastspeech2.training.quantise import quantise
from fastspeech2.training.settings import configure, read_changes
from fastspeech2.training.spectral_losses import banded, masked_mean
from fastspeech2.training.warm_start import inherit
from fastspeech2.voices.file import VoiceFile

BATCH_SENTENCES, SORTED_BATCHES = 16, 40
SLICE_FRAMES = 112  # of each sentence, which are decoded
SAVE_STEPS = 500

Example = dict[str, np.ndarray]


def examples(voice: Voice, line: str, rng: np.random.Generator) -> Iterator[Example]:
    """Some are directed, so that the student learns what the controls will ask of it."""
    speaker = int(rng.integers(len(voice.speakers)))
    directions = {
        "pitch": (0.25, rng.uniform(-7, 7)),
        "speed": (0.25, 2 ** rng.uniform(-0.7, 0.9)),
        "variation": (0.2, rng.uniform(0.5, 1.5)),
        "pitch_range": (0.08, rng.uniform(0, 1.8)),
    }
    chosen = {name: x for name, (chance, x) in directions.items() if rng.random() < chance}
    score = voice.plan(line, speaker=voice.speakers[speaker], seed=rng.integers(9999), **chosen)
    if rng.random() < 0.08:
        rng.choice(score.words).pause = rng.uniform(0, 0.5)
    if rng.random() < 0.08:
        rng.choice(score.words).emphasize(rng.uniform(-1, 2))
    for sentence in score.sentences:
        durations = time_sentence(sentence, None).durations
        pitch, energy = contours(sentence, durations)
        yield {
            "symbols": np.array([voice.symbols.index(symbol) for symbol in sentence.symbols]),
            "durations": np.array(durations),
            "speaker": np.array(speaker),
            "pitch": fill_unvoiced(pitch),
            "voicing": np.float32(pitch > 0),
            "energy": energy,
        }


def batches(voice: Voice, lines: list[str], rng: np.random.Generator) -> Iterator[list[Example]]:
    """Without end. Each has sentences of about one length."""
    while True:
        chosen = rng.choice(len(lines), BATCH_SENTENCES * SORTED_BATCHES)
        pool = [one for i in chosen for one in examples(voice, lines[i], rng)]
        pool.sort(key=lambda one: len(one["pitch"]))
        for start in rng.permutation(range(0, len(pool), BATCH_SENTENCES)):
            yield pool[start : start + BATCH_SENTENCES]


def inputs_of(batch: list[Example], rng: np.random.Generator) -> Inputs:
    """With noise, but no pulses: each model has its own band of them."""

    def column(name: str) -> Tensor:
        return stack_padded([one[name] for one in batch])

    def mask(rows: list[np.ndarray]) -> Tensor:
        return stack_padded([np.ones((len(row), 1), np.float32) for row in rows])

    def sliced(name: str, value: float = 0) -> Tensor:
        return stack_padded([one[name][at] for one, at in zip(batch, frames, strict=True)], value)

    frames = [random_span(len(one["pitch"]), SLICE_FRAMES, rng) for one in batch]
    window = stack_padded([np.arange(len(row)) for row in frames])
    return Inputs(
        symbols=column("symbols"),
        symbol_mask=mask([one["symbols"] for one in batch]),
        speaker=torch.tensor([int(one["speaker"]) for one in batch]),
        durations=column("durations"),
        sentence=torch.arange(len(batch)),
        frames=stack_padded(frames),
        frame_mask=mask(frames),
        contours=Contours(sliced("pitch", 150), sliced("voicing"), sliced("energy", SILENCE_DB)),
        mel=torch.empty(0),
        window=window,
        window_mask=mask(frames),
        pulses=torch.empty(0),
        noise=torch.randn(len(batch), window.shape[1] * HOP),
    )


def with_pulses(given: Inputs, model: FastSpeech2) -> Inputs:
    pitch = (given.contours.pitch * given.contours.voicing).gather(1, given.window).numpy()
    pulses = [pulse_train(row, phase_of(row), band=model.config.voiced_band) for row in pitch]
    return given._replace(pulses=torch.tensor(np.array(pulses)))


def losses(student: FastSpeech2, teacher: FastSpeech2, given: Inputs) -> dict[str, Tensor]:
    with torch.no_grad():
        true = teacher(with_pulses(given, teacher))
    made, frames = student(with_pulses(given, student)), given.frame_mask[..., 0]
    pitch, voicing = (x.gather(1, given.window) for x in given.contours[:2])

    def distance(error: Tensor, mask: Tensor) -> Tensor:
        """With that of its slope, because a contour that zigzags sounds rough."""
        return masked_mean(error.abs(), mask) + masked_mean(error.diff().abs(), mask[:, 1:])

    ours, theirs = made.variances, true.variances
    durations = (made.log_durations - true.log_durations).abs()
    voicing_error = binary_cross_entropy(ours.voicing, theirs.voicing, reduction="none")
    periods = voicing * student.config.sample_rate / pitch
    sound = banded(made.samples, true.samples, given.window_mask[..., 0], periods)
    return {
        "duration": masked_mean(durations, given.symbol_mask[..., 0]),
        "pitch": 1.5
        * distance((ours.pitch - theirs.pitch)[..., 0], frames * (theirs.voicing + 0.1)),
        "voicing": 2 * masked_mean(voicing_error, frames),
        "energy": 1.2 * distance(ours.energy - theirs.energy, frames),
        "mel": 0.3 * masked_mean((made.mel - true.mel).abs().mean(2), frames),
    } | {name: AUDIO_WEIGHTS[name] * loss for name, loss in sound.items()}


@torch.no_grad()
def match_postfilter(student: FastSpeech2, teacher: FastSpeech2, inputs: list[Inputs]) -> None:
    """Gives the student's formants the contrast that the teacher's have when it speaks."""
    none = torch.empty(0)
    sounds = [teacher.eval()(with_pulses(given, teacher)).samples for given in inputs]
    inputs = [with_pulses(given, student) for given in inputs]
    calibrate(
        student, [Batch(x, none, none, y, none) for x, y in zip(inputs, sounds, strict=True)], 1
    )


def model_of(file: VoiceFile, config: Config) -> FastSpeech2:
    """With each of the file's weights that fits. In training mode, the postfilter is off."""
    model = FastSpeech2(replace(config, dropout=0), file.symbols, [s.pitch for s in file.speakers])
    inherit(model, file, file.symbols, file.speakers, file.language)
    return model.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="a voice with the source-filter generator")
    parser.add_argument("output", type=Path, help="if it exists, training goes on from it")
    parser.add_argument("--transcripts", type=Path, required=True, help="LJSpeech's metadata.csv")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[], help="lines to keep out")
    parser.add_argument("--minutes", type=float, default=90)
    parser.add_argument("--learning-rate", type=float, default=0.003)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    args = parser.parse_args()

    benchmarks = [*(Path(__file__).parents[1] / "benchmarks").glob("*.txt")]
    everyone, shared = script(args.transcripts, args.wordnet, benchmarks + args.hold_out, args.seed)
    file = VoiceFile.load(args.teacher)
    config = configure(PRESETS["fast"], read_changes(None, args.set))
    start = VoiceFile.load(args.output) if args.output.exists() else file
    teacher = model_of(file, stored(file.config))
    student = model_of(start, replace(config, learning_rate=args.learning_rate))
    graphs = export_graphs(model_of(start, config))
    optimiser, rng = Optimiser(student), np.random.default_rng(args.seed)
    torch.set_flush_denormal(True)

    stream = (inputs_of(batch, rng) for batch in batches(Voice(file), everyone + shared, rng))
    if start is file:
        prune(student, teacher, (with_pulses(x, teacher) for x in islice(stream, SORTED_BATCHES)))
    for model in (teacher, student):
        Hardware(torch.device("cpu")).wrap(model, replace(model.config, mixed_precision=True))
    began, totals = time.monotonic(), []
    with ThreadPoolExecutor(1) as pool:
        for step, given in enumerate(stream, 1):
            progress = min((time.monotonic() - began) / 60 / args.minutes, 1)
            student.zero_grad()
            total = sum(losses(student, teacher, given).values())
            total.backward()
            optimiser.step(optimiser.rate(step, progress), pool)
            totals.append(total.item())
            if progress == 1:
                match_postfilter(student, teacher, [*islice(stream, SORTED_BATCHES)])
            if step % SAVE_STEPS == 0 or progress == 1:
                print(f"step {step}: loss {np.mean(totals[-SAVE_STEPS:]):.3f}", flush=True)
                card = file.card | {"steps": step, "best_step": step, "started_from": start.card}
                card["minutes"] = round(progress * args.minutes, 1)
                parts = {"weights": export_weights(student), "graphs": graphs}
                quantise(replace(file, card=card, config=asdict(config), **parts)).save(args.output)
            if progress == 1:
                return


if __name__ == "__main__":
    main()
