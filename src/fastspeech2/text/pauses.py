"""The pauses that punctuation, layout and SSML's <break strength> ask for, and their lengths."""

import re
from typing import NamedTuple

from fastspeech2.text.symbols import ENDINGS, GAPS, SPACE


class Break(NamedTuple):
    """What lies between two words."""

    gap: str = SPACE
    rest: float = 0.0  # seconds of silence at least, at normal speed
    pause: float | None = None  # seconds of silence exactly, at any speed
    ends: bool = False  # whether it ends the sentence
    rises: bool = False  # whether the pitch rises before it, as in a yes-or-no question


CLAUSE = Break(",", 0.1, ends=True)
SENTENCE = Break(".", 0.3, ends=True)
ITEM = Break(".", 0.4, ends=True)
PARAGRAPH = Break(".", 0.65, ends=True)
HEADING = Break(".", 0.8, ends=True)
STRENGTHS = {"none": Break(pause=0.0), "x-weak": Break(rest=0.06)} | {
    name: Break(",", rest)
    for name, rest in {"weak": 0.15, "medium": 0.35, "strong": 0.6, "x-strong": 1.0}.items()
}
# What stands between two words decides their gap: the first pattern that is found there.
PUNCTUATION = {
    re.compile(r"[?‽]"): SENTENCE._replace(gap="?"),
    re.compile(r"!"): SENTENCE._replace(gap="!"),
    re.compile(r"…|\. ?\. ?\."): Break("…", 0.35),
    re.compile(r"\.(?![,;:])|。"): SENTENCE,
    re.compile(r";"): Break(";", 0.2),
    re.compile(r":"): Break(":", 0.2),
    re.compile(r"[—–―]|--|\s-\s"): Break("—", 0.2),
    re.compile(r"[()\[\]{}|]"): Break(",", 0.12),
    re.compile(r"[,、]"): Break(","),
}
BLANK_LINE = re.compile(r"\n[^\S\n]*+\n|\u2029")


def break_for(between: str) -> Break:
    """The break that the text between two words asks for."""
    if between == " ":
        return Break()
    kinds = (kind for pattern, kind in PUNCTUATION.items() if pattern.search(between))
    found = next(kinds, Break())
    return merge(found, PARAGRAPH) if BLANK_LINE.search(between) else found


def merge(first: Break, second: Break) -> Break:
    """The stronger gap, the longer rest, and the sum of the exact pauses."""
    if second.pause == 0 and not first.ends and not first.pause:
        return second
    gap = first.gap if first.gap in (*ENDINGS, "…") else max(first.gap, second.gap, key=GAPS.index)
    pauses = [pause for pause in (first.pause, second.pause) if pause is not None]
    rest, ends = max(first.rest, second.rest), first.ends or second.ends
    return Break(gap, rest, sum(pauses) if pauses else None, ends)
