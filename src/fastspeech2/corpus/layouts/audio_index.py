"""Finding the audio file that a table's row means."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from fastspeech2.corpus.layouts.folders import fold, is_file_type_folder
from fastspeech2.errors import InputError

# In order of preference, for a clip that exists in several formats.
AUDIO_SUFFIXES = [
    f".{suffix}"
    for suffix in "wav wave flac aiff aif aifc w64 rf64 caf au snd sph nist sf voc "
    "m4a ogg oga opus mp3 aac mp4 webm wma 3gp amr".split()
]
MAX_COPIES = 20  # of one clip

ClipKey = tuple[str, ...]


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES


def clip_key(name: str) -> ClipKey:
    """Identifies a clip: wavs/Anna/01.wav and anna\\01 have the same key."""
    *folders, last = re.split(r"[/\\]", fold(name))
    stem, suffix = os.path.splitext(last)
    kept = (one for one in folders if one.strip(".") and not is_file_type_folder(one))
    return (*kept, stem if suffix in AUDIO_SUFFIXES else last)


class AudioIndex:
    """The audio files at any depth below a folder, by their keys."""

    def __init__(self, folder: Path, files: Iterable[Path]):
        self.folder = folder
        self._folders: set[str] = set()
        self._by_key: dict[ClipKey, list[Path]] = defaultdict(list)
        self._by_ending: dict[ClipKey, list[Path]] = defaultdict(list)
        for path in files:
            key = clip_key("/".join(path.parts[len(folder.parts) :]))
            self._folders.update(key[:-1])
            self._by_key[key].append(path)
            for start in range(1, len(key)):
                self._by_ending[key[start:]].append(path)

    def has(self, name: str) -> bool:
        return bool(self._candidates(name.strip().strip("\"'"), ""))

    def find(self, name: str, speaker: str = "") -> Path:
        found = self._candidates(name, speaker)
        if not found:
            raise InputError(f"the audio {name[:200]!r} is missing")
        if len(found) == 1:
            return found[0]
        if len(found) > MAX_COPIES or len({clip_key(str(path)) for path in found}) > 1:
            raise InputError(f"{name!r} may be {found[0]} or {found[1]}: write its folder too")
        return min(found, key=lambda path: _preference(path, name))

    def _candidates(self, name: str, speaker: str) -> list[Path]:
        found = self._matches(name, speaker)
        if os.path.isabs(name) or name.startswith(".."):
            path = Path(os.path.abspath(self.folder / name))
            if is_audio(path) and os.path.isfile(path):  # it may be a link to an indexed file
                indexed = (one for one in found[:MAX_COPIES] if one.resolve() == path.resolve())
                return [next(indexed, path)]
        return found

    def _matches(self, name: str, speaker: str) -> list[Path]:
        key = clip_key(name)
        if len(key) == 1 and fold(speaker) in self._folders:
            key = (fold(speaker), *key)
        # The name may lack folders that the file has, or have those of another computer.
        tails = (self._by_key.get(key[start:]) for start in range(1, min(len(key), 50)))
        return self._by_key.get(key) or self._by_ending.get(key) or next(filter(None, tails), [])


def _preference(path: Path, name: str) -> tuple[bool | int, ...]:
    """Sorts the copies of a clip, with the closest match to the written name first."""
    written = Path(name.replace("\\", "/"))
    return (
        fold(path.parent.name) != (fold(written.parent.name) or "wavs"),
        written.name not in (path.name, path.stem),
        AUDIO_SUFFIXES.index(path.suffix.lower()),
    )
