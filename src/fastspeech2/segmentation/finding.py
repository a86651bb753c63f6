"""One pass over the recordings, which finds their segments and writes those that have words."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from fastspeech2.audio.spectra import FRAME
from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.segmentation import DEFAULT_RECOGNISER, report
from fastspeech2.segmentation.aligners import follower_for
from fastspeech2.segmentation.background import clarity
from fastspeech2.segmentation.folder import write_audio
from fastspeech2.segmentation.follower import Follower
from fastspeech2.segmentation.job import CuttingJob
from fastspeech2.segmentation.passages import Passage, read_passages
from fastspeech2.segmentation.pieces import cut_pieces
from fastspeech2.segmentation.script import Script
from fastspeech2.segmentation.selection import MIN_SEGMENT_SECONDS, Segment
from fastspeech2.segmentation.sources import Sources
from fastspeech2.segmentation.speakers import excerpts_of
from fastspeech2.segmentation.transcript_file import read_transcripts

log = logging.getLogger(__name__)


@dataclass
class Findings:
    has_transcript: bool
    segments: list[Segment] = field(default_factory=list)
    lengths: dict[Path, float] = field(default_factory=dict)  # of the recordings, in seconds
    other_language: str | None = None  # that the recogniser heard


def find_segments(job: CuttingJob, sources: Sources, draft: Path) -> Findings:
    found, follower = Findings(bool(sources.transcripts)), follower_for(job.language, job.base)
    script = read_transcripts(sources.transcripts, job.language, job.encoding)
    passages = _with_enough_sound(_passages(sources.recordings, found.lengths), job.source)
    scripted: Iterable[tuple[Passage, Script]] = ((one, script) for one in passages)
    recogniser = None
    if sources.transcripts and not job.transcript:
        log.info("%s", report.found_transcripts(sources.transcripts))
    if not sources.transcripts:
        from fastspeech2.segmentation.recogniser import Recogniser  # it imports PyTorch

        recogniser = Recogniser(job.recogniser or DEFAULT_RECOGNISER, job.language)
        scripted = recogniser.transcribe(passages)
    with tqdm(desc="cutting", bar_format="{desc}: {n:.1f} minutes done [{elapsed}]") as bar:
        for passage, own in scripted:
            with threadpool_limits(1, "blas"):
                found.segments += _segments(passage, own, follower, draft)
            bar.update(passage.seconds / 60)
    found.other_language = recogniser.other_language if recogniser else None
    return found


def _passages(recordings: list[Path], lengths: dict[Path, float]) -> Iterator[Passage]:
    """Those that have any sound. One bad file among several is passed over."""
    for path in recordings:
        try:
            for passage in read_passages(path):
                lengths[path] = passage.start + passage.seconds
                if not passage.is_silent:
                    yield passage
        except InputError as error:
            if len(recordings) == 1:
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
    passage: Passage, script: Script, follower: Follower, draft: Path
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
            decibels := clarity(passage.part(piece.frames)),
            excerpts_of(passage, piece.frames, decibels),
        )
        if piece.text:
            segment.audio = write_audio(draft, segment, samples, passage.rate)
        yield segment
