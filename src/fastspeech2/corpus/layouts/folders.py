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

MOST_FILES = 2_000_000
LITTER = re.compile(r"\..*|~\$.*|__macosx|@eadir|.*\.voice\.run")
PAPERS = re.compile(r"(read_?me|licen[cs]e|copying|changelog|citation)([\W_]\D*)?(\.\w+)?")
# Folders that hold one kind of file.
KIND = re.compile(
    r"(wav|wave|audio|clip|recording|sound|flac|ogg|opus|mp3|m4a|txt|text|lab|label|transcript"
    r"|transcription|prompt|etc|meta|metadata|manifest|filelist|list)s?"
    r"([\W_]?\d\d(\.\d+)?k(hz)?|[\W_]?\d{4}0)?|wav(16|48)(_\w+)?"
)
# Folders that hold a share of the clips.
SHARE = re.compile(
    r"(session|sess|take|day|part|batch|chapter|book|disc|set|recording|audio|clip|wav)s?[\W_]*\d.*"
    r"|20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(\D.*)?"
    r"|(train|dev|val|valid|validation|test|eval)([-_](clean|other).*)?|data"
)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The same however a file system or a typist changed its case, or composed its accents."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def is_kind(name: str) -> bool:
    return bool(KIND.fullmatch(fold(name)))


def is_share(name: str) -> bool:
    return bool(SHARE.fullmatch(fold(name)))


def is_paper(path: Path) -> bool:
    return bool(PAPERS.fullmatch(fold(path.name)))


def home_of(table: Path, root: Path) -> Path:
    """The folder whose audio a table lists: etc/txt.done.data speaks of wav/ beside etc/."""
    home = table.parent
    while home != root and is_kind(home.name):
        home = home.parent
    return home


def list_files(root: Path, faults: list[SkippedClip]) -> list[Path]:
    files = list(islice(_walk(root, frozenset(), faults), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"{root} holds more than {MOST_FILES:,} files")
    return files


def _walk(folder: Path, above: frozenset[Path], faults: list[SkippedClip]) -> Iterator[Path]:
    """Links are followed, unless they lead back up."""
    real = folder.resolve()
    if any(one.is_relative_to(real) for one in above):
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        faults.append(SkippedClip(str(folder), f"it is unreadable: {error.strerror}"))
        return
    for entry in entries:
        is_run = entry.name.endswith(".run") and os.path.isdir(Path(entry, "features"))
        if is_run or LITTER.fullmatch(fold(entry.name)):
            continue
        if os.path.isdir(entry):
            yield from _walk(folder / entry.name, above | {real}, faults)
        elif os.path.isfile(entry) or entry.is_symlink():
            yield folder / entry.name
