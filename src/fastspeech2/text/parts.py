"""Dividing a text into lines or chapters, to speak each to a file of its own."""

import re
from collections import Counter
from itertools import pairwise

from fastspeech2.errors import InputError
from fastspeech2.text import numbers
from fastspeech2.text.markup import is_document, tidy

NUMBER = rf"\d+|[ivxlc]+|the \w+|(?:{'|'.join([*numbers.ONES, *numbers.TENS])})(?:[ -]\w+)?"
# After its number, a chapter's line ends or has a title. Prose about "chapter two" has neither.
CHAPTER = (
    rf"(?m)^[ \t#*_]*+(?=[A-Z])(?i:(?:chapter|part|book) (?:{NUMBER})|prologue|epilogue)\b"
    r"(?:[*_. ]*|[.:]? ?[-–—]? ?[A-Z“\"'‘].{0,100})$"
)


def lines(text: str) -> list[tuple[int, int]]:
    """The span of each line that is not blank."""
    return [line.span() for line in re.finditer(r".+", tidy(text)) if line[0].strip()]


def chapters(text: str) -> list[tuple[int, int]]:
    """By lines such as "Chapter 3", or else by the highest level of heading that is repeated."""
    if is_document(text):
        raise InputError("SSML and subtitles have no chapters")
    text = tidy(text)
    starts = [match.start() for match in re.finditer(CHAPTER, text)]
    headings = {m.start(): len(m[1]) for m in re.finditer(r"(?m)^ {0,3}(#{1,6})[ \t]", text)}
    underlined = re.finditer(r"(?m)^ *+\S.*+\n(?:(=){3,}+|-{3,}+) *$", text)
    headings |= {match.start(): 1 if match[1] else 2 for match in underlined}
    if len(starts) < 2 and headings:
        counts = Counter(headings.values())
        level = min(counts, key=lambda level: (counts[level] < 2, level))
        starts = sorted(start for start in headings if headings[start] <= level)
    if not starts:
        raise InputError(
            'found no chapters: begin each with a heading, such as "Chapter 1" or "# A"'
        )
    return [(a, b) for a, b in pairwise([0, *starts, len(text)]) if text[a:b].strip()]
