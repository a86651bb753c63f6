"""Joining narrated chapters into one file, with a mark at each."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from fastspeech2.audio import encoding, files
from fastspeech2.audio.formats import ChapterMark, Tags
from fastspeech2.audio.mastering import Mastering
from fastspeech2.audio.spectra import Floats
from fastspeech2.books.narrator import Job, Record, Settings
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing, together
from fastspeech2.speech.output import Collector, OutputPaths
from fastspeech2.speech.timestamps import TimedWord

BLOCK_BYTES = 2**20


@together()
def join(jobs: list[Job], settings: Settings, tags: Tags, paths: OutputPaths) -> None:
    records = [*filter(None, map(Record.of, jobs))]
    if len(records) < len(jobs):
        raise InputError(f"a chapter has gone from {jobs[0].record.parent}: run the command again")
    rate, format = records[0].rate, settings.format
    spans = pairwise(accumulate((record.samples / rate for record in records), initial=0.0))
    marks = [ChapterMark(job.chapter.title, *span) for job, span in zip(jobs, spans, strict=True)]
    tags = tags._replace(chapters=tuple(marks))
    sources = [Path(job.paths.audio or "") for job in jobs]
    with replacing(paths.audio or "") as file:
        if settings.joined_format == "pcm":
            files.write(_samples(sources), rate, file, format, Mastering(tags=tags), paths.audio)
        else:
            with closing(encoding.open_container(file, format, rate, tags)) as container:
                for source in sources:
                    container.copy(source)
                container.finish()
    if paths.timestamps is not None:
        _timestamps(jobs, marks).save_timestamps(paths.timestamps)


def _samples(sources: list[Path]) -> Iterator[Floats]:
    for source in sources:
        with source.open("rb") as file:
            while block := file.read(BLOCK_BYTES):
                yield np.frombuffer(block, "<i2") / np.float32(2**15)


def _timestamps(jobs: list[Job], marks: list[ChapterMark]) -> Collector:
    collector = Collector()
    for job, mark in zip(jobs, marks, strict=True):
        with open(job.paths.timestamps or "", "rb") as file:
            for line in file:
                words = [TimedWord(*fields).shifted(mark.start) for fields in json.loads(line)]
                collector.timeline.add(words, [], 0)
    collector.timeline.duration = marks[-1].end
    return collector
