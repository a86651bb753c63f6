"""Finding a corpus's clips: the LJSpeech layout, or a folder of those with one for each speaker."""

import csv
import logging
import re
from dataclasses import dataclass
from pathlib import Path

from fastspeech2.errors import InputError
from fastspeech2.text import TextWord, read
from fastspeech2.textfile import decode

log = logging.getLogger(__name__)
NOT_AUDIO = (".txt", ".lab", ".textgrid", ".json", ".csv", ".npy", ".pt", ".asd", ".pkf")


@dataclass(frozen=True)
class Clip:
    name: str
    speaker: str
    audio: Path
    words: list[TextWord]


def read_corpus(folder: Path) -> list[Clip]:
    """Every usable clip. Each row that is left out is logged, with the reason."""
    if not folder.is_dir():
        raise InputError(f"the corpus {folder} is not a folder")
    tables = [path for path in folder.iterdir() if _is_table(path)]
    tables = tables or sorted(filter(_is_table, folder.glob("*/*")))
    if not tables:
        raise InputError(f"there is no metadata.csv in {folder} or in the folders directly in it")
    clips = [clip for table in tables for clip in _read_speaker(table)]
    if not clips:
        raise InputError(f"no row of {tables[0]} gives a clip: expected name|text, audio in wavs/")
    return clips


def _is_table(path: Path) -> bool:
    return path.name.lower() == "metadata.csv"


def _read_speaker(table: Path) -> list[Clip]:
    speaker = table.absolute().parent.resolve().name
    files = sorted(path for path in table.parent.glob("[Ww][Aa][Vv][Ss]/*") if path.is_file())
    files = [path for path in files if path.suffix.lower() not in NOT_AUDIO]
    audio = {key.casefold(): path for path in files for key in (path.stem, path.name)}
    audio |= {key: path for path in files for key in (path.stem, path.name)}

    clips: dict[str, Clip] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(table.read_bytes(), table)), 1):
        if not line.strip('|,;"\t \x1a'):
            continue
        name, *texts = _cells(line)
        name = re.split(r"[/\\]", name)[-1]
        try:
            path = audio.get(name) or audio.get(name.casefold())
            if not path:
                raise InputError(f"wavs/ has no audio called {name!r}")
            if path.stem in clips:
                raise InputError(f"{name} is listed twice")
            words = read(texts[-1] if texts else "")
            if not words:
                raise InputError(f"{name} has no transcript")
            clips[path.stem] = Clip(path.stem, speaker, path, words)
        except InputError as error:
            log.warning("left out %s line %d: %s", table, number, error)
    return list(clips.values())


def _cells(line: str) -> list[str]:
    """A row's filled cells. With bars, quotation marks are only text, and often unpaired."""
    if "|" in line:
        cells = [cell.strip().strip('"') for cell in line.split("|")]
    else:
        found = re.search(r"[\t;,]", line)
        separator = found[0] if found else "\t"
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if separator != "\t" and f"{separator} " in line and '"' not in line:
            cells = re.split(rf"{separator}(?! )", line)  # before a space it is punctuation
    return [cell.strip() for cell in cells if cell.strip()] or [""]
