"""What looks like Markdown, but may be a sign or a word. A guess leaves these to be spoken.

A stream must wait for whatever they look ahead to: see `is_undecided` and `markdown.settled`.
"""

import re
from collections.abc import Iterator
from functools import cache

from fastspeech2.text.front_end import Keywords
from fastspeech2.text.markup.tags import DOUBTFUL

CURRENCY = "[$£€₹¥₩₽₿]"
OPERAND = rf"(?:{CURRENCY}|[-−+.])?\d"
PHRASE = r"(?:[^.?!\n]|\.(?=\d)){0,60}[.?!]?"
SHORT_LINE = rf"{PHRASE} ?\n"
LINE = r"(?m)^[ \t]{0,40}+"
LOOKBEHIND_CHARACTERS = 300


def negative_number(keywords: Keywords) -> str:
    """A pattern for a number that a spaced dash makes negative. "- 3 eggs" is an item of a list."""
    return rf"\d[\d.,]{{0,20}}+[^\S\n]?(?:(?m:$)|[°=+×*/]|{keywords.after_negative})"


@cache
def _patterns(keywords: Keywords) -> list[tuple[str, str, str]]:
    """Each row has a sign, which spares most texts the search, and two patterns.

    The first pattern's group is kept as text. If the second ends just before, it is Markdown.
    """
    return [
        (
            ">",
            rf"{LINE}(>)(?==[ \w]| ?{OPERAND})(?! ?\d\d?[.)] | ?-\D)",
            rf"^ *> ?(?![ =]|{OPERAND}).*\n *",
        ),
        (
            "#",
            rf"{LINE}(#) (?=(?:{keywords.after_number_sign}) |\d{{1,3}}\b(?![.):]\d|[.):] \S))"
            rf"(?!{SHORT_LINE} ?\n\S)",
            "",
        ),
        ("+", rf"{LINE}(\+) (?=[\d.,]++ ?$)", ""),
        ("+", rf"{LINE}(\+) (?={OPERAND})(?!{SHORT_LINE}\s{{0,9}}\+ )", r"^ *\+ .*\s+"),
        (
            " ",
            rf"{LINE}([-–*]) (?={negative_number(keywords)})(?!{SHORT_LINE}\s{{0,9}}\1 )",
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


def is_undecided(text: str, keywords: Keywords) -> bool:
    """Whether what follows can still change how the last line of a text begins."""
    doubtful = rf"[-–*+#] (?={OPERAND}|(?:{keywords.after_number_sign}) ){PHRASE}"
    line = rf"{LINE}(?:{doubtful}|\[[\w.-]{{1,30}}\]:)\s{{0,12}}\Z"
    return bool(re.compile(line).search(text, max(len(text) - LOOKBEHIND_CHARACTERS, 0)))


def find(text: str, keywords: Keywords) -> Iterator[int]:
    """The offset of each character that only looks like Markdown."""
    for sign, pattern, unless in _patterns(keywords):
        for match in re.finditer(pattern, text) if sign in text else ():
            start = match.start(1)
            before = max(start - LOOKBEHIND_CHARACTERS, 0), start
            if not (unless and re.compile(rf"(?m)(?:{unless})\Z").search(text, *before)):
                yield from range(*match.span(1))
