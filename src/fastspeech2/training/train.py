"""Every step from a corpus's folder to a voice file."""

import logging
import time
from collections import Counter
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from fastspeech2.audio.spectra import FRAME
from fastspeech2.corpus import features
from fastspeech2.corpus.aligner import Aligner
from fastspeech2.corpus.alignments import Alignments
from fastspeech2.corpus.prepare import Utterance, align, learn_aligner, prepare
from fastspeech2.errors import InputError
from fastspeech2.model.config import Config
from fastspeech2.speech.voice_file import Speaker, VoiceFile
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training.contrast import calibrate
from fastspeech2.training.export import export_graphs, export_weights
from fastspeech2.training.loop import batches, fit
from fastspeech2.training.run import Run

log = logging.getLogger(__name__)


def train(
    corpus: Path,
    output: Path,
    start: Config | VoiceFile,
    minutes: float,
    steps: int | None = None,
    about: str = "",
    licence: str = "",
    alignments: Alignments | None = None,
) -> None:
    """Resumes if a run for this output was interrupted; otherwise begins from `start`."""
    begun = time.monotonic()
    folder = output.with_name(output.name + ".run")
    checkpoint = folder / "checkpoint.pt"
    run = Run.load(checkpoint) if checkpoint.exists() else None
    if run and run.base != (None if isinstance(start, Config) else start.card):
        raise InputError(f"{checkpoint} is from a run with another --from: delete it, or change -o")
    recordings = prepare(corpus, folder / "features")
    if run:
        if {r.clip.speaker for r in recordings} != {speaker.name for speaker in run.speakers}:
            raise InputError(f"{checkpoint} is from other speakers: delete it, or change -o")
        log.info("resuming from step %d", run.step)
        utterances = align(recordings, run.aligner)
    else:
        torch.manual_seed(0)
        known = None if isinstance(start, Config) else Aligner(**start.aligner)
        aligner = learn_aligner(recordings, known)
        utterances = align(recordings, aligner)
        if isinstance(start, Config):
            run = Run(start, list(SYMBOLS), _speakers(utterances), aligner)
        else:
            run = Run.from_voice(start, _speakers(utterances), aligner)
    if alignments:
        utterances = alignments.adopt(utterances)

    # Preparing counts towards the minutes, but never crowds training out altogether.
    run.seconds += time.monotonic() - begun
    left = max(60 * minutes - run.seconds, 15 * minutes * (1 - run.progress), 1e-3)
    fit(run, utterances, checkpoint, left, steps)

    log.info("exporting")
    calibrate(run.model, list(islice(batches(run, utterances), 24)))
    frames = _frames(utterances)
    card = {
        "about": about,
        "licence": licence,
        "clips": len(utterances),
        "hours": {name: round(count * FRAME / 3600, 3) for name, count in frames.items()},
        "steps": run.step,
        "minutes": round(run.seconds / 60, 1),
        "started_from": run.base,
    }
    weights, graphs = export_weights(run.model), export_graphs(run.model)
    config, tensors = asdict(run.config), run.aligner.tensors
    VoiceFile(card, config, run.symbols, run.speakers, weights, tensors, graphs).save(output)
    checkpoint.unlink()
    log.info("wrote %s; %s only saves time in another run, and can be deleted", output, folder)


def _frames(utterances: list[Utterance]) -> Counter[str]:
    frames: Counter[str] = Counter()
    for utterance in utterances:
        frames[utterance.clip.speaker] += int(utterance.durations.sum())
    return frames


def _speakers(utterances: list[Utterance]) -> list[Speaker]:
    """The one with the most speech comes first, and is the default."""
    speakers = []
    for name, _ in _frames(utterances).most_common():
        paths = [u.features for u in utterances if u.clip.speaker == name]
        pitch = np.hstack([np.array(features.load(path)["pitch"]) for path in paths])
        if not pitch.any():
            raise InputError(f"the recordings of {name} have no voiced speech")
        speakers.append(Speaker(name, round(float(np.median(pitch[pitch > 0])), 1)))
    return speakers
