"""The English words that show a text's structure."""

from fastspeech2.text.english import numbers
from fastspeech2.text.front_end import Keywords

NUMBER = rf"\d+|[ivxlc]+|the \w+|(?:{'|'.join([*numbers.ONES, *numbers.TENS])})(?:[ -]\w+)?"

KEYWORDS = Keywords(
    clause_openers=frozenset(
        "and but or because which that when while where who if although so".split()
    ),
    # After its number, a heading ends or has a title. Prose about "chapter two" does neither.
    chapter_heading=(
        rf"(?=[A-Z])(?i:(?:chapter|part|book) (?:{NUMBER})|prologue|epilogue)\b"
        r"(?:[*_. ]*|[.:]? ?[-–—]? ?[A-Z“\"'‘].{0,100})"
    ),
    part_heading="(?i:part|book)",
    chapter_example="Chapter 1",
    after_negative=r"degrees\b",
    after_number_sign="of",
    ticked="done:",
)
