"""Every step from a corpus's folder to a voice file."""

import logging
import time
from collections import Counter
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from fastspeech2.audio.spectra import HOP
from fastspeech2.corpus import features
from fastspeech2.corpus.aligner import Aligner
from fastspeech2.corpus.alignments import Alignments
from fastspeech2.corpus.prepare import prepare
from fastspeech2.corpus.recordings import Utterance, align, learn_aligner
from fastspeech2.errors import InputError
from fastspeech2.model.config import Config
from fastspeech2.speech.voice_file import Speaker, VoiceFile
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training.batches import Batches
from fastspeech2.training.board import Board
from fastspeech2.training.contrast import calibrate
from fastspeech2.training.engine import Engine, start
from fastspeech2.training.export import export_graphs, export_weights
from fastspeech2.training.loop import Clock, fit
from fastspeech2.training.run import Run
from fastspeech2.training.settings import differences

log = logging.getLogger(__name__)

SPARE = 20  # of so many clips, one at most is held out
MACHINE = ("batch", "cpu_batch", "mixed_precision")  # keys that may change when a run resumes


@dataclass(frozen=True)
class Job:
    corpus: Path
    output: Path
    config: Config
    minutes: float = 30
    steps: int | None = None  # instead of the minutes
    base: VoiceFile | None = None
    alignments: Alignments | None = None
    about: str = ""
    licence: str = ""
    device: str | None = None

    @property
    def folder(self) -> Path:
        return self.output.with_name(self.output.name + ".run")

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"


def train(job: Job) -> Run:
    """Resumes if a run for this output was interrupted."""
    with start(job.device) as engine:
        # The first process leaves a checkpoint, from which every process begins.
        learned, held = engine.from_first(lambda: _prepare(job))
        run = Run.load(job.checkpoint, engine.device)
        torch.manual_seed(run.config.seed + 1000 * run.step + engine.rank + 1)
        batches = Batches(learned, run.config, run.symbols, [s.name for s in run.speakers])
        # Preparing counts towards the minutes, but never crowds training out altogether.
        left = max(60 * job.minutes - run.seconds, 15 * job.minutes * (1 - run.progress), 1e-3)
        if engine.rank:
            fit(run, batches, engine, Clock(run, left, job.steps), job.checkpoint, None)
            return run
        _announce(run, engine, len(learned), len(held))
        with SummaryWriter(job.folder / "tensorboard", purge_step=run.step + 1) as writer:
            board = Board(writer, run, replace(batches, utterances=held or learned))
            fit(run, batches, engine, Clock(run, left, job.steps), job.checkpoint, board)
    _export(job, run, batches)
    job.checkpoint.unlink()
    log.info("wrote %s; %s holds features and logs, and can be deleted", job.output, job.folder)
    return run


def hold_out(utterances: list[Utterance], most: int) -> tuple[list[Utterance], list[Utterance]]:
    """Those to learn from, and those to evaluate on. No text is among both."""
    clips = Counter(utterance.clip.speaker for utterance in utterances)
    digests = [utterance.clip.digest for utterance in utterances]
    needed = {d for d, u in zip(digests, utterances, strict=True) if clips[u.clip.speaker] < SPARE}
    room, held = min(most, len(utterances) // SPARE), set()
    for digest, count in sorted(Counter(digests).items()):
        if digest not in needed and count <= room:
            room -= count
            held.add(digest)
    pairs = list(zip(utterances, digests, strict=True))
    return [u for u, d in pairs if d not in held], [u for u, d in pairs if d in held]


def _prepare(job: Job) -> tuple[list[Utterance], list[Utterance]]:
    begun, base, config = time.monotonic(), job.base, job.config
    run = Run.load(job.checkpoint) if job.checkpoint.exists() else None

    def refuse(difference: str) -> InputError:
        advice = "repeat that command to resume, or else change -o or delete it"
        return InputError(f"{job.checkpoint} is from {difference}: {advice}")

    if run and run.base != (base and base.card):
        raise refuse("a run with another --from")
    if run and (keys := [key for key in differences(run.config, config) if key not in MACHINE]):
        raise refuse(f"a run with {keys[0]} = {getattr(run.config, keys[0])}")
    recordings = prepare(job.corpus, job.folder / "features", config.sample_rate)
    if run:
        if {r.clip.speaker for r in recordings} != {speaker.name for speaker in run.speakers}:
            raise refuse("other speakers")
        run.config = config
        log.info("resuming from step %d", run.step)
    known = Aligner(**base.aligner) if base else None
    aligner = run.aligner if run else learn_aligner(recordings, known)
    utterances = align(recordings, aligner)
    if job.alignments:
        utterances = job.alignments.adopt(utterances)
    if not run:
        torch.manual_seed(config.seed)
        symbols = base.symbols if base else list(SYMBOLS)
        run = Run(config, symbols, _speakers(utterances), aligner)
        if base:
            run.start_from(base)
    learned, held = hold_out(utterances, config.held_out)
    run.heard = sorted({*run.heard, *(utterance.clip.digest for utterance in learned)})
    run.seconds += time.monotonic() - begun
    run.save(job.checkpoint)
    return learned, held


def _announce(run: Run, engine: Engine, learned: int, held: int) -> None:
    size = sum(parameter.numel() for parameter in run.model.parameters())
    precision = "bfloat16" if run.config.mixed_precision and engine.has_bfloat16 else "float32"
    log.info("%d clips, and %d held out; %s parameters", learned, held, f"{size:,}")
    key, kind = engine.batch_key, engine.device.type
    where = f"{engine.processes} × {kind}" if engine.processes > 1 else kind
    log.info("on %s, in %s, with %s = %d", where, precision, key, getattr(run.config, key))


def _export(job: Job, run: Run, batches: Batches) -> None:
    log.info("exporting")
    model, config = run.model.cpu().eval(), run.config
    if config.generator == "source-filter":
        plans = batches.plans(config.cpu_batch, np.random.default_rng(0))
        calibrate(model, [batches[plan] for plan in islice(plans, 12)])
    hours = HOP / config.sample_rate / 3600  # in a frame
    card = {
        "about": job.about,
        "licence": job.licence,
        "clips": len(batches.utterances),
        "hours": {name: round(n * hours, 3) for name, n in _frames(batches.utterances).items()},
        "steps": run.step,
        "minutes": round(run.seconds / 60, 1),
        "started_from": run.base,
    }
    VoiceFile(
        card,
        asdict(config),
        run.symbols,
        run.speakers,
        export_weights(model),
        run.aligner.tensors,
        export_graphs(model),
        run.heard,
    ).save(job.output)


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
