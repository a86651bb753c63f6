"""Finding a corpus's clips: LJSpeech's or festvox's layout, or one of those for each speaker."""

import csv
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fastspeech2.corpus.faults import Fault
from fastspeech2.errors import InputError
from fastspeech2.text import TextWord, read
from fastspeech2.text.language import ENGLISH
from fastspeech2.textfile import decode

FESTVOX = "txt.done.data"
NOT_AUDIO = (".txt", ".lab", ".textgrid", ".json", ".csv", ".npy", ".pt", ".asd", ".pkf")


@dataclass(frozen=True)
class Clip:
    name: str
    speaker: str
    audio: Path
    words: list[TextWord]

    @property
    def digest(self) -> str:
        """Names what is said, whatever the file is called and however the text is punctuated."""
        spoken = " ".join(word.spoken for word in self.words)
        return hashlib.sha256(spoken.encode()).hexdigest()[:10]


class Corpus(NamedTuple):
    clips: list[Clip]
    faults: list[Fault]


def read_corpus(folder: Path, language: str = ENGLISH) -> Corpus:
    if not folder.is_dir():
        raise InputError(f"the corpus {folder} is not a folder")
    tables = _tables(folder) or [t for one in sorted(folder.glob("*/")) for t in _tables(one)]
    if not tables:
        raise InputError(f"there is no metadata.csv in {folder} or in the folders directly in it")
    faults: list[Fault] = []
    clips = [clip for table in tables for clip in _read_speaker(table, faults)]
    if not clips:
        raise InputError(f"no row of {tables[0]} gives a clip: expected name|text, audio in wavs/")
    return Corpus(clips, faults)


def _tables(folder: Path) -> list[Path]:
    found = [path for path in folder.glob("*") if path.name.lower() == "metadata.csv"]
    return found or list(folder.glob(f"etc/{FESTVOX}"))


def _read_speaker(table: Path, faults: list[Fault]) -> list[Clip]:
    is_festvox = table.name == FESTVOX
    home, sounds = (table.parents[1], "wav") if is_festvox else (table.parent, "wavs")
    speaker = home.resolve().name
    files = sorted(p for p in home.glob("*/*") if p.parent.name.lower() == sounds and p.is_file())
    files = [path for path in files if path.suffix.lower() not in NOT_AUDIO]
    audio = {key.casefold(): path for path in files for key in (path.stem, path.name)}
    audio |= {key: path for path in files for key in (path.stem, path.name)}

    clips: dict[str, Clip] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(table.read_bytes(), table)), 1):
        if not line.strip('|,;"\t \x1a'):
            continue
        try:
            name, texts = _split_festvox(line) if is_festvox else _split(line)
            path = audio.get(name) or audio.get(name.casefold())
            if not path:
                raise InputError(f"{sounds}/ has no audio called {name!r}")
            if path.stem in clips:
                raise InputError(f"{name} is listed twice")
            clips[path.stem] = Clip(path.stem, speaker, path, _transcript(texts))
        except (InputError, csv.Error) as error:
            faults.append(Fault(f"{table} line {number}", str(error)))
    return list(clips.values())


def _split(line: str) -> tuple[str, list[str]]:
    """A row's name, and its one or two texts."""
    if separator := next((mark for mark in "|\t" if mark in line), None):
        # Here quotation marks are only text, and often unpaired.
        cells = [cell.strip().strip('"') for cell in line.split(separator)][:3]
    else:
        found = re.search("[;,]", line)
        cells = next(csv.reader([line], delimiter=found[0] if found else ","))
        if any(cell.startswith(" ") for cell in cells[2:]) or any(cells[3:]):
            raise InputError("its transcript is cut in pieces: write name|text")
    return re.split(r"[/\\]", cells[0].strip())[-1], [cell for cell in cells[1:] if cell.strip()]


def _split_festvox(line: str) -> tuple[str, list[str]]:
    if not (row := re.fullmatch(r'\(\s*([^\s"]+)\s*"(.*)"\s*\)', line.strip())):
        raise InputError('write ( name "text" )')
    return row[1], [row[2].replace('\\"', '"')]


def _transcript(texts: list[str]) -> list[TextWord]:
    """Of two texts, the second is the first with its numbers spelled out."""
    readings = [read(text) for text in dict.fromkeys(texts or [""])]
    if not readings[-1]:
        raise InputError("it has no transcript")
    first, last = ({said for word in readings[i] for said in word.spoken.split()} for i in (0, -1))
    if 3 * len(first & last) < max(len(first), len(last)):
        raise InputError("its two columns of text disagree: write name|text")
    return readings[-1]
