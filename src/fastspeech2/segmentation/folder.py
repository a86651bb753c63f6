"""The cut corpus on disk. Once it is written it is the user's, and nothing in it is replaced."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import numpy as np
import soundfile
from filelock import FileLock

from fastspeech2.audio.spectra import Floats
from fastspeech2.corpus.layouts.folders import LEFT_OUT, fold
from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import on_full_disk
from fastspeech2.segmentation.report import TABLE, TIMES, clock, reason_of
from fastspeech2.segmentation.selection import UNSURE, Segment

MAX_STEM_CHARACTERS = 40


def new_part(folder: Path) -> Path:
    """For the clips of more recordings. The corpus's reader knows that a part is no speaker."""
    return next(part for n in count(2) if not (part := folder / f"part-{n}").exists())


def set_aside(folder: Path) -> Path:
    names = (folder.with_name(f"{folder.stem}-old-{n}{folder.suffix}") for n in count(1))
    return folder.rename(next(name for name in names if not name.exists()))


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A hidden folder beside it, which is removed unless it is moved. Other processes wait."""
    if folder.name in ("", ".."):
        raise InputError(f"cannot write {folder}: give the corpus a new folder of its own")
    if not folder.parent.is_dir():
        raise InputError(f"cannot write {folder}: its folder does not exist")
    draft, lock = (folder.with_name(f".{folder.name}.{end}") for end in ("part", "lock"))
    try:
        with on_full_disk("the disk is full: make room"), FileLock(lock):
            shutil.rmtree(draft, ignore_errors=True)  # that of a killed process
            draft.mkdir()
            try:
                yield draft
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    finally:
        with suppress(OSError):
            lock.unlink()


def write_audio(draft: Path, segment: Segment, samples: Floats, rate: int) -> Path:
    """Its name tells where it is in the recording: talk-0h01m23.4s.wav."""
    stem = re.sub(r"\W+", "-", segment.source.stem).strip("-")[:MAX_STEM_CHARACTERS] or "clip"
    time = "{}h{}m{}s".format(*clock(segment.start).split(":"))
    names = (f"{fold(stem)}{f'-{n}' * (n > 1)}-{time}.wav" for n in count(1))
    path = next(draft / name for name in names if not (draft / name).exists())
    try:
        soundfile.write(path, np.clip(samples, -1, 1), rate, "PCM_16")
    except soundfile.LibsndfileError as error:
        raise InputError(f"cannot write in {draft.parent}: is the disk full?") from error
    return path


def person_folder(person: int | None) -> Path:
    return Path(LEFT_OUT, f"speaker-{person}")


def arrange(draft: Path, segments: list[Segment], is_led: bool, has_bom: bool) -> None:
    """Moves each clip to its folder, and writes the tables.

    is_led: whether one person leads. has_bom: whether the tables get a byte-order mark.
    """
    rows, notes = defaultdict[Path, list[str]](list), []
    for one in segments:
        is_leader = is_led and one.person == 1
        folder = Path() if is_leader else person_folder(one.person)
        if one.reason:
            folder = Path(LEFT_OUT, "unsure")
        if one.audio and (not one.reason or (is_leader and one.reason == UNSURE)):
            (draft / folder / "wavs").mkdir(parents=True, exist_ok=True)
            one.audio.rename(draft / folder / "wavs" / one.audio.name)
            rows[folder].append(f"{one.audio.stem}|{one.text}")
        if is_led and (reason := reason_of(one)):
            times = f"{clock(one.start)} to {clock(one.start + one.seconds)}"
            notes.append(printable(f"{times} in {one.source.name}: {reason}. {one.text}").strip())
    for unused in [*draft.glob("*.wav")]:
        unused.unlink()
    files = {folder / TABLE: lines for folder, lines in rows.items()}
    for path, lines in (files | ({Path(LEFT_OUT, TIMES): notes} if notes else {})).items():
        (draft / path).parent.mkdir(exist_ok=True)
        (draft / path).write_text("\n".join([*lines, ""]), "utf-8-sig" if has_bom else "utf-8")
