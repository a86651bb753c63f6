"""The numbers in headings, as in "XIV", "7. The Storm" and "Stave II"."""

import re
from typing import NamedTuple

from fastspeech2.text.english.normalise.roman import NUMERAL
from fastspeech2.text.english.numbers import ONES, TENS, from_roman

LABEL = "chapter|chap\\.|part|book|volume|section|letter|stave|canto|act|scene|adventure|story|tale"
WORD = (
    rf"(?i:(?:{'|'.join(filter(None, TENS))})(?:[ -](?:{'|'.join(ONES[1:10])}))?|{'|'.join(ONES)})"
)
HEADING = re.compile(
    rf"[\s#*_(\[—–-]*+(?:(?P<label>(?=[A-Z])(?i:{LABEL}))\s++)?"
    rf"(?P<number>\d{{1,3}}|{NUMERAL}|(?=[A-Z]){WORD})(?![\w'’])"
    r"(?P<sign>[ \t]*+(?:[.:)\]—–]|-+(?!\w)|--)|(?=[ \t*_]*+(?:\n|\Z)))?(?P<title>(?s:.*))"
)


class Numbering(NamedTuple):
    label: str  # in lower case
    value: int
    kind: str  # digits, roman or words
    span: tuple[int, int]  # of the number
    title: str


def numbering(heading: str, is_sure: bool = False) -> Numbering | None:
    """is_sure: it is known to be a heading, so that "12 The Storm" needs no sign."""
    if not (match := HEADING.match(heading)) or not (number := match["number"]):
        return None
    label, title = (match["label"] or "").lower(), match["title"].strip(" \t\n*_.—–-")
    if number.isdecimal():
        kind, value = "digits", int(number)
    elif re.fullmatch(NUMERAL, number):
        kind, value = "roman", from_roman(number)
    else:
        kind, value = "words", sum(map(_value, re.split("[ -]", number.lower())))
    is_clear = is_sure and kind != "words" and number not in ("I", "C", "D", "M", "MIX")
    if match["sign"] is None and not (label or is_clear):
        return None
    return Numbering(label, value, kind, match.span("number"), title)


def _value(word: str) -> int:
    return ONES.index(word) if word in ONES else 10 * (TENS.index(word) + 10 - len(TENS))
