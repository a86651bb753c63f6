"""A dash by a number: a range, a minus, or only a hyphen."""

from fastspeech2.text.english.keywords import KEYWORDS
from fastspeech2.text.english.normalise.dates import MONTH, WEEKDAY
from fastspeech2.text.english.normalise.rule import Match, Rule, ahead, any_of, behind
from fastspeech2.text.english.normalise.unit_names import UNITS
from fastspeech2.text.english.normalise.years import YEAR
from fastspeech2.text.markup.lookalikes import CURRENCY, continues_sum, negative_number

SUFFIX = (
    rf"(?:[%€¢sKkMBap]|st|nd|rd|th|bn| ?(?:(?i:[ap]\.?m\.?)|BCE?|AD|UTC|GMT|(?!in){any_of(UNITS)}))"
)
NAME = rf"(?:{MONTH}|{WEEKDAY})"
SIGNED = negative_number(KEYWORDS)
VARIABLE = r"\b[nxyz]\b"
FORMULA = r"(?:(?:[=+*^]|\w\() ?\(?\d*[a-z]|\b\d+[xy]|(?<![a-z]{2})[²³]|\^\d)"  # up to a term's end


def _range(match: Match) -> str | None:
    low = behind(match, rf"(?<![\w.,:/-])(?:-|Q)?(\d[\d,.:/]*+)(?<![.,:])({SUFFIX})?( )?")
    high = ahead(match, rf"( )?(?:Q|{CURRENCY})?(\d[\d,.:/]{{0,20}}+)(?!-\d)")
    if not low or not high:
        return None
    if match[0] == "-" and bool(low[3]) != bool(high[1]):
        return None
    if ahead(high, r" ?=") or (
        low[3] and behind(match, r"(?:(?i:what's|what is|[=+*×]) |\^)[\d.]+ ")
    ):
        return "minus"
    first, second = low[1].replace(",", ""), high[2].replace(",", "").rstrip(".")
    if low[3] and not low[2] and first.isdecimal() and second.isdecimal():
        # With spaces around it, a dash between unlike numbers is punctuation.
        return "to" if 0 <= len(second) - len(first) <= 1 else None
    return "to"


def _in_sum(match: Match) -> str | None:
    return "minus" if continues_sum(match.string, match.start()) else None


RULES = [
    Rule("-–", r"[-–](?=[^\S\n])", _in_sum, r"(?m:^)[^\S\n]*"),
    Rule("-–", rf"[-–](?=[^\S\n]{SIGNED})", "minus", r"(?m:^)[^\S\n]*"),
    Rule("-–", r"[-–](?= \d)", "minus", r"[=<>×] "),
    Rule("-", rf"-(?= (?:{VARIABLE}|\d))", "minus", rf"(?<![\w'.]){VARIABLE} ", r"\d [a-z] "),
    Rule("-–", r"[-–](?= ?\d)", "to", r"\d⁄\d\d? "),  # `plain` puts a space after ½
    Rule("-–", r"[-–](?= \d⁄)", "to", r"\d"),
    Rule("-", r"-(?=[2-6]0\b)", "", r"\b\d\d?W"),  # motor oil
    Rule("-–", rf"[-–](?= ?(?:\d\d? )?{MONTH})", "to", rf"\b{MONTH}(?: \d\d?,)? \d{{3,4}} ?"),
    Rule("-–", r"[-–](?= ?(?:Q|[^\w\s])?\d)", _range),
    Rule(
        "-–—",
        rf"[-–—](?= ?(?:{YEAR}\b|\d\d?(?:\)|, | {MONTH})|{MONTH} \d|(?:after|c\.) \d))",
        "to",
        rf"\b{YEAR}\?? ?",
    ),
    Rule("—", rf"—(?={CURRENCY}\d)", "to", rf"{CURRENCY}[\d.,]+"),
    Rule("-–", rf"[-–](?= ?{NAME})", "to", rf"\b{NAME}\.?(?: \d\d?(?:st|nd|rd|th)?)? ?"),
    Rule("-–", r"[-–](?= ?(?i:present|now|noon|midnight)\b)", "to", r"\b(?:\d{4}|\d+ ?[ap]m) ?"),
    Rule("-–", r"[-–](?= ?\d)", "to", r"\b(?i:noon|midnight) ?"),
    Rule("m", r"M[-–]F\b(?=[,:]? (?:\d|from))", "monday to friday"),
    Rule("-–", rf"[-–](?={CURRENCY}?\.\d)", "to", r"\.\d\d"),
    Rule("-–", r"[-–](?=[Zz]\b)", "to", r"\b[Aa]"),
    Rule("-–", rf"[-–](?={CURRENCY}?\.?\d)", "minus", r"""(?<![^\s(\[=,:;"'“~≈<>^/*×])|UTC|GMT"""),
    Rule(
        "-", r"-(?=[a-zπ]\b|\(|√)", "minus", r"(?:=|[\w)] ?[<>≤≥≠≈+×*^]|[\w)] [-/]) ?|\w\(|\^[({]"
    ),
    Rule("-", r"-(?=[a-z](?: ?[=+±^²³]| [-<>*/] [\w(]|[*/][a-z\d]\b))", "minus", unless=r"[^\s(]"),
    Rule("-", r"-(?= -\d| \(-\d)", "minus", r"[\d)] "),
    Rule("-", r"-(?=[a-z1]\))", "minus", r"\([a-z]"),
    Rule("-", r"--(?=[;)])", "minus minus", r"\b[a-z]"),
    Rule("-", r"-(?==(?!=))", "minus", r"[\w\])] ?"),
    Rule("-", r"-(?= (?:[a-z]\b(?!')|[\d(]))", "minus", FORMULA + " "),
    Rule("-", r"-(?=[a-z]\b(?!')|\()", "minus", FORMULA),
    Rule("-", r"-(?=[\s,.;)]|\Z)(?! (?:and|or|to) \w+-)", "negative", r"(?<![\w-])(?:O|AB|Rh)"),
    Rule("-", r"-(?= [a-z\d] =)", "minus", r"\b[a-z\d] "),
    Rule("-", r"-(?=[\s,.;)]|\Z)(?! (?:and|or|to)\b)", "minus", r"(?<![\w-])[A-D]"),
]
