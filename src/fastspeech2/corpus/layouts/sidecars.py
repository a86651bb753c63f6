"""A text file for each clip: beside it, or in a tree of their own, as VCTK's txt/."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from fastspeech2.corpus.layouts.audio_index import Key, key_of
from fastspeech2.corpus.layouts.entry import text_of
from fastspeech2.corpus.layouts.folders import fold

LARGEST = 1_000_000  # bytes
ENDINGS = [".normalized.txt", ".txt", ".lab", ".original.txt"]  # the best first
ENDING = re.compile(r"(?:\.normalized|\.original)?\.txt$|\.lab$")
# Festival and HTK keep the times of phones in .lab files.
TIMES = re.compile(r"(?m)^[ \t]*+[\d.]++[ \t]++[\d.]++[ \t]++\S++[ \t\r]*+$")


class Sidecars:
    def __init__(self, files: Iterable[Path]):
        named = [(path, ENDING.search(fold(str(path)))) for path in files]
        texts = [(path, ending) for path, ending in named if ending]
        self.groups: dict[Key, list[Path]] = defaultdict(list)  # each clip's, the best first
        for path, ending in sorted(texts, key=lambda text: ENDINGS.index(text[1][0])):
            self.groups[key_of(ending.string[: ending.start()])].append(path)

    def of(self, audio: Path) -> list[Path]:
        found = self.groups.get(key_of(str(audio))) or self.groups.get(take_of(audio), [])
        return [path for path in found if path.parent == audio.parent] or found


def take_of(audio: Path) -> Key:
    """The same for copies of a clip, and for VCTK's two microphones."""
    *folders, stem = key_of(str(audio))
    return (*folders, re.sub(r"(?<=_\d{3})_mic[12]$", "", stem))


def read_sidecar(path: Path, encoding: str | None) -> str | None:
    """None if it holds times, and no transcript."""
    text = text_of(path, LARGEST, encoding)
    return None if len(TIMES.findall(text)) > 1 else text
