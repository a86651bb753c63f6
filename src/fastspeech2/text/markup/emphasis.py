"""Italics and bold, which stress their words, and text that is struck out."""

import re
from collections.abc import Set

from fastspeech2.text.annotations import Edit, FixedReading, Markup, Style
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.pauses import break_for

MAX_STRESSED_WORDS = 6  # a longer passage in italics is a quotation or an aside
FULLY_STRESSED_WORDS = 2

SIGNS = r"(?<![\w*\\])(?P<signs>\*{1,3}+|_{1,3}+)(?![\s*.,;:?!)])"
TAG = r"<(?P<tag>b|i|em|strong)>"
CLOSER = r"(?:(?P=signs)(?![^\W_])|</(?P=tag)>)"
WORD = rf"(?>(?:(?!{CLOSER})\S){{1,40}})"
WORDS = rf"{WORD}(?:(?: ?\n[ \t]{{0,12}}| ){WORD}){{0,{MAX_STRESSED_WORDS - 1}}}"
STRESSED = rf"(?:{SIGNS}|{TAG})(?P<words>{WORDS}){CLOSER}"
# A stream waits for the closing signs only if a sentence may end before them.
OPENING = rf"(?:{SIGNS}|{TAG})(?=.{{0,250}}?(?:[^\w ,'’-]|\n)){WORDS}\s{{1,14}}"
# A line that begins with <s> is a language model's turn, or a sentence of SSML.
STRUCK_OUT = r"(?<![^\s(\[*_|>“\"])~~(?=[^\s~])|(?i:<del>|<strike>|(?<=[^\n>])<s>)(?=[^\s.,;:)])"
RESTORED = r"(?<=[^\s~])~~(?![\w~])|(?i:</del>|</strike>|</s>)"


def strength(word_count: int) -> float:
    """The emphasis of each word in a run of italics or bold. The longer the run, the less."""
    is_short = 0 < word_count <= MAX_STRESSED_WORDS
    return min(FULLY_STRESSED_WORDS / word_count, 1.0) if is_short else 0.0


def find(text: str, markup: Markup, language: FrontEnd, kept: Set[int]) -> None:
    """`kept` has the offsets of signs that only look like markup."""
    for run in re.finditer(STRESSED, text) if any(sign in text for sign in "*_<") else ():
        start, end = run.span("words")
        if run.start() not in kept and end not in kept:
            stressed = Style(emphasis=strength(len(run["words"].split())))
            markup.styles += [(start, stressed), (end, Style())]
    if (notice := language.keywords.struck_out) and ("~~" in text or "<" in text):
        for opener in re.finditer(STRUCK_OUT, text):
            markup.edits.append(Edit(*opener.span(), f" {notice}: "))
            markup.fixed.append(FixedReading(*opener.span(), language.alias(notice)))
        markup.breaks += [
            (closer.start(), break_for(")")) for closer in re.finditer(RESTORED, text)
        ]
