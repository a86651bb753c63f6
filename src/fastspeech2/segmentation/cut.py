"""Every step from long recordings to a corpus."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fastspeech2.audio.spectra import FRAME
from fastspeech2.corpus.layouts.folders import CUT_RECORD, LEFT_OUT
from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.segmentation import DEFAULT_RECOGNISER, report
from fastspeech2.segmentation.aligners import follower_for
from fastspeech2.segmentation.background import clarity
from fastspeech2.segmentation.folder import (
    CutRecord,
    arrange,
    digest_of,
    drafting,
    person_folder,
    read_record,
    set_aside,
    write_audio,
)
from fastspeech2.segmentation.follower import Follower
from fastspeech2.segmentation.passages import Passage, read_passages
from fastspeech2.segmentation.pieces import cut_pieces
from fastspeech2.segmentation.script import Script
from fastspeech2.segmentation.selection import (
    MIN_SEGMENT_SECONDS,
    Segment,
    has_leader,
    seconds_of,
    select,
)
from fastspeech2.segmentation.sources import Sources, find_sources
from fastspeech2.segmentation.speakers import Voices
from fastspeech2.segmentation.transcript_file import read_transcripts
from fastspeech2.text.front_end import primary
from fastspeech2.text.languages import ENGLISH
from fastspeech2.voices.file import VoiceFile

log = logging.getLogger(__name__)

MIN_KEPT_SHARE = 0.5  # of the sound, if the recogniser heard another language


@dataclass(frozen=True)
class CuttingJob:
    source: Path  # a recording, or a folder of them
    folder: Path  # the corpus to write
    language: str = ENGLISH  # the front end that reads the words
    transcript: Path | None = None
    recogniser: str = DEFAULT_RECOGNISER
    base: VoiceFile | None = None  # whose aligner is used, if it has the language
    encoding: str | None = None


def cut(job: CuttingJob) -> None:
    """Writes the corpus, unless it is there from an earlier run."""
    sources = find_sources(job.source, job.transcript)
    recordings, transcripts = (sorted(map(digest_of, paths)) for paths in sources)
    record = CutRecord(recordings=recordings, transcripts=transcripts, language=job.language)
    with drafting(job.folder) as draft:
        earlier = read_record(job.folder)
        if earlier and _is_same(earlier, record):
            if earlier.problem and not any(job.folder.glob("metadata.*")):
                raise InputError(earlier.problem)
            log.info("Using %s as it is, with any corrections. Delete it to cut again.", job.folder)
            return
        record.problem = _write(job, sources, draft)
        (draft / CUT_RECORD).write_text(record.model_dump_json(indent=2) + "\n", "utf-8")
        if earlier:
            log.info("The corpus of an earlier run is now %s.", set_aside(job.folder))
        elif job.folder.exists():
            job.folder.rmdir()
        draft.rename(job.folder)
    if record.problem:
        raise InputError(record.problem)
    lost = f" {job.folder / LEFT_OUT} has what is left out." * (job.folder / LEFT_OUT).exists()
    table = job.folder / "metadata.csv"
    log.info("You can correct the words in %s, and the next run will use them.%s", table, lost)


def _is_same(earlier: CutRecord, now: CutRecord) -> bool:
    return (
        earlier.recordings == now.recordings
        and now.transcripts in ([], earlier.transcripts)
        and primary(earlier.language) == primary(now.language)
    )


def _write(job: CuttingJob, sources: Sources, draft: Path) -> str:
    """Returns the message for people of whom none leads. Any other failure is raised."""
    follower, voices = follower_for(job.language, job.base), Voices()
    script = read_transcripts(sources.transcripts, job.language, job.encoding)
    reading = _Reading(sources.recordings)
    passages, recogniser = _with_enough_sound(iter(reading), job.source), None
    scripted: Iterable[tuple[Passage, Script]] = ((one, script) for one in passages)
    if not sources.transcripts:
        from fastspeech2.segmentation.recogniser import Recogniser  # it imports PyTorch

        recogniser = Recogniser(job.recogniser, job.language)
        scripted = recogniser.transcribe(passages)
    segments: list[Segment] = []
    with tqdm(desc="cutting", bar_format="{desc}: {n:.1f} minutes done [{elapsed}]") as bar:
        for passage, own in scripted:
            with threadpool_limits(1, "blas"):
                segments += _segments(passage, own, follower, voices, draft)
            bar.update(passage.seconds / 60)

    shares = select(segments, voices)
    if not (is_led := has_leader(shares)):
        arrange(draft, segments, is_led, bool(job.encoding))
        return printable(
            report.no_leader(job.source, segments, shares, job.folder / person_folder(1))
        )
    kept = seconds_of(one for one in segments if not report.reason_of(one))
    heard = recogniser.other_language if recogniser else None
    if heard and shares and shares[0] and kept < MIN_KEPT_SHARE * seconds_of(segments):
        raise InputError(f"{job.source} seems to be in another language: add --language {heard}")
    if kept < report.MIN_SPEECH_SECONDS:
        code = primary(job.language)
        raise InputError(report.too_little(job.source, segments, code, not recogniser))
    arrange(draft, segments, is_led, bool(job.encoding))
    log.info("%s", report.summary(segments, reading.seconds))
    return ""


class _Reading:
    """The passages that have any sound. One bad file among several is passed over."""

    def __init__(self, recordings: list[Path]):
        self._recordings = recordings
        self.seconds = 0.0

    def __iter__(self) -> Iterator[Passage]:
        for path in self._recordings:
            try:
                for passage in read_passages(path):
                    self.seconds += passage.seconds
                    if not passage.is_silent:
                        yield passage
            except InputError as error:
                if len(self._recordings) == 1:
                    raise
                log.warning("left out: %s", printable(str(error)))


def _with_enough_sound(passages: Iterator[Passage], name: Path) -> Iterator[Passage]:
    """Refuses too little before the recogniser is downloaded."""
    first, seconds = [], 0.0
    for passage in passages:
        first.append(passage)
        seconds += min(passage.features.near_speech().sum() * FRAME, passage.seconds)
        if seconds >= report.MIN_SPEECH_SECONDS:
            return chain(first, passages)
    raise InputError(report.too_short(name, seconds) if first else report.silent(name))


def _segments(
    passage: Passage, script: Script, follower: Follower, voices: Voices, draft: Path
) -> Iterator[Segment]:
    for piece in cut_pieces(follower.follow(passage.features, script), passage.features, script):
        start, end = (
            round(x * FRAME * passage.rate) for x in (piece.frames.start, piece.frames.stop)
        )
        samples = passage.samples[start:end]
        if (seconds := len(samples) / passage.rate) < MIN_SEGMENT_SECONDS:
            continue
        segment = Segment(
            passage.source,
            passage.start + start / passage.rate,
            seconds,
            piece.text,
            piece.doubt,
            range(0) if script.confidences else piece.words,
            clarity(passage.part(piece.frames)),
            voices.excerpts(passage, piece.frames),
        )
        if piece.text:
            segment.audio = write_audio(draft, segment, samples, passage.rate)
        yield segment
