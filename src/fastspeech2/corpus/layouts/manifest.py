"""JSON Lines, as NeMo and Hugging Face write them."""

import json
from collections.abc import Iterator
from pathlib import Path

from fastspeech2.corpus.layouts import fields
from fastspeech2.corpus.layouts.entry import Entry, lines_of
from fastspeech2.corpus.skipped import SkippedClip
from fastspeech2.errors import InputError


def read_manifest(path: Path, encoding: str | None) -> Iterator[Entry | SkippedClip]:
    for number, line in enumerate(lines_of(path, encoding), 1):
        where = f"{path} line {number}"
        if line := line.strip().strip("[],"):  # an array may have an object on each line
            try:
                yield _entry(where, line)
            except InputError as error:
                yield SkippedClip(where, str(error))


def _entry(where: str, line: str) -> Entry:
    try:
        found = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise InputError("it is not JSON: write one whole object on each line")
    record = {fields.field(key): _plain(value) for key, value in found.items()}
    if audio := next(filter(None, map(record.get, fields.AUDIO)), None):
        return fields.entry_of(where, audio.strip(), record)
    raise InputError('it names no audio: add "audio_filepath" or "file_name"')


def _plain(value: object) -> str:
    value = value.get("path") if isinstance(value, dict) else value
    return str(value) if isinstance(value, str | int | float) else ""
