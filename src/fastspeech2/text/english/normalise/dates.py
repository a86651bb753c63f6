"""Dates, and the names of months and weekdays."""

import re

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise import context
from fastspeech2.text.english.normalise.context import word_after, word_before
from fastspeech2.text.english.normalise.rule import (
    DIGIT,
    END,
    STOP,
    Match,
    Rule,
    ahead,
    any_of,
    behind,
)
from fastspeech2.text.english.normalise.years import is_counted

MONTHS = context.MONTHS
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
SHORT_MONTHS = {name[:3]: name for name in MONTHS if name != "may"} | {"sept": "september"}
SHORT_DAYS = {name[:3]: name for name in WEEKDAYS}
SHORT_DAYS |= {"tues": "tuesday", "thur": "thursday", "thurs": "thursday"}
ALSO_WORDS = "jan mar jun sep dec mon wed thu sat sun".split()

VERB = r"(?:may|march|mar)\b"  # in lower case, these are months only beside other parts of a date
MONTH = (
    rf"(?:(?!{VERB}(?! \d{{4}}| at \d|[.,;?!)]|(?! )\s|\s*+\Z))"
    rf"(?i:{any_of([*MONTHS, *SHORT_MONTHS])})\b)"
)
WEEKDAY = rf"(?:(?i:{any_of([*WEEKDAYS, *SHORT_DAYS])})\b)"
AFTER_MONTH = (
    rf"\b(?:(?i:{any_of(SHORT_MONTHS)})\.|(?!{VERB}){MONTH}"
    rf"|(?:(?i:on|due|by|until|till|from|since|for|before|after|is|of)|{WEEKDAY},?) {VERB}) "
)
DAY = r"(3[01]|[12]\d|0?[1-9])"
TH = r"(?i:st|nd|rd|th)?"
WHOLE_WORD = r"(?![\w%]|[.,:/-]\d)"
BEFORE_DATES = (
    r"\b(?i:on|until|since|dated|date(?::| is)|(?:scheduled|booked) for"
    r"|(?:due|arriv(?:es?|ing)|deliver(?:ed|y)|departs|expires|ships)(?: by)?)"
)
AROUND_DATES = r"\b(?i:after|before|by|ends|for|from|starting|starts|through|till|to)"
THROUGH = r"(?: ?[-–] ?| (?:to|and|or|through) )"


def say_year(written: str) -> str:
    is_short = len(written) == 2 and written[0] == "0"
    return f"oh {numbers.digits(written[1])}" if is_short else numbers.year(int(written))


def say_date(month: str = "", day: str = "", year: str = "") -> str | None:
    """A date from those of its fields that are given, in digits. None if there is no such date."""
    if not (1 <= int(month or 1) <= 12 and 1 <= int(day or 1) <= 31):
        return None
    said = month and MONTHS[int(month) - 1], day and _day(day), year and say_year(year)
    return " ".join(filter(None, said))


def _day(written: str) -> str:
    return numbers.ordinal(written.lstrip("0"))


def _numeric(match: Match, is_day_first: bool) -> str | None:
    """The fields have the usual order, unless they cannot. With dots, the day comes first."""
    first, mark, second, year = match.groups()
    is_padded = len(first + second) == 4 and "0" in first[0] + second[0]
    if len(year) == 2 and mark != "/" and not is_padded:
        return None
    if mark == "." or is_day_first:
        first, second = second, first
    return say_date(first, second, year) or say_date(second, first, year)


def _month_and_day(match: Match, is_day_first: bool) -> str | None:
    """4/18 is a date where one is expected, and so is anything written like 04/18."""
    month, day = match.group(2, 1) if is_day_first else match.groups()
    is_expected = behind(match, rf"(?:{BEFORE_DATES}|{WEEKDAY}\.?,?) ")
    # No fraction has most numbers above twelve, so a weaker hint will do.
    if int(day) > 12 and day != "16":
        is_expected = is_expected or behind(match, rf"{AROUND_DATES} |\d/\d\d? ?[-–] ?")
    is_part = word_after(match) == "of" or is_counted(match)
    is_date = match[0][0] == "0" or (is_expected and not is_part)
    return (say_date(month, day) or say_date(day, month)) if is_date else None


def day_after_month(match: Match) -> str | None:
    return None if is_counted(match) else _day(match[1])


def _day_first(match: Match) -> str:
    article = "" if word_before(match).lower() == "the" else "the "
    return article + _day(match[1]) + (" of" if ahead(match, f" {MONTH}") else "")


def _joined(match: Match) -> str | None:
    """05-Jan-2031 and 5jan31."""
    month = SHORT_MONTHS.get(match[3].lower(), match[3].lower())
    return f"the {_day(match[1])} of {month} {say_year(match[4])}" if month in MONTHS else None


def _format(match: Match) -> str | None:
    """The pattern in which a date or a time is to be written: dd/mm/yyyy."""
    fields = re.findall("D+|M+|Y+|H+|S+", match[0].upper())
    is_format = (
        len(fields) > 1 and len(match[0]) > 3 and not match[0].isalpha() or len(match[0]) > 5
    ) or match[0].upper() in (
        "YYYY",
        "MMYY",
        "HHMM",
    )
    return " , ".join(" ".join(field) for field in fields) if is_format else None


def _short_name(match: Match) -> str | None:
    short = match[1].lower()
    if short in SHORT_MONTHS:
        name, right, left = (
            SHORT_MONTHS[short],
            r" '?\d",
            rf"\d{TH} (?:of )?|\b(?:in|early|late|mid)(?: |-)",
        )
    else:
        name, left = SHORT_DAYS[short], r"\b(?:on|next|every) "
        right = rf",? (?:\d\d?(?:[/:st]|[nr]d| ?[ap]m| {MONTH})|{MONTH})"
    listed = r"(?: ?[-–/&] ?|, | (?:to|and|through) )"
    if match[1].islower() and short in ("mar", "sat", "sun", "wed"):
        right, left = (
            (rf" {DAY}{TH}\b(?! [a-z]{{3}})", left)
            if short == "mar"
            else (right, r"\b(?:next|every) ")
        )
    is_date = (
        (short not in ALSO_WORDS and match[1] != "APR" and not match[1].islower())
        or short in ("feb", "nov", "sept", "tues", "thurs")
        or ahead(match, rf"{right}|\.?{listed}(?:{MONTH}|{WEEKDAY})")
        or behind(match, rf"{left}|\b(?:{MONTH}|{WEEKDAY})\.?{listed}")
    )
    is_word = short in ALSO_WORDS and (word_before(match).lower() == "the" or match[1] == "SAT")
    return name if is_date and not is_word else None


def numeric_rules(is_day_first: bool) -> list[Rule]:
    """The rules for dates in digits, whose order depends on the dialect."""
    return [
        Rule(
            [DIGIT],
            r"(\d\d?)([-/.])(\d\d?)\2((?:1[6-9]|20)?\d\d)(?!\d|\2\d)",
            lambda m: _numeric(m, is_day_first),
            unless=r"[\w./]",
        ),
        Rule(
            [DIGIT],
            rf"(\d\d?)/(\d\d?){WHOLE_WORD}",
            lambda m: _month_and_day(m, is_day_first),
            unless=JOINED,
        ),
    ]


FORMAT_KEYS = """d dd m mm mmm yy yyyy h hh ddmmyy ddmmyyyy mmddyy mmddyyyy yyyymmdd yymmdd mmyy
hhmm""".split()
FIELD = "(?:dd?|m{1,3}|yy(?:yy)?|hh?|ss)"
JOINED = r"[\w./-]"
DAY_AFTER_MONTH = Rule(
    [DIGIT],
    rf"{DAY}{TH}(?![\w%]|[.,:/]\d| ?[ap]\.?m\b)",
    day_after_month,
    rf"{AFTER_MONTH}(?:\d\d?{TH}{THROUGH}(?!\d))?",
)
RULES = [
    Rule(
        [DIGIT],
        r"([12]\d{3})([-/.])(\d\d?)\2(\d\d?)(?!\d|\2\d)",
        lambda m: say_date(m[3], m[4], m[1]),
    ),
    Rule("t", r"T(?=\d\d:\d\d)", "at", r"\d{4}-\d\d-\d\d"),
    *numeric_rules(is_day_first=False),
    Rule(
        [DIGIT],
        rf"{DAY}([-/]?)([A-Za-z]{{3,9}})\2(\d\d|\d{{4}})\b",
        _joined,
    ),
    Rule(
        [DIGIT],
        rf"(\d\d?)/((?:19|20)\d\d){WHOLE_WORD}",
        lambda m: say_date(m[1], year=m[2]),
        unless=JOINED,
    ),
    Rule(  # but 2010/11 is a season
        [DIGIT],
        rf"((?:19|20)(\d\d))/(0[1-9]|1[0-2]){WHOLE_WORD}",
        lambda m: None if int(m[3]) == (int(m[2]) + 1) % 100 else say_date(m[3], year=m[1]),
        unless=JOINED,
    ),
    DAY_AFTER_MONTH,
    Rule([DIGIT], rf"{DAY}(?=, (?:19|20)\d\d\b| at (?:\d|noon))", day_after_month, rf"\b{VERB} "),
    Rule(
        FORMAT_KEYS,
        rf"(?i:{FIELD}(?:[-/.:]?{FIELD}){{0,2}})(?!\w)",
        _format,
        unless=r"\d ?|[\w/]",
    ),
    Rule(
        [DIGIT],
        rf"{DAY}{TH}(?=(?:{THROUGH}\d\d?{TH})? {MONTH}(?!\.? \d\d?{TH}\b(?!:)))",
        _day_first,
        unless=r"[\w.:]",
    ),
    Rule(
        [*SHORT_MONTHS, *SHORT_DAYS],
        rf"([A-Za-z]+){END}{STOP}(?:\.(?= {MONTH}))?",
        _short_name,
    ),
]
