"""From a job to a run, new or resumed, and the clips that it needs."""

import logging
import math
from dataclasses import dataclass

import torch

from fastspeech2.corpus.aligner import Aligner
from fastspeech2.corpus.prepare import prepare
from fastspeech2.corpus.recordings import Utterance
from fastspeech2.corpus.summary import profiles, summary
from fastspeech2.errors import InputError
from fastspeech2.speech.voice_file import Speaker
from fastspeech2.text.language import alphabet
from fastspeech2.training.base import misfits
from fastspeech2.training.held_out import hold_out
from fastspeech2.training.job import Job
from fastspeech2.training.run import Run
from fastspeech2.training.settings import differences

log = logging.getLogger(__name__)

DRIFT = 3  # semitones by which more clips may move a speaker's median
MACHINE = ("batch", "cpu_batch", "mixed_precision")  # keys that may change when a run resumes


@dataclass(frozen=True)
class Clips:
    learned: list[Utterance]
    held: list[Utterance]
    bands: list[float]  # of each speaker, in Hz


def begin(job: Job) -> tuple[Run, Clips]:
    base, config = job.base, job.config
    run = _resumed(job) if job.checkpoint.exists() else None
    known = Aligner(**base.aligner) if base and base.language == job.language else None
    cache, aligner = job.folder / "features", run.aligner if run else known
    corpus = prepare(job.corpus, cache, config.sample_rate, job.language, aligner, adapt=not run)
    speakers = {one.name: one for one in profiles(corpus.utterances)}
    log.info("%s", told := summary(corpus.faults, [*speakers.values()]))
    (job.folder / "check.txt").write_text(told + "\n", "utf-8")
    utterances = job.alignments.adopt(corpus.utterances) if job.alignments else corpus.utterances
    used = {symbol for utterance in utterances for symbol in utterance.symbols}

    found = {name: Speaker(name, *one.pitch) for name, one in speakers.items()}
    if run:
        _follow(job, run, found, used)
    else:
        run = _new(job, [*found.values()], used, corpus.aligner)
    learned, held = hold_out(utterances, config.held_out, {*run.heard})
    run.heard = sorted({*run.heard, *(utterance.clip.digest for utterance in learned)})
    return run, Clips(learned, held, [speakers[speaker.name].band for speaker in run.speakers])


def _new(job: Job, speakers: list[Speaker], used: set[str], aligner: Aligner) -> Run:
    base = job.base if job.base and not misfits(job.base, job.config) else None
    if base and base.language == job.language:
        used = used | {*base.symbols}
    torch.manual_seed(job.config.seed)
    run = Run(job.config, alphabet(job.language, used), speakers, aligner, job.language)
    if base:
        run.start_from(base)
    return run


def _resumed(job: Job) -> Run | None:
    """None if it has learned nothing: whoever stops at the summary means to change something."""
    run = Run.load(job.checkpoint)
    if not run.step:
        return None
    if job.is_base_chosen and run.base != (job.base and job.base.card):
        raise _refusal(job, "a run with another --from")
    if run.language != job.language:
        raise _refusal(job, f"a run with --language {run.language}")
    if keys := [key for key in differences(run.config, job.config) if key not in MACHINE]:
        raise _refusal(job, f"a run with {keys[0]} = {getattr(run.config, keys[0])}")
    run.config = job.config
    log.info("resuming from step %d", run.step)
    return run


def _follow(job: Job, run: Run, speakers: dict[str, Speaker], symbols: set[str]) -> None:
    """The corpus may have changed since the checkpoint."""
    if speakers.keys() != {speaker.name for speaker in run.speakers}:
        raise _refusal(job, "other speakers")
    for old in run.speakers:
        if abs(12 * math.log2(speakers[old.name].pitch / old.pitch)) > DRIFT:
            raise _refusal(job, f"other recordings of {old.name}, at {old.pitch:.0f} Hz")
    if new := symbols - {*run.symbols}:
        raise _refusal(job, f"a corpus without the symbol {min(new)!r}")
    run.speakers = [speakers[old.name] for old in run.speakers]


def _refusal(job: Job, difference: str) -> InputError:
    advice = "repeat that command to resume, or else change -o or delete it"
    return InputError(f"{job.checkpoint} is from {difference}: {advice}")
