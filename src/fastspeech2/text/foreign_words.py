"""The words of a text that a voice of another language says."""

import re
from collections.abc import Callable
from itertools import pairwise

from fastspeech2.text import unreadable
from fastspeech2.text.annotations import BARRIER, FixedReading, Markup, Style
from fastspeech2.text.front_end import FrontEnd


def with_placeholders(
    markup: Markup, shown: list[str], language: FrontEnd, is_foreign: Callable[[Style], object]
) -> list[FixedReading]:
    """The markup's fixed readings, and in place of each foreign word, one that can be said.

    The placeholders are never spoken. They keep the pauses and marks around them where they are.
    """
    kinds, own = [" "] * len(shown), [True] * (len(shown) + 1)
    for (start, style), (end, _) in pairwise([*markup.styles, (len(shown), Style())]):
        if is_foreign(style):
            for at in range(start, end):
                own[at] = False
                if shown[at] != BARRIER:
                    kinds[at] = unreadable.kind_of(language.plain(shown[at]))
    said = language.alias("1")
    found = [FixedReading(*word.span(), said) for word in re.finditer("[x.m]+", "".join(kinds))]
    return sorted([*found, *(one for one in markup.fixed if own[one.start])])
