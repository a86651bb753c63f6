"""The options of an interrupted run: each is kept, or a command that differs in it is refused."""

import logging
import os
from dataclasses import replace
from typing import Any

from fastspeech2.errors import InputError
from fastspeech2.text.languages import code_for_training
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.run import Run
from fastspeech2.training.settings import differences
from fastspeech2.training.warm_start import blocks_of

log = logging.getLogger(__name__)

# A resumed run keeps all of these, unless the new command gives them.
KEPT_OPTIONS = ("about", "licence", "device")
LENGTH_OPTIONS = ("minutes", "steps")  # giving either replaces both
HARDWARE_KEYS = ("batch", "cpu_batch", "mixed_precision", "compile")  # of the config
KEPT_KEYS = (*HARDWARE_KEYS, "cleaning", "upsampler_kernel")


def options_of(job: TrainingJob) -> dict[str, Any]:
    """What a checkpoint must hold besides its config and language."""
    return {name: getattr(job, name) for name in (*KEPT_OPTIONS, *LENGTH_OPTIONS)} | {
        "alignments": job.alignments and str(job.alignments.folder.resolve()),
        "encoding": (job.encoding or "utf-8").lower(),
    }


def interrupted(job: TrainingJob) -> Run | None:
    """The run to resume. One that took no step is ignored, so that its options can change."""
    run = Run.load(job.checkpoint) if job.checkpoint.exists() else None
    return run if run and run.step else None


def with_kept_options(job: TrainingJob) -> TrainingJob:
    """Fills in the options that the job leaves out from the interrupted run, if there is one."""
    if not (run := interrupted(job)):
        return job
    names = [name for name in KEPT_OPTIONS if getattr(job, name) is None]
    if job.minutes is None and job.steps is None:
        names += LENGTH_OPTIONS
    # The preset's sizes may have changed since the run began, in an upgrade.
    sizes = blocks_of(run.config) if run.config.blocks == job.config.blocks else {}
    keys = {key: getattr(run.config, key) for key in job.default_keys & {*KEPT_KEYS, *sizes}}
    kept: dict[str, Any] = {name: run.options.get(name) for name in names}
    if code_for_training(run.language) == job.language:  # it has gained readings since
        kept["language"] = run.language
    return replace(job, config=replace(job.config, **keys), **kept)


def resume(job: TrainingJob, run: Run) -> None:
    new = options_of(job)
    old = new | run.options
    if job.is_base_chosen and not run.has_started_from(job.base):
        raise cannot_resume(
            job,
            "a run with another --from, or an earlier release of that voice",
            "leave out --from",
        )
    if run.language != job.language:
        raise cannot_resume(job, f"a run with --language {run.language}")
    if keys := [key for key in differences(run.config, job.config) if key not in HARDWARE_KEYS]:
        raise cannot_resume(job, f"a run with {keys[0]} = {getattr(run.config, keys[0])}")
    if old["encoding"] != new["encoding"]:
        raise cannot_resume(job, f"a run with --encoding {old['encoding']}")
    before, now = old["alignments"], new["alignments"]
    has_moved = before and now and not os.path.exists(before)
    if before != now and not has_moved:
        had = f"with --alignments {before}" if before else "without --alignments"
        raise cannot_resume(job, f"a run {had}")
    if not run.options:
        log.warning("%s is too old to hold its options: only those given now apply", job.checkpoint)
    run.config = job.config
    log.info("resuming from step %d", run.step)


def cannot_resume(
    job: TrainingJob, difference: str, remedy: str = "repeat that command"
) -> InputError:
    advice = f"{remedy} to resume, or else change -o or delete it"
    return InputError(f"{job.checkpoint} is from {difference}: {advice}")
