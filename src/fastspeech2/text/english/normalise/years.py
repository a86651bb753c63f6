"""Years and decades, told from counts of things."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.context import (
    DETERMINERS,
    IRREGULAR_PLURALS,
    MONTHS,
    is_plural,
    word_after,
    word_before,
)
from fastspeech2.text.english.normalise.rule import DIGIT, END, Match, Rule, ahead, behind
from fastspeech2.text.english.normalise.unit_names import UNITS, plural

COUNTED = IRREGULAR_PLURALS | frozenset(
    """acres bytes calories characters copies days degrees dollars euros items kilometres metres
    million others pages percent persons steps times tokens tons units users votes words""".split()
)
MEASURES = {*UNITS, *map(plural, UNITS.values())} - {"in", "s"}
BEFORE_YEARS = frozenset(
    """after before by circa during early from in late mid of since spring summer autumn fall
    winter through till until year""".split()
)
BEFORE_COUNTS = frozenset(
    "almost approximately cost costs equals exactly minus nearly paid plus roughly scored".split()
)
# A recent year comes after these as often as a count does.
BEFORE_EITHER = frozenset("another are contains had has have holds only over than were".split())
TOTAL = (
    r"\b(?i:(?:total|sum|balance|count|score|population|capacity)(?: of| is| was|:)"
    r"|there (?:was|were|are)) "
)
TIMINGS = (
    r"(?:timeout|delay|timer|limit|wait|interval|window|clip|mark|pause|rest|break|ago|later)\b"
)
YEAR = r"(?:1\d|20)\d\d"


def is_counted(match: Match) -> bool:
    """Whether a unit, or a noun that is usually counted, follows a number."""
    noun = ahead(match, r"(?: |-)?([A-Za-z°]{1,20})\b(?!\.[A-Za-z]|'|(?<=\s[A-Z])\.)")
    return bool(noun and (noun[1] in COUNTED or noun[1] in MEASURES))


def _year(match: Match) -> str | None:
    n, before = int(match[0]), word_before(match).lower()
    is_round = n % 50 == 0
    # In "1500 to 2000 people", what is counted comes after the range.
    last = ahead(match, r"(?: ?[-–] ?| (?:to|and|or) )\d[\d,]{2,9}(?<!,)") or match
    if behind(match, TOTAL) or ahead(last, r" of (?:them|us|these|those)\b"):
        return None
    is_dated = before in BEFORE_YEARS or before in MONTHS
    if is_dated and not is_round and word_after(last) not in MEASURES:
        return numbers.year(n)
    if is_counted(last) or ahead(last, r"%|\+| [-+*/=×] \d+ ?=") or behind(match, r"[=+×*] ?"):
        return None
    if before in BEFORE_COUNTS or (before in BEFORE_EITHER and (is_round or n < 1900)):
        return None
    is_dated = is_dated or before in DETERMINERS or (n > 1900 and not is_round)
    if not is_dated and (is_plural(word_after(last)) or ahead(last, r" (?:new|more|other)\b")):
        return None
    return numbers.year(n)


def _decade(match: Match) -> str | None:
    """The 80s and her 30s, but a timeout of 30s."""
    is_decade = (
        len(match[1]) > 2
        or "'" in match[0]
        or behind(
            match,
            r"(?i:'|\b(?:the|my|your|his|her|our|their|early|mid|late|low|high|upper|some|play)"
            r"(?: |-)|0s(?:,|,? and| or| to)? |0s[-–/])",
        )
        or word_after(match) in ("music", "rock", "pop", "hits", "style", "fashion")
        or ahead(match, r",? (?:and|or) '?\d0s")
    )
    if match[0].endswith("'s") and word_before(match).lower() != "the" and len(match[1]) == 4:
        return None  # a possessive: 2020's best
    said = numbers.plural(numbers.year(int(match[1])))
    if match[1] in ("100", "1000"):
        return said.removeprefix("one ")
    return said if is_decade and not (len(match[0]) == 3 and ahead(match, f" {TIMINGS}")) else None


RULES = [
    Rule([DIGIT], r"[1-9]\d\d(?= ?(?:BCE?|AD|CE|B\.C|A\.D)\b)", lambda m: numbers.label(m[0])),
    Rule(
        [DIGIT],
        r"[1-9]\d\d(?![\d,.]\d|\d)",
        lambda m: numbers.label(m[0]),
        r"\b(?:AD|A\.D\.|year) ",
    ),
    Rule([DIGIT], rf"((?:1\d|20|[1-9])\d0|[1-9]0)'?s{END}", _decade, unless=r"[\d.,]"),
    Rule([DIGIT], r"2[1-9]\d\d(?![\d,.]\d|\d)", lambda m: numbers.label(m[0]), r"\b(?i:the year) "),
    Rule([DIGIT], rf"({YEAR})'s\b", lambda m: numbers.year(int(m[1])) + "'s", unless=r"[\d.,]"),
    Rule([DIGIT], r"0([1-9])\b", lambda m: f"oh {numbers.digits(m[1])}", rf"(?<!\w)'|\b{YEAR}[-–]"),
    Rule(
        [DIGIT],
        rf"({YEAR})/(\d\d|{YEAR})\b(?!/)",
        lambda m: f"{numbers.year(int(m[1]))} {numbers.year(int(m[2]))}",
    ),
    Rule([DIGIT], rf"{YEAR}(?![\d%]|[.,]\d|s\b)", _year, r"(?<![\d.−])(?<!\s-)"),
]
