"""A text file for each clip: beside it, or in a tree of their own, as VCTK's txt/."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from fastspeech2.corpus.layouts.audio_index import ClipKey, clip_key
from fastspeech2.corpus.layouts.entry import text_of
from fastspeech2.corpus.layouts.folders import fold

MAX_SIDECAR_BYTES = 1_000_000
ENDINGS = [".normalized.txt", ".txt", ".lab", ".original.txt"]  # the best first
ENDING = re.compile(r"(?:\.normalized|\.original)?\.txt$|\.lab$")
# Festival and HTK keep the times of phones in .lab files.
PHONE_TIMES = re.compile(r"(?m)^[ \t]*+[\d.]++[ \t]++[\d.]++[ \t]++\S++[ \t\r]*+$")


class Sidecars:
    def __init__(self, files: Iterable[Path]):
        named = [(path, ENDING.search(fold(str(path)))) for path in files]
        texts = [(path, ending) for path, ending in named if ending]
        self.groups: dict[ClipKey, list[Path]] = defaultdict(list)  # each clip's, the best first
        for path, ending in sorted(texts, key=lambda text: ENDINGS.index(text[1][0])):
            self.groups[clip_key(ending.string[: ending.start()])].append(path)

    def of(self, audio: Path) -> list[Path]:
        found = self.groups.get(clip_key(str(audio))) or self.groups.get(recording_key(audio), [])
        return [path for path in found if path.parent == audio.parent] or found


def recording_key(audio: Path) -> ClipKey:
    """The same for copies of a clip, and for VCTK's two microphones."""
    *folders, stem = clip_key(str(audio))
    return (*folders, re.sub(r"(?<=_\d{3})_mic[12]$", "", stem))


def read_sidecar(path: Path, encoding: str | None) -> str | None:
    """None if the file holds phone times instead of a transcript."""
    text = text_of(path, MAX_SIDECAR_BYTES, encoding)
    return None if len(PHONE_TIMES.findall(text)) > 1 else text
