"""Dividing a text into lines, to speak each to a file of its own."""

import re
from typing import NamedTuple

from fastspeech2.books import fences
from fastspeech2.errors import InputError
from fastspeech2.text.markup.formats import SSML, format_of, tidy
from fastspeech2.text.options import InputFormat


class Line(NamedTuple):
    start: int
    end: int
    input_format: InputFormat  # in which to read it alone


def lines(text: str, input_format: InputFormat) -> list[Line]:
    """Each line that is not blank. Each may be a whole document of SSML."""
    format, text = format_of(text, input_format), tidy(text)
    is_one_ssml = (
        format == "ssml" and SSML.match(text) and not re.match(r"(?i)\s*+.*</speak>", text)
    )
    if is_one_ssml or format == "subtitles":
        raise InputError("SSML and subtitles cannot be split into lines")
    line, spans, position = re.compile(r"(?m)^.*\S.*"), list[Line](), 0

    def add(start: int, end: int, read_as: InputFormat) -> None:
        spans.extend(Line(*match.span(), read_as) for match in line.finditer(text, start, end))

    for block in fences.blocks(text, input_format):
        add(position, block.start(), input_format)
        is_markup = fences.is_label_markup(block, input_format)
        add(block.start("code") if is_markup else block.start(), block.end("code"), "text")
        position = block.end()
    add(position, len(text), input_format)
    return spans
