"""Festvox's txt.done.data, as in CMU ARCTIC."""

import re
from collections.abc import Iterator
from pathlib import Path

from fastspeech2.corpus.layouts.entry import Entry, lines_of
from fastspeech2.corpus.skipped import SkippedClip

ROW = re.compile(r'\(\s*+([^\s"]++)\s*+"(.*)"\s*+\)')


def read_festvox(path: Path, encoding: str | None) -> Iterator[Entry | SkippedClip]:
    for number, line in enumerate(map(str.strip, lines_of(path, encoding)), 1):
        where = f"{path} line {number}"
        if row := ROW.fullmatch(line):
            yield Entry(where, row[1], (row[2].replace('\\"', '"'),))
        elif line and not line.startswith(";"):
            yield SkippedClip(where, 'write ( name "text" )')
