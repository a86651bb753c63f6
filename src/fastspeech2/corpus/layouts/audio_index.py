"""Finding the audio file that a table's row means."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from fastspeech2.corpus.layouts.folders import fold, is_kind
from fastspeech2.errors import InputError

# The best first, for a clip that is there in several formats.
AUDIO = [
    f".{suffix}"
    for suffix in "wav wave flac aiff aif aifc w64 rf64 caf au snd sph nist sf voc "
    "m4a ogg oga opus mp3 aac mp4 webm wma 3gp amr".split()
]
MOST_COPIES = 20  # of one clip

Key = tuple[str, ...]


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO


def key_of(name: str) -> Key:
    """What tells a clip from others: wavs/Anna/01.wav and anna\\01 have the same key."""
    *folders, last = re.split(r"[/\\]", fold(name))
    stem, suffix = os.path.splitext(last)
    kept = (one for one in folders if one.strip(".") and not is_kind(one))
    return (*kept, stem if suffix in AUDIO else last)


class AudioIndex:
    """The audio at any depth below a folder."""

    def __init__(self, home: Path, files: Iterable[Path]):
        self.home = home
        self._folders: set[str] = set()
        self._exactly: dict[Key, list[Path]] = defaultdict(list)
        self._deeper: dict[Key, list[Path]] = defaultdict(list)
        for path in files:
            key = key_of("/".join(path.parts[len(home.parts) :]))
            self._folders.update(key[:-1])
            self._exactly[key].append(path)
            for start in range(1, len(key)):
                self._deeper[key[start:]].append(path)

    def has(self, name: str) -> bool:
        return bool(self._candidates(name.strip().strip("\"'"), ""))

    def find(self, name: str, speaker: str = "") -> Path:
        found = self._candidates(name, speaker)
        if not found:
            raise InputError(f"the audio {name[:200]!r} is missing")
        if len(found) == 1:
            return found[0]
        if len(found) > MOST_COPIES or len({key_of(str(path)) for path in found}) > 1:
            raise InputError(f"{name!r} may be {found[0]} or {found[1]}: write its folder too")
        return min(found, key=lambda path: _unlikeness(path, name))

    def _candidates(self, name: str, speaker: str) -> list[Path]:
        found = self._alike(name, speaker)
        if os.path.isabs(name) or name.startswith(".."):
            path = Path(os.path.abspath(self.home / name))
            if is_audio(path) and os.path.isfile(path):  # perhaps one of ours, through a link
                ours = (one for one in found[:MOST_COPIES] if one.resolve() == path.resolve())
                return [next(ours, path)]
        return found

    def _alike(self, name: str, speaker: str) -> list[Path]:
        key = key_of(name)
        if len(key) == 1 and fold(speaker) in self._folders:
            key = (fold(speaker), *key)
        # The name may lack folders that the file has, or have those of another computer.
        tails = (self._exactly.get(key[start:]) for start in range(1, min(len(key), 50)))
        return self._exactly.get(key) or self._deeper.get(key) or next(filter(None, tails), [])


def _unlikeness(path: Path, name: str) -> tuple[bool | int, ...]:
    written = Path(name.replace("\\", "/"))
    return (
        fold(path.parent.name) != (fold(written.parent.name) or "wavs"),
        written.name not in (path.name, path.stem),
        AUDIO.index(path.suffix.lower()),
    )
