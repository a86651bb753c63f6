"""Tables: CSV and TSV with a header, and LJSpeech's and Piper's without one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import median_high

from fastspeech2.corpus.layouts import fields
from fastspeech2.corpus.layouts.audio_index import AudioIndex
from fastspeech2.corpus.layouts.entry import Entry, lines_of
from fastspeech2.corpus.skipped import SkippedClip
from fastspeech2.corpus.transcript import agree
from fastspeech2.errors import InputError
from fastspeech2.fileio import tables
from fastspeech2.fileio.tables import PROSE_SEPARATORS, SAMPLE_ROWS, Row

MAX_TITLE_ROWS = 20  # above the header
SPEAKER_NAME = re.compile(r"(?!\d+\.\d+$)\S++(\s++\S++){0,3}")  # a few words, and no measurement
UNFINISHED_SENTENCE = re.compile(r"""[^\s\d.?!…"'”’)\]।。]\s*$""")
PIECES_REASON = "its transcript is cut in pieces: write name|text, or put it in quotation marks"

RowReader = Callable[[str, list[str]], Entry]


def read_table(
    path: Path, index: AudioIndex, language: str, encoding: str | None
) -> Iterator[Entry | SkippedClip]:
    lines = lines_of(path, encoding)
    separator = tables.choose_separator(lines, index.has)
    rows = list(tables.split_rows(lines, separator, index.has))
    above = list(takewhile(lambda row: not any(map(index.has, row.cells)), rows[:MAX_TITLE_ROWS]))
    if header := _header(above, rows[len(above) :], index):
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
        reader = _read_by_name([*map(fields.field, header.cells)], rows, separator, index)
    else:
        titles = sum(1 for _ in takewhile(_is_title, above)) if len(above) < len(rows) else 0
        rows = rows[titles:]
        if separator in PROSE_SEPARATORS:
            rows = [row._replace(cells=_rejoin_prose(row.cells, separator)) for row in rows]
        reader = _read_by_position(rows, separator, index, language)
    strays = {line for line, cells in rows if len(cells) < 2 and not index.has(cells[0])}
    wrapped = {line - 1 for line, cells in rows if line in strays and re.search(r"\w", cells[0])}
    for line, cells in rows:
        where = f"{path} line {line}"
        try:
            if line in strays:
                raise InputError("it is not a row: write name|text, separated as the others are")
            if line in wrapped and UNFINISHED_SENTENCE.search(cells[-1]):
                raise InputError("its transcript seems to go on in the next line: join the two")
            yield reader(where, cells)
        except InputError as error:
            yield SkippedClip(where, str(error))


def _header(above: list[Row], below: list[Row], index: AudioIndex) -> Row | None:
    """Among the rows above the first clip, the row with the most known column names."""
    first = below[0].cells if below else []

    def known(row: Row) -> int:
        names = [*map(fields.field, row.cells)]
        texts = [i for i, name in enumerate(names) if name in fields.TEXT]
        count = len(fields.KNOWN.intersection(names))
        if count == 1:  # "Datei,Text" is a header, and "Transcript, March" a title
            return int(len(names) > 1 and any(not index.has(_cell(first, i)) for i in texts))
        return count if texts or count == len(names) else 0

    return max(filter(known, above), key=known, default=None)


def _is_title(row: Row) -> bool:
    return not "".join(row.cells[1:]).strip()


def _read_by_name(
    names: list[str], rows: list[Row], separator: str, index: AudioIndex
) -> RowReader:
    if not {*names} & {*fields.TEXT}:
        raise InputError('its header has no column called "text"')
    named = [names.index(name) for name in fields.AUDIO if name in names]
    others = [i for i, name in enumerate(names) if name not in fields.KNOWN]
    audio = _audio_column([*named, *others] or [0], rows, index)
    text = max(i for i, name in enumerate(names) if name in fields.TEXT)

    def read(where: str, cells: list[str]) -> Entry:
        if "".join(cells[len(names) :]).strip():  # a comma in a transcript that is not quoted
            end = text + 1 + len(cells) - len(names)
            pieces = cells[text:end]
            if separator not in PROSE_SEPARATORS or any(one[:1].isalpha() for one in pieces[1:]):
                raise InputError(PIECES_REASON)
            cells = [*cells[:text], separator.join(pieces), *cells[end:]]
        record = dict(zip(names, cells, strict=False))
        return fields.entry_of(where, _cell(cells, audio), record)

    return read


def _read_by_position(
    rows: list[Row], separator: str, index: AudioIndex, language: str
) -> RowReader:
    audio = _audio_column([0, 1, 2], rows, index)
    a, b, c = (i for i in range(4) if i != audio)
    pairs = [(_cell(row.cells, a), _cell(row.cells, b)) for row in _sample(rows)]
    is_prose = separator in PROSE_SEPARATORS
    if _are_speakers(pairs, is_prose, language):  # "Well, yes" must not have the speaker Well
        speaker, texts = a, [b, c]
    elif _are_speakers([pair[::-1] for pair in pairs], True, language):
        speaker, texts = b, [a]
    else:
        speaker, texts = None, [a, b]

    width = 3 if is_prose else median_high([3, *(len(row.cells) for row in rows)])

    def read(where: str, cells: list[str]) -> Entry:
        if "".join(cells[max(width, 3) :]).strip():
            raise InputError(PIECES_REASON)
        cell = partial(_cell, cells)
        name = "" if speaker is None else cell(speaker)
        return Entry(where, cell(audio), tuple(filter(None, map(cell, texts))), name)

    return read


def _are_speakers(pairs: list[tuple[str, str]], repeated: bool, language: str) -> bool:
    """Whether most pairs are a speaker and a text, and not two spellings of one text.

    repeated: whether names must recur to count as speakers.
    """
    uses = Counter(name for name, text in set(pairs) if text)
    names = [
        name
        for name, text in pairs
        if text
        and SPEAKER_NAME.fullmatch(name)
        and (uses[name] > 1 or not agree(name, text, language))
    ]
    texts, distinct = {text for _, text in pairs}, len(set(names))
    if distinct > len(texts) and not any(" " in text for text in texts):
        return False  # the second column is the one that looks like names
    if repeated and 3 * distinct > 2 * len(names):
        return False
    return 2 * len(names) > len(pairs)


def _rejoin_prose(cells: list[str], separator: str) -> list[str]:
    """Rejoins cells that were split at a comma and a space, if the first comma has no space."""
    if len(cells) < 3 or cells[1].startswith(" "):
        return cells
    pieces = [[cells[0]]]
    for cell in cells[1:]:
        if cell.startswith(" "):
            pieces[-1].append(cell)
        else:
            pieces.append([cell])
    return [separator.join(one) for one in pieces]


def _audio_column(columns: list[int], rows: list[Row], index: AudioIndex) -> int:
    sample = _sample(rows)
    return max(
        columns, key=lambda i: len({*filter(index.has, (_cell(r.cells, i) for r in sample))})
    )


def _sample(rows: list[Row]) -> list[Row]:
    return rows[:: len(rows) // SAMPLE_ROWS + 1]


def _cell(cells: list[str], column: int) -> str:
    return tables.trim(cells[column]) if column < len(cells) else ""
