"""Dividing a text into lines or chapters, to speak each to a file of its own."""

import re
from collections import Counter
from itertools import pairwise

from fastspeech2.errors import InputError
from fastspeech2.text.choices import InputFormat
from fastspeech2.text.english import numbers
from fastspeech2.text.markup.formats import DOCUMENTS, SSML, format_of, tidy

NUMBER = rf"\d+|[ivxlc]+|the \w+|(?:{'|'.join([*numbers.ONES, *numbers.TENS])})(?:[ -]\w+)?"
# After its number, a chapter's line ends or has a title. Prose about "chapter two" has neither.
CHAPTER = (
    rf"(?m)^[ \t#*_]*+(?=[A-Z])(?i:(?:chapter|part|book) (?:{NUMBER})|prologue|epilogue)\b"
    r"(?:[*_. ]*|[.:]? ?[-–—]? ?[A-Z“\"'‘].{0,100})$"
)


def lines(text: str, input_format: InputFormat = "auto") -> list[tuple[int, int]]:
    """The span of each line that is not blank. Each may be a whole document of SSML."""
    format, text = format_of(text, input_format), tidy(text)
    is_one_ssml = (
        format == "ssml" and SSML.match(text) and not re.match(r"(?i)\s*+.*</speak>", text)
    )
    if is_one_ssml or format == "subtitles":
        raise InputError("SSML and subtitles cannot be split into lines")
    return [line.span() for line in re.finditer(r".+", text) if line[0].strip()]


def chapters(text: str, input_format: InputFormat = "auto") -> list[tuple[int, int]]:
    """By lines such as "Chapter 3", or else by the highest level of heading that is repeated."""
    if format_of(text, input_format) in DOCUMENTS:
        raise InputError("SSML and subtitles have no chapters")
    text = tidy(text)
    starts = _named(text)
    headings = {} if input_format == "text" else _headings(text)
    levels = [headings[start] for start in starts if start in headings]
    if levels or (headings and len(starts) < 2):
        counts = Counter(headings.values())
        level = max(levels or [min(counts, key=lambda level: (counts[level] < 2, level))])
        starts = sorted(start for start in headings if headings[start] <= level)
    if not starts:
        raise InputError(
            'found no chapters: begin each with a heading, such as "Chapter 1" or "# A"'
        )
    return [(a, b) for a, b in pairwise([0, *starts, len(text)]) if text[a:b].strip()]


def _headings(text: str) -> dict[int, int]:
    """Markdown's: the level of each, by where it starts."""
    marked = {m.start(): len(m[1]) for m in re.finditer(r"(?m)^ {0,3}(#{1,6})[ \t]", text)}
    underlined = re.finditer(r"(?m)^ *+\S.*+\n(?:(=)={2,}+|-{3,}+) *$", text)
    return marked | {match.start(): 1 if match[1] else 2 for match in underlined}


def _named(text: str) -> list[int]:
    """Lines with nothing under them are a table of contents, or a part's title over a chapter's."""
    found = [*re.finditer(CHAPTER, text)]
    starts: list[int] = []
    title = None
    for line, end in zip(found, [*(line.start() for line in found[1:]), len(text)], strict=False):
        is_bare = not text[line.end() : end].strip()
        if not is_bare:
            starts.append((title or line).start())
        title = line if is_bare and re.match(r"(?i)\W*(?:part|book)", line[0]) else None
    return starts
