"""Plain numbers: cardinals, ordinals, fractions and powers."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.characters import SUPERSCRIPTS
from fastspeech2.text.english.normalise.context import is_modifier, word_after
from fastspeech2.text.english.normalise.rule import (
    DIGIT,
    END,
    NUMBER,
    WHOLE,
    Match,
    Rule,
    ahead,
    behind,
    table,
)
from fastspeech2.text.english.normalise.unit_names import UNITS
from fastspeech2.text.english.normalise.years import MEASURES, TIMINGS, is_counted

IDIOMS = table(
    """24/7/365 twenty four seven three sixty five,
    24/7 twenty four seven, 24-7 twenty four seven, 24x7 twenty four seven, 50/50 fifty fifty,
    50-50 fifty fifty, 20/20 twenty twenty, 9/11 nine eleven, 7/11 seven eleven"""
)
POWERS = {"2": "squared", "3": "cubed"}
SQUARED = "sin cos tan chi radius side length height speed time metre metres kilometres".split()
LOWERED = str.maketrans(SUPERSCRIPTS + "⁻", "0123456789-")
RATING = r"\b(?i:rat(?:ed|ing)|scored?|g[ai]ve (?:it|this)|got|solid)(?: an?| of| is|:)? "
SEVERAL = (
    r"\b(?i:two|three|four|five|six|(?:pair|couple|fleet|row|lots?) of|all|the|its|their|his|her"
    r"|our|your|my"
    r"|these|those|both|many|several|some|sizes?|straight|perfect|pocket|double|rolled|old|new"
    r"|count(?:ing)? (?:by|in)"
    r"|\ds (?:and|or)|boeing|levi'?s) |[A-Z]-?|\b[A-Z][a-z][A-Z]?-|#|\d ?x ?"
)
TIMED = r"\b(?i:after|every|took|takes?|wait|within|lasts?|lasted|timeout|than) "
POSITION = r"\b(?i:page|step|part|slide|question|episode|day|round) "


def _mixed(match: Match) -> str | None:
    return numbers.mixed(*match.groups()) if int(match[2]) < int(match[3]) else None


def _fraction(match: Match) -> str:
    top, mark, bottom = match.groups()
    first, second = numbers.number(top), numbers.number(bottom)
    if behind(match, POSITION):
        return f"{first} of {second}"
    if mark == "⁄" and float(top) >= int(bottom):
        return f"{first} over {second}"
    if top.isdecimal() and (mark == "⁄" or not match[0][-1].isdecimal()):
        return numbers.fraction(top, bottom)
    is_scale = bottom in ("5", "10", "100") and float(top) <= int(bottom)
    if word_after(match) != "of" and (
        behind(match, RATING) or (is_scale and not is_counted(match)) or top == bottom
    ):
        return f"{first} out of {second}"
    if behind(match, "= ") and int(bottom) > 12 and top != "1":
        return f"{first} over {second}"
    if top.isdecimal() and 0 < int(top) < int(bottom):
        if int(top) + int(bottom) == 100 and int(top) % 5 == 0:  # a split: 40/60
            return f"{first} {second}"
        if int(bottom) <= 12 or bottom in ("16", "32", "64", "100", "1000") or top == "1":
            said = numbers.fraction(top, bottom)
            return said.removeprefix("one ") if is_modifier(match) else said
        return f"{first} out of {second}"
    return f"{first} over {second}"


def _number(match: Match) -> str:
    """Eight digits or more, neither grouped nor round, are rarely a quantity."""
    written = match[0]
    is_code = written.isdecimal() and len(written) > 7 and "000" not in written
    return numbers.digits(written) if is_code and not is_counted(match) else numbers.number(written)


def _plural(match: Match) -> str | None:
    """Its 747s and straight 10s, but a wait of 30s and the 30s timeout."""
    if behind(match, r"[\d.,]|\b(?:iPhone|Galaxy) ") or behind(match, TIMED):
        return None
    is_model = (
        len(match[1]) > 2
        and match[1][-1] != "0"
        and not behind(match, r"\b(?:of|in|for|is|was) |[(:=] ?")
    )
    is_timing = ahead(match, rf" {TIMINGS}")
    is_plural = (
        is_model
        or behind(match, SEVERAL)
        or ahead(match, r" (?:and|or) \d\d?s\b(?! \w+ly)| (?:are|were)\b")
    )
    return numbers.plural(numbers.label(match[1])) if is_plural and not is_timing else None


def _power(exponent: str) -> str:
    size = "minus " * (exponent[0] in "-−") + numbers.number(exponent.lstrip("-−+"))
    return POWERS.get(exponent, f"to the power of {size}")


def _superscript(match: Match) -> str:
    """A power after a number or a variable, and otherwise the number of a footnote."""
    written = match[0].translate(LOWERED)
    is_power = behind(match, r"[\d)]|(?<![A-Za-z])[A-Za-z]{1,2}")
    word = behind(match, r"\b[A-Za-z]+")
    if is_power or (word and word[0] in {*MEASURES, *UNITS.values(), *SQUARED}):
        return _power(written)
    return "footnote " + numbers.number(written.lstrip("-"))


RULES = [
    Rule([DIGIT], rf"(?:{'|'.join(IDIOMS)})(?![/.,-]?\d)", lambda m: IDIOMS[m[0]], unless=r"[/-]"),
    Rule([DIGIT], r"(\d{1,4})(?: |-)(\d\d?)[/⁄]([2-8]|10|16|32|64)(?![/.,]?\d)", _mixed),
    Rule(
        [DIGIT],
        rf"(\d{{1,4}}(?:\.\d)?)([/⁄])(\d{{1,4}})(?![/.,]?\d)(?:(?:nd|rd|th)s?{END})?",
        _fraction,
        unless=r"\d/",
    ),
    Rule([DIGIT], rf"({WHOLE})(?i:st|nd|rd|th)\b", lambda m: numbers.ordinal(m[1])),
    Rule([DIGIT], rf"({WHOLE})(?:st|nd|rd|th)s\b", lambda m: numbers.ordinal(m[1]) + "s"),
    Rule([DIGIT], r"(\d{1,4})'s\b", lambda m: numbers.label(m[1]) + "'s"),
    Rule([DIGIT], r"([01])s(?= and [01]s)", lambda m: numbers.number(m[1]) + "s"),
    Rule(
        [DIGIT],
        r"(\d{1,4})s\b",
        _plural,
    ),
    Rule(
        [DIGIT],
        rf"(\d(?:\.\d{{1,9}})?)[eE]([-+−]?\d{{1,3}}){END}",
        lambda m: f"{numbers.number(m[1])} times ten {_power(m[2])}",
        unless=r"\w",
    ),
    Rule([DIGIT], r"(\d\d)ers\b", lambda m: numbers.number(m[1]).removesuffix("e") + "ers"),
    Rule(  # grouped by spaces, which is sure only where a group could not stand alone
        [DIGIT],
        r"[1-9]\d{0,2}(?: \d{3})?(?: 0\d\d){1,5}(?!\d)",
        lambda m: numbers.number("".join(m[0].split())),
    ),
    Rule([DIGIT, "."], NUMBER, _number),
    Rule([DIGIT], r"\d{1,10}", lambda m: numbers.digits(m[0])),
    Rule("^", r"\^([-−]?\d{1,4})(?!\.?\d)", lambda m: _power(m[1]), r"[\w)]"),
    Rule(SUPERSCRIPTS + "⁻", rf"⁻?[{SUPERSCRIPTS}]{{1,6}}", _superscript),
]
