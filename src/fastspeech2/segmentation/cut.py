"""Every step from long recordings to a corpus."""

import logging
from pathlib import Path

from fastspeech2.corpus.option_files import ACCENT_FILE, LANGUAGE_FILE, write_option
from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.segmentation import DEFAULT_RECOGNISER, report
from fastspeech2.segmentation.cut_record import CutRecord, digest_of, read_record, write_record
from fastspeech2.segmentation.finding import Findings, find_segments
from fastspeech2.segmentation.folder import arrange, drafting, new_part, person_folder, set_aside
from fastspeech2.segmentation.job import CuttingJob
from fastspeech2.segmentation.selection import (
    MUSIC,
    has_leader,
    is_mostly_by_leader,
    seconds_of,
    select,
)
from fastspeech2.segmentation.sources import find_sources
from fastspeech2.text.front_end import primary

log = logging.getLogger(__name__)

MIN_KEPT_SHARE = 0.5  # of the speech, if the recogniser heard another language


def cut(job: CuttingJob) -> None:
    """Writes the corpus. One from an earlier run is used, added to or set aside, never changed."""
    sources = find_sources(job.source, job.transcript, job.recogniser)
    digests = _distinct(sources.recordings)
    sources = sources._replace(recordings=[*digests])
    record = CutRecord(
        recordings=sorted(digests.values()),
        transcripts=sorted({*map(digest_of, sources.transcripts)}),
        language=primary(job.language),
        recogniser=None if sources.transcripts else job.recogniser or DEFAULT_RECOGNISER,
    )
    with drafting(job.folder) as draft:
        earlier = read_record(job.folder)
        if earlier and earlier.is_same(record, job.recogniser):
            _write_options(job, job.folder)
            if earlier.problem and not any(job.folder.glob("metadata.*")):
                raise InputError(earlier.problem)
            log.info("Using %s as it is, with any corrections. Delete it to cut again.", job.folder)
            return
        known = earlier.recordings if earlier and earlier.is_extended(record) else []
        # The earlier recordings are heard again, since they tell who leads.
        found = find_segments(job, sources, draft)
        shares = select(found.segments)
        if not is_mostly_by_leader([one for one in found.segments if digests[one.source] in known]):
            known = []  # or two people's clips would become one speaker's
        target = new_part(job.folder) if known else job.folder
        if not (is_led := has_leader(shares)):
            example = target / person_folder(1)
            record.problem = report.no_leader(job.source, found.segments, shares, example)
        else:
            _check_enough(job, found)
        new = [one for one in found.segments if digests[one.source] not in known]
        arrange(draft, new, is_led, has_bom=bool(job.encoding))
        write_record(draft, record)
        _write_options(job, draft)
        if earlier and not known:
            log.info("The corpus of an earlier run is now %s.", set_aside(job.folder))
        elif target.exists():
            target.rmdir()  # it is empty
        draft.rename(target)
        if known:
            write_record(job.folder, record)
            _write_options(job, job.folder)
    if record.problem:
        raise InputError(record.problem)
    seconds = sum(length for path, length in found.lengths.items() if digests[path] not in known)
    log.info("%s", report.summary(new, seconds, target))


def _write_options(job: CuttingJob, folder: Path) -> None:
    for table in [*folder.rglob(report.TABLE)]:  # each person's folder is a corpus
        for name, value in {
            LANGUAGE_FILE: job.language_option,
            ACCENT_FILE: job.accent_option,
        }.items():
            if value:
                write_option(table.parent / name, value)


def _distinct(recordings: list[Path]) -> dict[Path, str]:
    """The digest of each. A copy is passed over, and so is one unreadable file among several."""
    paths: dict[str, Path] = {}
    for path in recordings:
        try:
            paths.setdefault(digest_of(path), path)
        except OSError as error:
            if not paths and path is recordings[-1]:
                raise
            log.warning("left out: %s: %s", printable(str(path)), error.strerror)
    return {path: digest for digest, path in paths.items()}


def _check_enough(job: CuttingJob, found: Findings) -> None:
    kept = report.kept_seconds(found.segments)
    speech = seconds_of(one for one in found.segments if one.reason != MUSIC)
    is_speech = 2 * speech > seconds_of(found.segments)  # music, too, is given some language
    if found.other_language and is_speech and kept < MIN_KEPT_SHARE * speech:
        option = f"--language {found.other_language}"
        raise InputError(f"{job.source} seems to be in another language: add {option}")
    if kept < report.MIN_SPEECH_SECONDS:
        code = primary(job.language)
        raise InputError(report.too_little(job.source, found.segments, code, found.has_transcript))
