"""Whose each clip is, and names for speakers and clips that can serve as file names."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from os.path import commonprefix
from pathlib import Path

from fastspeech2.corpus.layouts.folders import fold, is_kind, is_share
from fastspeech2.corpus.layouts.pairing import Pair

LONGEST = 200  # bytes, which leaves a file's name room for an extension


def speakers_of(pairs: list[Pair], root: Path) -> list[str]:
    """In a folder for each speaker, the folder names them unless its table names several."""
    folders = _folder_speakers({pair.home for pair in pairs}, root)
    several = len(set(folders.values())) > 1
    given = defaultdict(set)
    for pair in pairs:
        given[folders[pair.home]].add(pair.entry.speaker)

    def speaker(pair: Pair) -> str:
        folder, name = folders[pair.home], pair.entry.speaker
        if not name or (several and len(given[folder]) == 1):
            return folder
        return f"{folder}-{name}" if several and name.isdigit() else name  # each counts from 0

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
        names[speaker] = _distinct([p.stem if uses[fold(p.stem)] == 1 else _longer(p) for p in own])
    return [next(names[speaker]) for speaker in speakers]


def _folder_speakers(homes: set[Path], root: Path) -> dict[Path, str]:
    """The first folder that tells them apart, of those whose names could be a person's."""
    trails = {
        home: [
            name for name in home.relative_to(root).parts if not (is_kind(name) or is_share(name))
        ]
        for home in homes
    }
    shared = [root.resolve().name, *commonprefix(list(trails.values()))]
    if number := next(filter(str.isdigit, shared[1:]), None):  # a LibriTTS reader's chapters
        return dict.fromkeys(homes, number)
    depth = len(shared) - 1
    return {home: next(iter(trail[depth:]), shared[-1]) for home, trail in trails.items()}


def _longer(path: Path) -> str:
    folder = next((one.name for one in path.parents if not is_kind(one.name)), "")
    return f"{folder}-{path.stem}"


def _distinct(names: list[str]) -> Iterator[str]:
    """Also on a file system that ignores case."""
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
    return name.encode()[:LONGEST].decode(errors="ignore").strip(". ") or "_"
