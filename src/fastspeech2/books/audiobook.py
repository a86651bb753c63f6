"""Narrating a book as one file or as numbered files, so that an interrupted run can go on."""

import hashlib
import logging
import re
import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from fastspeech2.audio.formats import Tags
from fastspeech2.books import joining, workers
from fastspeech2.books.book import Book, Chapter, one_line
from fastspeech2.books.narrator import Job, Narrator, Record, Settings
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing, together
from fastspeech2.fileio.drafts import remove_drafts
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.result import Speech

log = logging.getLogger(__name__)

DEFAULT_LUFS = -19  # usual for spoken mono, and in the middle of what ACX takes
GENRE = "Audiobook"
KEY_DIGITS = 16
OWN_FILE = re.compile(rf"\d+-[0-9a-f]{{{KEY_DIGITS}}}\.[\w.]+")

Progress = Callable[[int], None]  # is told how many characters are spoken


def write_joined(
    book: Book,
    chapters: list[Chapter],
    settings: Settings,
    paths: OutputPaths,
    cores: int,
    reached: Progress,
) -> None:
    """One file, with the chapters marked in it."""
    endings = OutputPaths(settings.joined_format, paths.timestamps and "words")
    with _folder(paths) as folder:
        digest = settings.digest()
        jobs = [_job(folder, chapter, endings, None, digest) for chapter in chapters]
        for _ in _narrate(jobs, settings, cores, reached):
            pass
        joining.join(jobs, settings, _tags(book), paths)


def write_split(
    book: Book,
    chapters: list[Chapter],
    settings: Settings,
    paths: OutputPaths,
    outputs: list[OutputPaths],
    cores: int,
    reached: Progress,
) -> None:
    """outputs: the numbered paths of every chapter of the book, selected or not."""
    endings = OutputPaths(*(path and Path(path).suffix[1:] for path in paths))
    wanted = [outputs[chapter.number - 1] for chapter in chapters]
    is_rerun = any(Path(path).exists() for path in filter(None, chain(*wanted)))
    with _folder(paths) as folder:
        digest, tags, jobs = settings.digest(), _tags(book), []
        for chapter in chapters:
            own = tags._replace(title=chapter.title, track=f"{chapter.number}/{len(outputs)}")
            jobs.append(_job(folder, chapter, endings, own, digest))
        with closing(_narrate(jobs, settings, cores, reached)) as done:
            # With no old parts to mix with, each can be heard at once.
            for group in [[*done]] if is_rerun else ([job] for job in done):
                with together():
                    for job in group:
                        _copy(job.paths, outputs[job.chapter.number - 1])


def speak(chapters: list[Chapter], narrator: Narrator, mel: bool, sound: bool) -> Iterator[Speech]:
    """The chapters one after another, for a listener or a pipe."""
    start = 0.0
    for chapter in chapters:
        seconds = 0.0
        for chunk in narrator.speak(chapter, mel, sound):
            yield replace(chunk, words=[word.shifted(start) for word in chunk.words])
            seconds += chunk.duration
        start += seconds


def _narrate(
    jobs: list[Job], settings: Settings, cores: int, reached: Progress
) -> Generator[Job, None, None]:
    """Yield every job in order once it is done, by this run or by an earlier one."""
    is_done = [Record.of(job) is not None for job in jobs]
    left = [job for job, done in zip(jobs, is_done, strict=True) if not done]
    if any(is_done):
        log.info("going on: %d of %d chapters are done already", sum(is_done), len(jobs))
    total, to_do = (sum(len(job.chapter.text) for job in some) for some in (jobs, left))
    with closing(
        workers.narrate(left, settings, cores, lambda n: reached(total - to_do + n))
    ) as new:
        for job, done in zip(jobs, is_done, strict=True):
            yield job if done else next(new)
    reached(total)


def _job(
    folder: Path, chapter: Chapter, endings: OutputPaths, tags: Tags | None, digest: str
) -> Job:
    """Its files are named after all that they depend on, so that no stale one is ever used."""
    # Without timestamps, a chapter stays valid when an edit before it moves its offset.
    own = chapter if endings.timestamps else replace(chapter, offset=0)
    described = repr([digest, own, endings, tags and tags._replace(cover=b"")])
    key = hashlib.sha256(described.encode(errors="replace") + (tags.cover if tags else b""))
    stem = folder / f"{chapter.number:03}-{key.hexdigest()[:KEY_DIGITS]}"
    paths = OutputPaths(*(ending and f"{stem}.{ending}" for ending in endings))
    return Job(chapter, paths, stem.with_suffix(".done"), tags)


def _tags(book: Book) -> Tags:
    title = one_line(book.title)
    return Tags(title, one_line(book.author), title, genre=GENRE, cover=book.cover)


def _copy(sources: OutputPaths, targets: OutputPaths) -> None:
    for source, target in zip(sources, targets, strict=True):
        if source and target:
            with open(source, "rb") as old, replacing(target) as new:
                shutil.copyfileobj(old, new)


@contextmanager
def _folder(paths: OutputPaths) -> Iterator[Path]:
    """Holds the finished chapters beside the output, until the whole book is written."""
    folder = Path(f"{paths.audio or paths.mel}.chapters")
    try:
        folder.mkdir(exist_ok=True)
    except FileExistsError as error:
        raise InputError(f"a folder {folder} must hold the chapters: rename that file") from error
    try:
        yield folder
        for path in folder.iterdir():
            if OWN_FILE.fullmatch(path.name):
                path.unlink()
    finally:
        remove_drafts(folder)
        with suppress(OSError):
            folder.rmdir()  # if it is empty
