"""Finding the chapters that a text marks by Markdown's headings, or by lines like "Chapter 3"."""

import re
from collections import Counter
from collections.abc import Iterable

from fastspeech2.text.front_end import Keywords
from fastspeech2.text.options import InputFormat


def starts(text: str, keywords: Keywords, input_format: InputFormat) -> list[int]:
    """At lines such as "Chapter 3", or else at the highest heading level that repeats."""
    named = _named_chapters(text, keywords)
    headings = {} if input_format == "text" else markdown_headings(text)
    levels = [headings[start] for start in named if start in headings]
    if levels or (headings and len(named) < 2):
        level = max(levels or [top_level(headings.values())])
        return sorted(start for start in headings if headings[start] <= level)
    return named


def top_level(levels: Iterable[int]) -> int:
    """The highest level of heading that occurs more than once, or else the highest."""
    counts = Counter(levels)
    return min(counts, key=lambda level: (counts[level] < 2, level))


def markdown_headings(text: str) -> dict[int, int]:
    """The level of each heading, by the offset at which it starts."""
    marked = {m.start(): len(m[1]) for m in re.finditer(r"(?m)^ {0,3}(#{1,6})[ \t]", text)}
    underlined = re.finditer(r"(?m)^ *+\S.*+\n(?:(=)={2,}+|-{3,}+) *$", text)
    return marked | {match.start(): 1 if match[1] else 2 for match in underlined}


def _named_chapters(text: str, keywords: Keywords) -> list[int]:
    """The offsets of headings such as "Chapter 3".

    A heading with no text under it belongs to a table of contents, unless it is a part's.
    """
    found = [*re.finditer(rf"(?m)^[ \t#*_]*+(?:{keywords.chapter_heading})$", text)]
    ends = [*(line.start() for line in found[1:]), len(text)]
    starts: list[int] = []
    part: list[int] = []
    for line, end in zip(found, ends, strict=False):
        is_bare = not text[line.end() : end].strip()
        if not is_bare:
            starts += [*part, line.start()]
        is_part = re.match(rf"\W*(?:{keywords.part_heading})", line[0])
        part = [line.start()] if is_bare and is_part else []
    return starts
