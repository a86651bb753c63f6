"""A corpus's files, and what the names of its folders mean."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from fastspeech2.corpus.skipped import SkippedClip
from fastspeech2.errors import InputError

MAX_CORPUS_FILES = 2_000_000
# A corpus that was cut from long recordings has this suffix, this file and perhaps this folder.
CUT_SUFFIX, CUT_RECORD, LEFT_OUT = ".corpus", "cut-from.json", "left-out"
IGNORED_NAME = re.compile(r"\..*|~\$.*|__macosx|@eadir|.*\.voice\.run")
DOCUMENTATION = re.compile(r"(read_?me|licen[cs]e|copying|changelog|citation)([\W_]\D*)?(\.\w+)?")
# Folders named after the type of their files, such as wavs and txt.
FILE_TYPE_FOLDER = re.compile(
    r"(wav|wave|audio|clip|recording|sound|flac|ogg|opus|mp3|m4a|txt|text|lab|label|transcript"
    r"|transcription|prompt|etc|meta|metadata|manifest|filelist|list)s?"
    r"([\W_]?\d\d(\.\d+)?k(hz)?|[\W_]?\d{4}0)?|wav(16|48)(_\w+)?"
)
# Folders that hold a subset of one speaker's clips, such as session2 and train.
SUBSET_FOLDER = re.compile(
    r"(session|sess|take|day|part|batch|chapter|book|disc|set|recording|audio|clip|wav)s?[\W_]*\d.*"
    r"|20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(\D.*)?"
    r"|(train|dev|val|valid|validation|test|eval)([-_](clean|other).*)?|data"
)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Removes differences of case and of Unicode composition, which file systems introduce."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def is_file_type_folder(name: str) -> bool:
    return bool(FILE_TYPE_FOLDER.fullmatch(fold(name)))


def is_subset_folder(name: str) -> bool:
    return bool(SUBSET_FOLDER.fullmatch(fold(name)))


def is_documentation(path: Path) -> bool:
    return bool(DOCUMENTATION.fullmatch(fold(path.name)))


def audio_folder_of(table: Path, root: Path) -> Path:
    """The folder whose audio a table lists: etc/txt.done.data lists wav/, beside etc/."""
    folder = table.parent
    while folder != root and is_file_type_folder(folder.name):
        folder = folder.parent
    return folder


def list_files(root: Path, skipped: list[SkippedClip]) -> list[Path]:
    files = list(islice(_walk(root, frozenset(), skipped), MAX_CORPUS_FILES + 1))
    if len(files) > MAX_CORPUS_FILES:
        raise InputError(f"{root} holds more than {MAX_CORPUS_FILES:,} files")
    return files


def _walk(folder: Path, ancestors: frozenset[Path], skipped: list[SkippedClip]) -> Iterator[Path]:
    """Follows links, except a link to a folder that is already being walked."""
    real = folder.resolve()
    if any(one.is_relative_to(real) for one in ancestors):
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        skipped.append(SkippedClip(str(folder), f"it is unreadable: {error.strerror}"))
        return
    for entry in entries:
        is_run = entry.name.endswith(".run") and os.path.isdir(Path(entry, "features"))
        is_left_out = entry.name == LEFT_OUT and (folder / CUT_RECORD).exists()
        if is_run or is_left_out or IGNORED_NAME.fullmatch(fold(entry.name)):
            continue
        if os.path.isdir(entry):
            yield from _walk(folder / entry.name, ancestors | {real}, skipped)
        elif os.path.isfile(entry) or entry.is_symlink():
            yield folder / entry.name
