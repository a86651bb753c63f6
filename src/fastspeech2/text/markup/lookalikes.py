"""What looks like Markdown, but may be a sign or a word. A guess leaves these to be spoken.

A stream must wait for whatever they look ahead to: see `is_undecided` and `markdown.settled`.
"""

import re
from collections.abc import Iterator

from fastspeech2.text.english.normalise.dashes import SIGNED
from fastspeech2.text.english.normalise.rule import CURRENCY
from fastspeech2.text.markup.tags import DOUBTFUL

OPERAND = rf"(?:{CURRENCY}|[-−+.])?\d"
PHRASE = r"(?:[^.?!\n]|\.(?=\d)){0,60}[.?!]?"
SHORT_LINE = rf"{PHRASE} ?\n"
LINE = r"(?m)^[ \t]{0,40}+"

# A sign without which the pattern cannot match, a pattern whose group is what is kept, and what
# shows it to be Markdown after all, if that ends just before it.
LOOKALIKES = [
    (
        ">",
        rf"{LINE}(>)(?==[ \w]| ?{OPERAND})(?! ?\d\d?[.)] | ?-\D)",
        rf"^ *> ?(?![ =]|{OPERAND}).*\n *",
    ),
    ("#", rf"{LINE}(#) (?=of |\d{{1,3}}\b(?![.):]\d|[.):] \S))(?!{SHORT_LINE} ?\n\S)", ""),
    ("+", rf"{LINE}(\+) (?=[\d.,]++ ?$)", ""),
    ("+", rf"{LINE}(\+) (?={OPERAND})(?!{SHORT_LINE}\s{{0,9}}\+ )", r"^ *\+ .*\s+"),
    (
        " ",
        rf"{LINE}([-–*]) (?={SIGNED})(?!{SHORT_LINE}\s{{0,9}}\1 )",
        r"(?:^ *[-–*] .*|:|^#.*) *\n\s*",
    ),
    # A star that has no partner: 2*(3+4), (a+b)*c, *69, *.txt.
    (
        "*",
        r"(?:(?<=[\d)])|(?<=\b[a-z]))(\*)(?=[\w(]| [\w(])",
        r"(?<![\w*)])(?!(?<=\d )\*\d)\*+[^\s*][^*]*",
    ),
    ("*", r"(?<=\d )(\*)(?=\d++(?!\*))", ""),
    ("*", r"(?<!\S)(\*)(?=\d|\.[a-z])(?![^*\n?!]{0,20}\*|[^*\n.?!]{0,60}\*)", ""),
    ("\\", r"\b[A-Z]:(\\[\w.$~\\-]{0,260}+)", ""),  # C:\.config
    ("<", DOUBTFUL, ""),
]
BEHIND_CHARACTERS = 300


def is_undecided(text: str) -> bool:
    """Whether what follows can still change how the last line of a text begins."""
    line = rf"{LINE}(?:[-–*+#] (?={OPERAND}|of ){PHRASE}|\[[\w.-]{{1,30}}\]:)\s{{0,12}}\Z"
    return bool(re.compile(line).search(text, max(len(text) - BEHIND_CHARACTERS, 0)))


def find(text: str) -> Iterator[int]:
    """The places of their characters."""
    for sign, pattern, unless in LOOKALIKES:
        for match in re.finditer(pattern, text) if sign in text else ():
            start = match.start(1)
            before = max(start - BEHIND_CHARACTERS, 0), start
            if not (unless and re.compile(rf"(?m)(?:{unless})\Z").search(text, *before)):
                yield from range(*match.span(1))
