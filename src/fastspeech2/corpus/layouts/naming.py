"""Each clip's speaker, and names for speakers and clips that can serve as file names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from os.path import commonprefix
from pathlib import Path

from fastspeech2.corpus.layouts.folders import (
    CUT_SUFFIX,
    fold,
    is_file_type_folder,
    is_subset_folder,
)
from fastspeech2.corpus.layouts.pairing import Pair

MAX_NAME_BYTES = 200  # leaves a file's name room for an extension


def speakers_of(pairs: list[Pair], root: Path) -> list[str]:
    """Each pair's speaker. A speaker's folder gives the name, unless its table names several."""
    folders = _folder_speakers({pair.folder for pair in pairs}, root)
    several = len(set(folders.values())) > 1
    given = defaultdict(set)
    for pair in pairs:
        given[folders[pair.folder]].add(pair.entry.speaker)

    def speaker(pair: Pair) -> str:
        folder, name = folders[pair.folder], pair.entry.speaker
        if not name or (several and len(given[folder]) == 1):
            return folder
        # Each folder's table numbers its speakers from 0.
        return f"{folder}-{name}" if several and name.isdigit() else name

    names = [speaker(pair) for pair in pairs]
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(fold(name), name)
    safe = dict(zip(spellings, _distinct([*spellings.values()]), strict=True))
    return [safe[fold(name)] for name in names]


def names_of(paths: list[Path], speakers: list[str]) -> list[str]:
    """Each file's own name, after its folder's where a speaker has that name twice."""
    groups = defaultdict(list)
    for path, speaker in zip(paths, speakers, strict=True):
        groups[speaker].append(path)
    names = {}
    for speaker, own in groups.items():
        uses = Counter(fold(path.stem) for path in own)
        stems = [p.stem if uses[fold(p.stem)] == 1 else _with_folder(p) for p in own]
        names[speaker] = _distinct(stems)
    return [next(names[speaker]) for speaker in speakers]


def _folder_speakers(folders: set[Path], root: Path) -> dict[Path, str]:
    """Names each folder's speaker after the first part of its path that sets it apart."""
    parts = {f: [*filter(_may_be_speaker, f.relative_to(root).parts)] for f in folders}
    shared = [root.resolve().name, *commonprefix(list(parts.values()))]
    if number := next(filter(str.isdigit, shared[1:]), None):  # a LibriTTS reader's chapters
        return dict.fromkeys(folders, number)
    depth = len(shared) - 1
    names = {folder: next(iter(own[depth:]), shared[-1]) for folder, own in parts.items()}
    return {folder: name.removesuffix(CUT_SUFFIX) for folder, name in names.items()}


def _may_be_speaker(folder: str) -> bool:
    return not (is_file_type_folder(folder) or is_subset_folder(folder))


def _with_folder(path: Path) -> str:
    folder = next((one.name for one in path.parents if not is_file_type_folder(one.name)), "")
    return f"{folder}-{path.stem}"


def _distinct(names: list[str]) -> Iterator[str]:
    """Numbers the names that would collide, even on a file system that ignores case."""
    taken: set[str] = set()
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for name in map(_safe, names):
        chosen = name
        while fold(chosen) in taken:
            chosen = f"{name}-{next(numbers[fold(name)])}"
        taken.add(fold(chosen))
        yield chosen


def _safe(name: str) -> str:
    name = re.sub(r'[\\/:*?"<>|\x00-\x1f\ud800-\udfff]', "_", unicodedata.normalize("NFC", name))
    return name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip(". ") or "_"
