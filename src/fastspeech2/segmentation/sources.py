"""Which paths hold long or untranscribed recordings, and not a corpus that is cut already."""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fastspeech2.audio.decoding import duration
from fastspeech2.corpus.clip_audio import MAX_CLIP_SECONDS
from fastspeech2.corpus.layouts.audio_index import AUDIO_SUFFIXES, is_audio
from fastspeech2.corpus.layouts.folders import CUT_RECORD, fold, is_documentation, list_files
from fastspeech2.corpus.layouts.pairing import MAIN_TABLE, pair_up
from fastspeech2.errors import InputError

log = logging.getLogger(__name__)

VIDEO_SUFFIXES = [".mov", ".mkv", ".avi", ".m4v", ".m4b"]
TRANSCRIPT_SUFFIXES = [".txt", ".srt", ".vtt", ".docx", ".md"]  # the best first
TABLE_SUFFIXES = [".csv", ".tsv", ".psv", ".jsonl"]
SAMPLED_FILES = 9  # whose lengths tell whether a folder's audio is clips


class Sources(NamedTuple):
    recordings: list[Path]
    transcripts: list[Path]  # none, if the recogniser is needed


def needs_cutting(path: Path, language: str, encoding: str | None) -> bool:
    if not path.is_dir():
        return True
    files = _files(path)
    if (path / CUT_RECORD).exists() or any(MAIN_TABLE.fullmatch(fold(x.name)) for x in files):
        return False
    if not (recordings := _recordings(files)):
        return False
    pairs, _ = pair_up(path.absolute(), language, encoding)
    if not (pairs := [pair for pair in pairs if not (pair.folder / CUT_RECORD).exists()]):
        # A table that lists none of them is faulty, and the corpus's reader will say how.
        return not any(one.suffix.lower() in TABLE_SUFFIXES for one in files)
    if any(not pair.entry.where.lower().endswith(".txt") for pair in pairs):
        return False  # a table lists them
    sample = recordings[:: len(recordings) // SAMPLED_FILES + 1]
    return 2 * sum(map(_is_long, sample)) > len(sample)


def find_sources(path: Path, transcript: Path | None, recogniser: str | None = None) -> Sources:
    """Unless a transcript or a recogniser is given, it looks for transcripts beside them."""
    if not path.exists():
        raise InputError(f"{path} is not a folder or a recording: nothing has that name")
    if not (recordings := _recordings(_files(path)) if path.is_dir() else [path]):
        raise InputError(f"{path} has no audio")
    if transcript or recogniser:
        return Sources(recordings, [transcript] if transcript else [])
    found = _transcripts_beside(recordings)
    if 0 < len(found) < len(recordings):
        log.warning("only some recordings have a transcript, so Whisper transcribes them all")
    return Sources(recordings, found if len(found) == len(recordings) else [])


def _transcripts_beside(recordings: list[Path]) -> list[Path]:
    """talk.txt or talk.m4a.txt, for each that has one."""
    files = (file for folder in {one.parent for one in recordings} for file in folder.glob("*"))
    beside = {(x.parent, fold(x.name)): x for x in files if not is_documentation(x) and x.is_file()}
    found = []
    for one in recordings:
        names = (name + suffix for suffix in TRANSCRIPT_SUFFIXES for name in (one.stem, one.name))
        keys = ((one.parent, fold(name)) for name in names)
        found += [beside[key] for key in keys if key in beside][:1]
    return found


def _files(folder: Path) -> list[Path]:
    """Without the corpora that were cut from them, which `-o` may have put in the same folder."""
    files = list_files(folder, [])
    cut = {one.parent for one in files if one.name == CUT_RECORD}
    return [one for one in files if cut.isdisjoint(one.parents)] if cut else files


def _recordings(files: list[Path]) -> list[Path]:
    """In the order that people number them. Of a recording in several formats, the best."""
    suffixes = AUDIO_SUFFIXES + VIDEO_SUFFIXES
    found = [one for one in files if is_audio(one) or one.suffix.lower() in VIDEO_SUFFIXES]
    found.sort(key=lambda one: -suffixes.index(one.suffix.lower()))
    best = {one.with_suffix(""): one for one in found}
    return [best[name] for name in sorted(best, key=_natural_order)]


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), fold(str(path)))


def _is_long(path: Path) -> bool:
    with suppress(InputError, OSError):
        return duration(path, MAX_CLIP_SECONDS) > MAX_CLIP_SECONDS
    return False
