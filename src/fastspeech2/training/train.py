"""Every step from a corpus's folder to a voice file."""

import logging
import time
from contextlib import closing, nullcontext
from dataclasses import asdict, replace

import torch

from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import unless_open
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.training.batches import Batches
from fastspeech2.training.device import Hardware, open_hardware
from fastspeech2.training.export import export_graphs, export_weights
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.loop import Clock, fit
from fastspeech2.training.mel_calibration import calibrate_mels
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.pitch_offset import tune
from fastspeech2.training.pitch_range import match_range
from fastspeech2.training.postfilter_calibration import calibrate
from fastspeech2.training.quantise import quantise
from fastspeech2.training.resuming import with_kept_options
from fastspeech2.training.run import Run
from fastspeech2.training.samples import MAX_SAMPLE_CLIPS, Samples
from fastspeech2.training.setup import TrainingData, set_up
from fastspeech2.training.tensorboard import TensorBoardLog
from fastspeech2.training.validation import Validator
from fastspeech2.voices.file import Graph, VoiceFile

log = logging.getLogger(__name__)

DEFAULT_MINUTES = 30
CALIBRATION_BATCHES = 12
RESERVED_SECONDS = 30  # for starting the program and for writing the voice


def train(job: TrainingJob) -> Run:
    """Resumes if a run for this output was interrupted."""
    job = with_kept_options(job)
    with open_hardware(job.device) as hardware, nullcontext() if hardware.rank else job.lock():
        # The first process makes a checkpoint, from which every process begins.
        clips, graphs, checkpoint = hardware.on_first_process(lambda: _prepare(job))
        run = Run.from_bytes(checkpoint, hardware.device)
        del checkpoint
        torch.manual_seed(run.config.seed + 1000 * run.step + hardware.rank + 1)
        names = [speaker.name for speaker in run.speakers]
        batches = Batches(clips.learned, run.config, run.symbols, names, clips.bands)
        if hardware.rank:
            fit(run, batches, hardware, _clock(job, run, clips), None, clips.adaptation)
        else:
            _train_and_export(job, run, hardware, batches, clips, graphs)
    return run


def _prepare(job: TrainingJob) -> tuple[TrainingData, dict[str, Graph], bytes]:
    begun = time.monotonic()
    run, clips = set_up(job)
    run.save(job.checkpoint)
    # Graphs hold no weights, so they are made first, and then the model can speak at any step.
    # They do hold the speakers' pitch, and only a model built anew has the latest.
    graphs = export_graphs(Run.from_bytes(run.to_bytes()).best)
    run.seconds += time.monotonic() - begun
    run.save(job.checkpoint)
    return clips, graphs, run.to_bytes()


def _default_steps(job: TrainingJob, clips: TrainingData) -> int | None:
    """Only an adaptation has them, and only if no length was asked for."""
    return clips.adaptation.steps if clips.adaptation and not (job.minutes or job.steps) else None


def _clock(job: TrainingJob, run: Run, clips: TrainingData) -> Clock:
    """Preparing counts towards the minutes, but never crowds training out altogether."""
    whole = 60 * (job.minutes or DEFAULT_MINUTES)
    budget = whole - min(RESERVED_SECONDS, whole / 5)
    left = max(budget - run.seconds, whole / 4 * (1 - run.progress))
    return Clock(run, max(left, 1e-3), job.steps or _default_steps(job, clips))


def _train_and_export(
    job: TrainingJob,
    run: Run,
    hardware: Hardware,
    batches: Batches,
    clips: TrainingData,
    graphs: dict[str, Graph],
) -> None:
    """The first process's part: it also reports, and writes the files."""
    clock, held = _clock(job, run, clips), replace(batches, utterances=clips.held)
    _announce(run, hardware, clips)
    is_slow = run.config.has_wavenet
    samples = Samples(
        job.folder / "samples", clips.held, clips.learned, 1 if is_slow else MAX_SAMPLE_CLIPS
    )
    if not run.step:
        samples.begin()

    def write_samples() -> None:
        if not is_slow:
            samples.write(_voice(job, run, run.average, batches, graphs), f"step-{run.step:06}")

    tensorboard = TensorBoardLog(job.folder / "tensorboard", run, held if clips.held else batches)
    validator = Validator(held, run.device) if clips.held else None
    with closing(tensorboard):
        # A few held-out clips would stop an adaptation while its sound is still improving.
        keeps_last = _default_steps(job, clips) is not None
        monitor = Monitor(run, job.checkpoint, tensorboard, validator, write_samples, keeps_last)
        with closing(monitor):
            fit(run, batches, hardware, clock, monitor, clips.adaptation)

    model = run.best.cpu()
    if not run.config.has_wavenet:
        examples = batches.examples(run.config.cpu_batch, CALIBRATION_BATCHES)
        if clips.adaptation and run.start:
            clips.adaptation.pull_back(model, run.start, examples)
            clips.adaptation.set_postfilter(model, examples)
        else:
            (calibrate if run.config.has_generator else calibrate_mels)(model, examples)
    voice = _voice(job, run, model, batches, graphs)
    if clips.adaptation and len(voice.speakers) == 1:  # several would share one range
        voice = match_range(voice, clips.learned)
    voice = _checked(quantise(tune(voice, clips.learned)))
    samples.write(voice, "final")
    job.check_output()  # a file may have come meanwhile
    voice.save(job.output)
    with unless_open(job.checkpoint, "delete"):
        job.checkpoint.unlink(missing_ok=True)
    log.info("wrote %s; %s holds samples and logs, and can be deleted", job.output, job.folder)


def _announce(run: Run, hardware: Hardware, clips: TrainingData) -> None:
    size = sum(parameter.numel() for parameter in run.model.parameters())
    precision = "bfloat16" if run.config.mixed_precision and hardware.has_bfloat16 else "float32"
    counts, origin = (len(clips.learned), len(clips.held)), "a voice" if run.base else "scratch"
    log.info("%d clips, and %d held out; %s parameters, from %s", *counts, f"{size:,}", origin)
    if clips.adaptation:
        log.info("adapting that voice to %.0f seconds of speech", clips.adaptation.seconds)
    key, kind = hardware.batch_key, hardware.device.type
    where = f"{hardware.processes} × {kind}" if hardware.processes > 1 else kind
    log.info("on %s, in %s, with %s = %d", where, precision, key, getattr(run.config, key))


def _voice(
    job: TrainingJob, run: Run, model: FastSpeech2, batches: Batches, graphs: dict[str, Graph]
) -> VoiceFile:
    hours = dict.fromkeys(batches.speakers, 0.0)
    for one in batches.utterances:
        hours[one.clip.speaker] += int(one.durations.sum()) * one.frame / 3600
    card = {
        "about": job.about or "",
        "licence": job.licence or "",
        "clips": len(batches.utterances),
        "hours": {name: round(x, 3) for name, x in hours.items()},
        "steps": run.step,
        "best_step": run.best_step,
        "minutes": round(run.seconds / 60, 1),
        "started_from": run.base,
    }
    tensors = export_weights(model), run.aligner.tensors
    config = asdict(run.config)
    voice = VoiceFile(
        card, config, run.symbols, run.speakers, *tensors, graphs, run.heard, run.language
    )
    return _checked(voice)


def _checked(voice: VoiceFile) -> VoiceFile:
    """Weights that are finite in training can still overflow a voice's half precision."""
    if damage := voice.damage():
        raise InputError(f"training has failed: {damage}")
    return voice
