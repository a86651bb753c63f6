"""Dividing a text into lines or chapters, to speak each to a file of its own."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from fastspeech2.books import fences
from fastspeech2.errors import InputError
from fastspeech2.text.front_end import FrontEnd, Keywords
from fastspeech2.text.markup.formats import DOCUMENTS, SSML, format_of, tidy
from fastspeech2.text.options import InputFormat

UNITS = ("line", "chapter")


class Span(NamedTuple):
    start: int
    end: int
    input_format: InputFormat  # in which to read it alone


def split(
    text: str, unit: str, language: FrontEnd, input_format: InputFormat = "auto"
) -> list[Span]:
    """The span of each line or chapter of a text. `unit` is one of UNITS."""
    if unit == "line":
        return _lines(text, input_format)
    return _chapters(text, language.keywords, input_format)


def _lines(text: str, input_format: InputFormat) -> list[Span]:
    """The span of each line that is not blank. Each may be a whole document of SSML."""
    format, text = format_of(text, input_format), tidy(text)
    is_one_ssml = (
        format == "ssml" and SSML.match(text) and not re.match(r"(?i)\s*+.*</speak>", text)
    )
    if is_one_ssml or format == "subtitles":
        raise InputError("SSML and subtitles cannot be split into lines")
    line, spans, position = re.compile(r"(?m)^.*\S.*"), list[Span](), 0

    def add(start: int, end: int, read_as: InputFormat) -> None:
        spans.extend(Span(*match.span(), read_as) for match in line.finditer(text, start, end))

    for block in fences.blocks(text, input_format):
        add(position, block.start(), input_format)
        is_markup = fences.is_label_markup(block, input_format)
        add(block.start("code") if is_markup else block.start(), block.end("code"), "text")
        position = block.end()
    add(position, len(text), input_format)
    return spans


def _chapters(text: str, keywords: Keywords, input_format: InputFormat) -> list[Span]:
    """Split at lines such as "Chapter 3", or else at the highest heading level that repeats."""
    if format_of(text, input_format) in DOCUMENTS:
        raise InputError("SSML and subtitles have no chapters")
    text = _without_code(tidy(text), input_format)
    starts = _named_chapters(text, keywords)
    headings = {} if input_format == "text" else _markdown_headings(text)
    levels = [headings[start] for start in starts if start in headings]
    if levels or (headings and len(starts) < 2):
        counts = Counter(headings.values())
        level = max(levels or [min(counts, key=lambda level: (counts[level] < 2, level))])
        starts = sorted(start for start in headings if headings[start] <= level)
    if not starts:
        examples = " or ".join(f'"{one}"' for one in (keywords.chapter_example, "# A") if one)
        raise InputError(f"found no chapters: begin each with a heading, such as {examples}")
    ends = pairwise([0, *starts, len(text)])
    return [Span(a, b, input_format) for a, b in ends if text[a:b].strip()]


def _without_code(text: str, input_format: InputFormat) -> str:
    """Fill each block of code with a character that makes no heading. No offset moves."""
    pieces, position = [], 0
    for block in fences.blocks(text, input_format):
        pieces += [text[position : block.start()], "\ufffc" * (len(block[0]) - 1) + "\n"]
        position = block.end()
    return "".join(pieces) + text[position:]


def _markdown_headings(text: str) -> dict[int, int]:
    """The level of each heading, by the offset at which it starts."""
    marked = {m.start(): len(m[1]) for m in re.finditer(r"(?m)^ {0,3}(#{1,6})[ \t]", text)}
    underlined = re.finditer(r"(?m)^ *+\S.*+\n(?:(=)={2,}+|-{3,}+) *$", text)
    return marked | {match.start(): 1 if match[1] else 2 for match in underlined}


def _named_chapters(text: str, keywords: Keywords) -> list[int]:
    """The offsets of headings such as "Chapter 3".

    A heading with no text under it belongs to a table of contents, or is the title of a part.
    A part's title is kept with the chapter after it.
    """
    found = [*re.finditer(rf"(?m)^[ \t#*_]*+(?:{keywords.chapter_heading})$", text)]
    starts: list[int] = []
    title = None
    for line, end in zip(found, [*(line.start() for line in found[1:]), len(text)], strict=False):
        is_bare = not text[line.end() : end].strip()
        if not is_bare:
            starts.append((title or line).start())
        is_part = re.match(rf"\W*(?:{keywords.part_heading})", line[0])
        title = line if is_bare and is_part else None
    return starts
