"""From a job to a run, new or resumed, and the clips that it needs."""

import logging
import math
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.corpus.aligning import Utterance
from fastspeech2.corpus.layouts.folders import CUT_SUFFIX
from fastspeech2.corpus.prepare import aligner_of, prepare_clips
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.corpus.summary import profiles, summary
from fastspeech2.fileio.atomic import unless_open
from fastspeech2.text.languages import front_end, shares_symbols
from fastspeech2.training.adaptation import Adaptation, can_adapt
from fastspeech2.training.batches import Batches
from fastspeech2.training.first_cycle import add_first_cycle, grows
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.nearest_blend import nearest_blend
from fastspeech2.training.resuming import cannot_resume, interrupted, options_of, resume
from fastspeech2.training.room import in_room
from fastspeech2.training.run import Run
from fastspeech2.training.split import split_clips
from fastspeech2.training.warm_start import misfits
from fastspeech2.training.waveform_decoder_start import has_matching_vocoder, start_from_vocoder
from fastspeech2.voices.speakers import Speaker

log = logging.getLogger(__name__)

MAX_PITCH_DRIFT_SEMITONES = 3  # by which more clips may move a speaker's median


@dataclass(frozen=True)
class TrainingData:
    learned: list[Utterance]
    held: list[Utterance]
    bands: list[float]  # of each speaker, in Hz
    adaptation: Adaptation | None


def set_up(job: TrainingJob) -> tuple[Run, TrainingData]:
    config = job.config
    if run := interrupted(job):
        resume(job, run)
    cache = job.features or job.folder / "features"
    aligner = run.aligner if run else aligner_of(job.base, job.language)
    traits = job.traits
    if run:
        traits = replace(traits, known=[*run.speakers, *map(_renamed, run.speakers)])
    read = read_corpus(job.corpus, job.language, job.encoding, traits)
    accents = {clip.speaker: clip.accent for clip in read.clips}
    if run:
        _check_accents(job, run, accents)
    corpus = prepare_clips(read, cache, config.sample_rate, aligner, not run, config.cleaning)
    speakers = {one.name: one for one in profiles(corpus.utterances)}
    log.info("%s", report := summary(corpus.skipped, [*speakers.values()]))
    with unless_open(path := job.folder / "check.txt"):
        path.write_text(report + "\n", "utf-8")
    utterances = job.alignments.adopt(corpus.utterances) if job.alignments else corpus.utterances

    found = {
        name: Speaker(name, *one.pitch, 0.0, accents[name], traits.sex(name))
        for name, one in speakers.items()
    }
    if run:
        _update_speakers(job, run, found, _symbols(utterances))
    else:
        run = _new_run(job, [*found.values()], utterances, corpus.aligner)
    run.options = options_of(job)
    learned, held, run.heard = split_clips(utterances, config.held_out, run.heard)
    bands = [speakers[speaker.name].band for speaker in run.speakers]
    adaptation = None
    if run.start:
        conditions = corpus.surveys[run.speakers[0].name].conditions  # of who speaks most
        adaptation = Adaptation(_seconds(utterances), conditions)
        if adaptation.is_poor and len(run.speakers) == 1:  # several would share one room
            learned, room = in_room(learned, conditions)
            adaptation = replace(adaptation, room=room)
    return run, TrainingData(learned, held, bands, adaptation)


def _new_run(
    job: TrainingJob, speakers: list[Speaker], utterances: list[Utterance], aligner: Aligner
) -> Run:
    used = _symbols(utterances)
    base = job.base if job.base and not misfits(job.base, job.config) else None
    if base and shares_symbols(base.language, job.language):
        used = used | {*base.symbols}
    torch.manual_seed(job.config.seed)
    symbols = front_end(job.language).alphabet(used)
    run = Run(job.config, symbols, speakers, aligner, job.language)
    batches = Batches(utterances, job.config, symbols, [one.name for one in speakers])
    if base and can_adapt(base, job.config, job.language, _seconds(utterances)):
        blends = [nearest_blend(base, one, batches, job.language) for one in speakers]
        run.start_from(base, np.array(blends))
        run.start = deepcopy(run.model.state_dict())
    elif base:
        run.start_from(base)
        if has_matching_vocoder(base, job.config):
            start_from_vocoder(run.model, base, batches)
        if grows(base, job.config):
            add_first_cycle(run.model, batches)
    run.reset_copies()
    return run


def _symbols(utterances: list[Utterance]) -> set[str]:
    return {symbol for utterance in utterances for symbol in utterance.symbols}


def _seconds(utterances: list[Utterance]) -> float:
    """Without the silence at each clip's ends."""
    return sum(int(one.durations[1:-1].sum()) * one.frame for one in utterances)


def _renamed(speaker: Speaker) -> Speaker:
    """Before checkpoint format 6, a speaker had all of a folder's name, such as me.corpus."""
    return replace(speaker, name=speaker.name.removesuffix(CUT_SUFFIX))


def _check_accents(job: TrainingJob, run: Run, accents: dict[str, str | None]) -> None:
    for old in run.speakers:
        name = old.name if old.name in accents else _renamed(old).name
        if accents.get(name, old.accent) != old.accent:
            raise cannot_resume(job, f"a run with --accent {name}={old.accent}")


def _update_speakers(
    job: TrainingJob, run: Run, speakers: dict[str, Speaker], symbols: set[str]
) -> None:
    """Updates the speakers' pitch, or raises if the corpus has changed too much to resume."""
    run.speakers = [one if one.name in speakers else _renamed(one) for one in run.speakers]
    if speakers.keys() != {speaker.name for speaker in run.speakers}:
        raise cannot_resume(job, "other speakers")
    for old in run.speakers:
        if abs(12 * math.log2(speakers[old.name].pitch / old.pitch)) > MAX_PITCH_DRIFT_SEMITONES:
            raise cannot_resume(job, f"other recordings of {old.name}, at {old.pitch:.0f} Hz")
    if new := symbols - {*run.symbols}:
        raise cannot_resume(job, f"a corpus without the symbol {min(new)!r}")
    run.speakers = [speakers[old.name] for old in run.speakers]
