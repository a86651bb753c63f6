"""Piper's input: a text, or an object of JSON, on each line."""

import io
import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import NamedTuple, cast

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import decode_blocks
from fastspeech2.text.tokens import check_length


class Line(NamedTuple):
    number: int
    text: str
    speaker: int | str | None = None
    output_file: str | None = None


def texts(names: list[str] | None, encoding: str | None) -> Iterator[Iterator[str]]:
    """The fragments of each file, or else of standard input, as they arrive."""
    for name in names or ["-"]:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as file:
            blocks = iter(cast(io.BufferedIOBase, file).read1, b"")
            yield decode_blocks(blocks, "standard input" if name == "-" else name, encoding)


def parse(texts: Iterable[Iterable[str]], is_json: bool) -> Iterator[Line]:
    """Yield each line that is not blank, as soon as it is complete."""
    for fragments in texts:
        for number, line in enumerate(map(str.strip, _split(fragments)), 1):
            if line:
                yield _from_json(number, line) if is_json else Line(number, line)


def _split(fragments: Iterable[str]) -> Iterator[str]:
    pending, last = "", ""
    for fragment in filter(None, fragments):
        rest = fragment.removeprefix("\n") if last == "\r" else fragment  # of a CRLF cut in two
        first, *later = re.split(r"\r\n?|\n", rest)
        *lines, pending = pending + first, *later
        yield from lines
        check_length(len(pending))
        last = fragment[-1]
    yield pending


def _from_json(number: int, line: str) -> Line:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f'line {number} is not JSON, such as {{"text": "Hello."}}') from error
    if not isinstance(fields, dict) or not isinstance(fields.get("text"), str):
        raise InputError(f'line {number} needs a string under "text"')
    speaker, path = fields.get("speaker_id", fields.get("speaker")), fields.get("output_file")
    if isinstance(speaker, float) and speaker.is_integer():  # as a table with gaps exports it
        speaker = int(speaker)
    if not isinstance(speaker, int | str | None):
        raise InputError(f"line {number}: its speaker must be a whole number or a name")
    if not isinstance(path, str | None) or re.search("[\0\n\ud800-\udfff]", path or ""):
        raise InputError(f"line {number}: its output_file must be a file's name")
    return Line(number, fields["text"], speaker, path)
