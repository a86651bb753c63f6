"""A stage for Ray Data, from a table of texts to audio and word times."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from logging.handlers import BufferingHandler
from typing import Any, Unpack, get_type_hints

import numpy as np
import pyarrow as pa
import ray
from pydantic import TypeAdapter, ValidationError

from fastspeech2.errors import InputError, input_log
from fastspeech2.speech import timestamps
from fastspeech2.speech.options import File, Keywords, Options
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import Session
from fastspeech2.speech.voice import Voice
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

__all__ = ["speak"]

log = logging.getLogger(__name__)

MAX_ROW_SECONDS = 3600  # a row that exhausted a worker's memory would be tried again for ever
# A table may not name files.
ROW_OPTIONS = {k: v for k, v in get_type_hints(Keywords).items() if k not in ("like", "lexicon")}

_TIMES = [("start", pa.float64()), ("end", pa.float64())]
_WORD = [
    ("text", pa.string()),
    ("span", pa.list_(pa.int64())),
    ("spoken", pa.string()),
    *_TIMES,
    ("phonemes", pa.list_(pa.struct([("symbol", pa.string()), *_TIMES]))),
]
# The types are fixed, so that a block in which every row failed has those of the others.
ADDED_COLUMNS = {
    "audio": pa.large_binary(),
    "sample_rate": pa.int32(),
    "audio_seconds": pa.float64(),
    "words": pa.list_(pa.struct(_WORD)),
    "warnings": pa.list_(pa.string()),
    "error": pa.string(),
}


def speak(
    dataset: "ray.data.Dataset",
    *,
    voice: File | None = None,
    text_column: str = "text",
    option_columns: Sequence[str] = (),
    format: str = "flac",
    sample_rate: int | None = None,
    rows_per_task: int = 200,
    **options: Unpack[Keywords],
) -> "ray.data.Dataset":
    """Add audio and word times to each row, or else an `error`. docs/clusters.md has the columns.

    option_columns: columns that are named after options, such as `speaker`, and set them by row.
    """
    file, asked = VoiceFile.load(DEFAULT if voice is None else voice), Options(**options)
    # What is wrong for every row fails here, and not on the cluster.
    session = Session(Voice(file).models, asked, sample_rate)
    Speech(np.zeros(1, np.float32), [], sample_rate=session.renderer.rate).encode(format)
    _check_columns(dataset.columns(), text_column, option_columns)
    asked = replace(asked, lexicon=session.text_options.lexicon)

    stage = Stage(ray.put((file, asked)), text_column, option_columns, format, sample_rate)
    # Texts are so small that Ray would give a whole file of them to one task.
    blocks = dataset.repartition(target_num_rows_per_block=rows_per_task)
    return blocks.map_batches(stage.speak, batch_size=None, batch_format="pyarrow")


@dataclass(frozen=True)
class Stage:
    """It keeps nothing between rows, so Ray may run a lost task again anywhere."""

    shared: Any  # a reference to the voice file and the options, in Ray's object store
    text_column: str
    option_columns: Sequence[str]
    format: str
    sample_rate: int | None

    def speak(self, table: pa.Table) -> pa.Table:
        voice, options = _load(self.shared)
        rows = table.select([self.text_column, *self.option_columns]).to_pylist()
        results = [self._result(voice, options, row) for row in rows]
        if failed := sum("error" in result for result in results):
            log.warning("%d of %d rows were not spoken: their `error` says why", failed, len(rows))
        for name, kind in ADDED_COLUMNS.items():
            table = table.append_column(name, pa.array([one.get(name) for one in results], kind))
        return table

    def _result(self, voice: Voice, options: Options, row: dict[str, Any]) -> dict[str, object]:
        try:
            text = _text(row.pop(self.text_column))
            with _collecting_warnings() as records:
                session = Session(voice.models, _with_cells(options, row), self.sample_rate)
                speech = Speech.join(_within_limit(session.speak(text)))
            return {
                "audio": speech.encode(self.format),
                "sample_rate": speech.sample_rate,
                "audio_seconds": speech.duration,
                "words": [*map(timestamps.entry, speech.words)],
                "warnings": [record.getMessage() for record in records],
            }
        except Exception as error:  # even a fault of ours must not end a job of millions of rows
            return {"error": str(error) if isinstance(error, InputError) else repr(error)}


@lru_cache(maxsize=1)
def _load(shared: Any) -> tuple[Voice, Options]:
    file, options = ray.get(shared)
    return Voice(file), options


def _check_columns(columns: list[str] | None, text: str, options: Sequence[str]) -> None:
    if isinstance(options, str):
        raise TypeError("option_columns takes a list of names")
    for name in options:
        if name not in ROW_OPTIONS:
            raise InputError(f"a column can set {', '.join(ROW_OPTIONS)}, but not {name!r}")
    for name in (text, *options):
        if columns and name not in columns:
            raise InputError(f"there is no column {name!r}: the table has {', '.join(columns)}")
    for name in columns or ():
        if name in ADDED_COLUMNS:
            raise InputError(f"the column {name!r} would be overwritten: drop it or rename it")


def _text(cell: object) -> str:
    if cell is None:
        raise InputError("there is nothing to say: the row has no text")
    if not isinstance(cell, str):  # a table's reader has lost how it was written, as with 007
        raise InputError(f"the text has the type {type(cell).__name__}: read its column as strings")
    return cell


def _with_cells(options: Options, cells: Mapping[str, object]) -> Options:
    """An empty cell changes nothing. Numbers may be strings: one bad cell makes a column so."""
    given = {}
    for name, cell in cells.items():
        cell = cell.strip() if isinstance(cell, str) else cell
        try:
            if cell not in (None, ""):
                given[name] = _adapter(name).validate_python(cell)
        except ValidationError as error:
            raise InputError(f"{name} cannot be {cell!r}: {error.errors()[0]['msg']}") from error
    return replace(options, **given)


@cache
def _adapter(option: str) -> TypeAdapter[Any]:
    return TypeAdapter(ROW_OPTIONS[option])


def _within_limit(chunks: Iterator[Speech]) -> Iterator[Speech]:
    seconds = 0.0
    for chunk in chunks:
        if (seconds := seconds + chunk.duration) > MAX_ROW_SECONDS:
            raise InputError(f"this would last more than {MAX_ROW_SECONDS:,} seconds: divide it")
        yield chunk


@contextmanager
def _collecting_warnings() -> Iterator[list[logging.LogRecord]]:
    input_log.addHandler(handler := BufferingHandler(sys.maxsize))
    try:
        yield handler.buffer
    finally:
        input_log.removeHandler(handler)
