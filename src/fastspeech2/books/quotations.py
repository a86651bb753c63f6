"""Finding the paragraphs of a text, and the quotations in each."""

import re
from collections.abc import Iterator
from itertools import pairwise

from fastspeech2.books.book import Span

MAX_WRAPPED_LINE_CHARACTERS = 100
ELISIONS = r"(?i:tis|twas|twere|twill|twould|em|til|cause|bout|n)\b|\d\d"
SINGLE_OPENING = rf"(?<![\w,.!?;:])[‘'](?=\S)(?!{ELISIONS})"
DOUBLE_OPENING = r"""[“„«]|(?<![\w,.!?])"(?=\s{0,3}\S)"""
# A speech of several paragraphs is closed only in its last, so each may run to the paragraph's end.
DOUBLE = re.compile(r"""“[^”"]*+[”"]?|„[^“”]*+[“”]?|«[^»]*+»?|(?<!\w)"[^"”]*+["”]?""")
# A closing mark is also an apostrophe, so it counts only after punctuation or a few words.
SINGLE = re.compile(
    rf"{SINGLE_OPENING}(?:(?:[\w\s-]|['’](?=\w)){{1,40}}+(?<!in)(?:(?<!s)['’]|['’](?=[,.;]))"
    r"|(?s:.*?)(?:(?<=[,.!?;:—…)”\"-])[ _*]{0,2}['’](?!\w)|['’](?=[,.] )|\Z))"
)
CLOSED = re.compile(r"""(?s).+[”"»“'’]""")


def paragraphs(text: str) -> list[Span]:
    """Blank lines divide them. So do the ends of lines, unless the text is wrapped."""
    is_spaced = re.search(r"\S\s*?\n[^\S\n]*+\n\s*+\S", text)
    is_wrapped = is_spaced and max(map(len, text.split("\n"))) <= MAX_WRAPPED_LINE_CHARACTERS
    line_end = "" if is_wrapped else r"""|(?<=[.?!"”’'»])[^\S\n]*+\n"""
    gaps = re.finditer(rf"\n[^\S\n]*+\n\s*+{line_end}", text)
    edges = [(0, 0), *(gap.span() for gap in gaps), (len(text), 0)]
    return [Span(a, b) for (_, a), (b, _) in pairwise(edges) if text[a:b].strip()]


def find(text: str) -> Iterator[tuple[Span, list[Span]]]:
    """Each paragraph with its outermost quotations, in the marks that the text opens most with."""
    spans = paragraphs(text)
    opening = re.compile(f"({DOUBLE_OPENING})|{SINGLE_OPENING}")
    firsts = [*filter(None, (opening.search(text, *span) for span in spans))]
    pattern = DOUBLE if 2 * sum(bool(first[1]) for first in firsts) >= len(firsts) else SINGLE
    for span in spans:
        yield span, [Span(*match.span()) for match in pattern.finditer(text, *span)]


def is_closed(quotation: str) -> bool:
    return bool(CLOSED.fullmatch(quotation.strip()))
