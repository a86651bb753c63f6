"""What looks like Markdown, but may be a sign or a word. A guess leaves these to be spoken.

A stream must wait for whatever they look ahead to: see `is_undecided` and `markdown.unpaired`.
"""

import re
from collections.abc import Iterator
from functools import cache

from fastspeech2.text.front_end import Keywords
from fastspeech2.text.markup.tags import DOUBTFUL

CURRENCY = "[$£€₹¥₩₽₿]"
OPERAND = rf"(?:{CURRENCY}|[-−+.~])?[\d¼-¾⅐-⅞]"
PHRASE = r"(?:[^.?!\n]|\.(?=\d)){0,60}[.?!]?"
SHORT_LINE = rf"{PHRASE} ?\n"
LINE = r"(?m)^[ \t]{0,40}+"
LOOKBEHIND_CHARACTERS = 300
TERM = rf"(?:{OPERAND}|[a-z](?= ?(?m:$)| ?[-+*/^=]))"  # the start of one
# A line of a sum either leads to an equals sign, or goes on from a formula.
BEFORE_TOTAL = rf"(?:[-–+] (?={TERM}){SHORT_LINE}[ \t]{{0,9}}+){{1,8}}+= "
BEFORE_PLUS = rf"[-–] (?={OPERAND}){SHORT_LINE}\+ {OPERAND}"  # a list keeps to one bullet
LONE_TERM = rf"(?:(?<=[ \t])|(?=. {TERM}))[-–+] [^\s?!]{{1,30}}+(?<!\.) ?(?m:$)"
FORMULA = r"(?m)^[ \t]*+\w[\w ()]{0,30} = .*[\w)] ?\n(?:[ \t]*+[-–+] \S+ ?\n)*[ \t]*\Z"
STARRED = "dial|press|call|card|visa|mastercard|amex|account"  # before *67 or **1234
FORMULA_CHARACTERS = 190
ABSOLUTE_VALUE = r"\|(?=[-−\w])(?![A-Za-z]{3})[^|\n.?!]{1,16}(?<!\s)\|(?![^\s.,;:)=<>≤≥+*/^²?])"
PIPE = (
    r"\| (?:awk|base64|bash|cat|cut|e?grep|head|jq|less|python3?|sed|sh|sort|sudo|tail|tar|tee"
    r"|tr|uniq|wc"
    r"|xargs|None|null|undefined|key|character|operator|sign|symbol)(?![\w-])"
)


def continues_sum(text: str, at: int) -> bool:
    """Whether a sign that begins a line is an operator, and so no bullet."""
    if re.compile(f"{BEFORE_TOTAL}|{BEFORE_PLUS}").match(text, at):
        return True
    is_term = re.compile(LONE_TERM).match(text, at)
    return bool(is_term and re.compile(FORMULA).search(text, max(at - FORMULA_CHARACTERS, 0), at))


def negative_number(keywords: Keywords) -> str:
    """A pattern for a number that a spaced dash makes negative. "- 3 eggs" is an item of a list."""
    return rf"{CURRENCY}?\d[\d.,]{{0,20}}+[^\S\n]?(?:(?m:$)|[°=+×*/]|{keywords.after_negative})"


@cache
def _patterns(keywords: Keywords) -> list[tuple[str, str, str]]:
    """Each row has a sign, which spares most texts the search, and two patterns.

    The first pattern's group is kept as text. If the second ends just before, it is Markdown.
    """
    cold = rf"\d\d?(?:[.,]\d)? ?(?:°|{keywords.after_negative})"
    return [
        (
            ">",
            rf"{LINE}(>)(?==[ \w]| ?{OPERAND})(?! ?\d\d?[.)] | ?-\D)",
            rf"^ *> ?(?![ =]|{OPERAND}).*\n *",
        ),
        (
            "#",
            rf"{LINE}(#) (?=(?:{keywords.after_number_sign}) |(?!(?:19|20)\d\d\b)\d++\b"
            rf"(?![.):-]\d|[.):] \S))(?!{SHORT_LINE} ?\n\S)",
            "",
        ),
        ("+", rf"{LINE}(\+) (?=[\d.,]++ ?$)", ""),
        ("+", rf"{LINE}(\+) (?={OPERAND})(?!{SHORT_LINE}\s{{0,9}}\+ )", r"^[ \t]*\+ .*\s+"),
        (
            " ",
            rf"{LINE}([-–*]) (?={negative_number(keywords)})(?!{SHORT_LINE}\s{{0,9}}\1 )",
            r"(?:^[ \t]*[-–*] .*|:|^#.*) *\n\s*",
        ),
        # Temperatures are often negative one after another, and straight after a heading.
        (
            " ",
            rf"{LINE}([-–]) (?={cold})(?!{SHORT_LINE}\s{{0,9}}\1 (?!{cold}))",
            rf"^ *[-–] (?!{cold}).*\n\s*",
        ),
        ("*=", r"(?<=\w )(\*)(?== )", ""),
        # A star that has no partner: 2*(3+4), (a+b)*c, *69, *.txt.
        (
            "*",
            r"(?:(?<=[\d)])|(?<=\b[a-z]))(\*)(?=[\w(]| [\w(])",
            r"(?<![\w*)])(?!(?<=\d )\*\d)\*+[^\s*][^*]*",
        ),
        ("*", r"(?<=\d )(\*)(?=\d++(?!\*))", ""),
        ("*", r"(?<!\S)(\*)(?=\d|\.[a-z])(?![^*\n?!]{0,20}\*|(?:[^*\n.?!]|\.\d){0,80}\*)", ""),
        ("*", r"(?<=\b[A-Z])(\*)(?![\w*])", r"(?<![\w*])\*+[^\s*][^*]*"),  # A* search
        # Keys of a telephone, and the hidden digits of a card: *123#, ****6139, ***-**-1234.
        ("*", r"(?<![^\s(])((?=[\d#]*+\*)[*#][\d*#]{0,20}#)(?![\w*])", ""),
        (
            "*",
            rf"\b(?i:{STARRED}):? (\*(?=\d)|\*{{2,3}}(?=\d{{4}}[.,]?(?!\S)))(?=\d++(?![\w*]"
            r"|[-.,:]\d|.?\*))",
            "",
        ),
        (
            "*",
            r"""(?<![^\s("“'])(\*)(?=[.,;:?!)"”']{1,2}(?!\S))""",
            r"\*[^\s*][^*\n]*\S",
        ),  # Press *.
        ("***", r"(?<![^\s(\d-])((?:\*{4,16}[ -]?){1,4}|\*\*\*-\*+-)(?=\d{2,4}+(?![\w*]))", ""),
        ("\\", r"\b[A-Z]:(\\[\w.$~\\-]{0,260}+)", ""),  # C:\.config
        ("<", DOUBTFUL, ""),
        ("~~~", rf"{LINE}~~~([A-Z])[a-z]++ *$", ""),  # a title, not the language of some code
    ]


def is_undecided(text: str, keywords: Keywords) -> bool:
    """Whether what follows can still change how the last line begins, or pair a star."""
    doubtful = rf"[-–*+#] (?={TERM}|(?:{keywords.after_number_sign}) ){PHRASE}"
    line = rf"{LINE}(?:{doubtful}|(?<=[ \t])[-–+] \S{{1,30}})\s{{0,12}}(?:[-–+] )?\Z"
    star = r"(?<!\S)\*[\d.](?:[^*\n?!]{0,20}|(?:[^*\n.?!]|\.\d){0,80})\Z"
    return bool(
        re.compile(f"{line}|{star}").search(text, max(len(text) - LOOKBEHIND_CHARACTERS, 0))
    )


def find(text: str, keywords: Keywords) -> Iterator[int]:
    """The offset of each character that only looks like Markdown."""
    for match in re.finditer(rf"{LINE}([-–+]) ", text) if "\n" in text else ():
        if continues_sum(text, match.start(1)):
            yield match.start(1)
    for sign, pattern, unless in _patterns(keywords):
        for match in re.finditer(pattern, text) if sign in text else ():
            start = match.start(1)
            before = max(start - LOOKBEHIND_CHARACTERS, 0), start
            if not (unless and re.compile(rf"(?m)(?:{unless})\Z").search(text, *before)):
                yield from range(*match.span(1))
