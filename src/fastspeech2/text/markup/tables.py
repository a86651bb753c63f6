"""Markdown's tables. Their bars become pauses, and commas in captions."""

import re

from fastspeech2.text.annotations import BARRIER, Edit, Markup
from fastspeech2.text.markup.lookalikes import ABSOLUTE_VALUE, PIPE
from fastspeech2.text.pauses import ITEM, break_for

ROW = rf"(?m)^[ \t>]{{0,40}}+(?!{ABSOLUTE_VALUE})\|.*+"
BARS = r"(?<![ \t])[ \t]*+(?<!\\)\|(?:[ \t]*+\|)*"
# A table needs no outer bars. But in P(A | B) and {x | x > 0}, a bar is a word.
INNER_BAR = rf"(?<=\S)[ \t]++(?!{PIPE})\|(?=\s)"
IN_BRACKETS = r"(?:\w\(|\{)[^(){}\n]{1,30}\Z"


def find(text: str, markup: Markup) -> None:
    bars = {
        bar.span()
        for bar in re.finditer(INNER_BAR, text)
        if not re.compile(IN_BRACKETS).search(text, max(bar.start() - 32, 0), bar.start())
    }
    for row in re.finditer(ROW, text):
        bars.update(bar.span() for bar in re.compile(BARS).finditer(text, *row.span()))
    for start, end in bars:
        is_last = re.compile(r"[ \t]*+(?:\n|\Z)").match(text, end)
        is_parted = is_last or text[start - 1 : start] in "\n.,;:?!>"
        markup.edits.append(Edit(start, end, BARRIER if is_parted else f",{BARRIER}"))
        if not is_last and text[start - 1 : start] not in "\n>":
            markup.breaks.append((start, break_for("|")))
        if last_cell := re.compile(r"[^|\n]{0,200}+\n").match(text, end):
            markup.edits.append(Edit(last_cell.end() - 1, last_cell.end(), f"{BARRIER}\n"))
            markup.breaks.append((last_cell.end() - 1, ITEM))
