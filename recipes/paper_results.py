"""The figures, samples and learning curves of the systems that recipes/paper.py trains."""

import time
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from fastspeech2 import Voice
from fastspeech2.audio import pitch
from fastspeech2.evaluation import judges
from fastspeech2.training.job import TrainingJob

SAMPLES = 10
ACOUSTIC_LOSSES = "mel", "duration", "pitch", "energy"
WAVENET_LOSSES = "stft", "bands"


def judge(voice: Voice, lines: list[str], folder: Path) -> str:
    """Its figures. The first sentences are written to the folder."""
    start, rate = time.process_time(), voice.sample_rate
    spoken = [voice.speak(line) for line in lines]
    factor = (time.process_time() - start) / sum(speech.duration for speech in spoken)
    for number, speech in enumerate(spoken[:SAMPLES], 1):
        speech.save(folder / f"{number:02}.mp3")
    scores = [judges.naturalness(speech.samples, rate) for speech in spoken]
    heard = [judges.transcribe(speech.samples, rate) for speech in spoken]
    voiced = np.mean(np.hstack([pitch.track(speech.samples, rate) for speech in spoken]) > 0)
    return (
        f"Distill-MOS {np.mean(scores):.2f} ± {1.96 * np.std(scores) / len(scores) ** 0.5:.2f}, "
        f"word errors {judges.word_error_rate(lines, heard):.1%}, {voiced:.0%} of frames voiced, "
        f"real-time factor {factor:.3f} in processor time"
    )


def curves(job: TrainingJob) -> dict[str, np.ndarray]:
    """Each logged figure, as [2, points]: the steps and the values."""
    log = EventAccumulator(str(job.folder / "tensorboard")).Reload()
    tags = log.Tags()["scalars"]
    return {tag: np.transpose([(x.step, x.value) for x in log.Scalars(tag)]) for tag in tags}


def plot(jobs: list[TrainingJob], path: Path) -> None:
    """The learning curves of the runs, one after the other."""
    runs = [curves(job) for job in jobs]
    losses = WAVENET_LOSSES if jobs[-1].config.has_wavenet else ACOUSTIC_LOSSES
    starts = np.cumsum([0] + [run[f"loss/{losses[0]}"][0, -1] for run in runs[:-1]])
    rows = len(losses) // 2
    figure = Figure((10, 2.75 * rows), layout="constrained")
    for loss, axes in zip(losses, figure.subplots(rows, 2, sharex=True).flat, strict=True):
        for run, start in zip(runs, starts, strict=True):
            for kind, colour in (("loss", "C0"), ("held_out", "C1")):
                if (tag := f"{kind}/{loss}") in run:
                    steps, values = run[tag]
                    axes.plot(start + steps, values, colour)
            if start:
                axes.axvline(start, color="grey", linestyle=":")
        axes.set(title=f"{loss} loss", ylim=(0, 2.5 * values[-1]))
    lines = figure.axes[0].lines
    shown = [*lines[:2], lines[-1]][: 2 + (len(runs) > 1)]
    figure.legend(shown, ["training", "held out", "a new stage"][: len(shown)], loc="outside right")
    figure.supxlabel("step")
    figure.savefig(path, dpi=90)
