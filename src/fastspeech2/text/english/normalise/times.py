"""Times of day, durations and ratios: whatever has a colon between numbers."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.dates import MONTH, WEEKDAY
from fastspeech2.text.english.normalise.rule import (
    DIGIT,
    END,
    IN_SENTENCE,
    STOP,
    Match,
    Rule,
    ahead,
    behind,
)
from fastspeech2.text.english.normalise.years import is_counted

ZONE = r"(?:[ECMP][SD]?T|UTC|GMT|BST|CES?T|IST|JST|Eastern|Central|Mountain|Pacific)\b"
HALF_DAY = rf" ?(?P<half>[apAP])(?:\. ?)?[mM]{END}{STOP}(?:\.(?= (?:{ZONE}|{WEEKDAY}|{MONTH})))?"
BOOKS = """Genesis Exodus Leviticus Deuteronomy Samuel Kings Job Psalms? Proverbs Isaiah
Jeremiah Daniel Matthew Mark Luke John Acts Romans Corinthians Galatians Ephesians Philippians
Timothy Hebrews James Peter Revelation""".split()
RATIO = r"(?i:ratio|odds|scale)"


def say_duration(hours: int, minutes: int, seconds: int) -> str:
    counts = {"hour": hours, "minute": minutes, "second": seconds}
    parts = [f"{numbers.cardinal(n)} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n]
    *most, last = parts or ["zero seconds"]
    return f"{' '.join(most)} and {last}" if most else last


def say_time(hour: int, minute: int, second: int = 0, half: str = "") -> str:
    """`half` is "a" or "p" on a twelve-hour clock."""
    if minute or not 0 < hour <= 12:
        said = numbers.pair(hour, minute)
    else:
        said = numbers.cardinal(hour) + ("" if half else " o'clock")
    if half:
        said += f" {half.upper()} M"
    return f"{said} and {say_duration(0, 0, second)}" if second else said


def _time(match: Match) -> str | None:
    parts = match.groupdict("")
    hour, minute, second = (int(parts.get(name) or 0) for name in ("hour", "minute", "second"))
    if not (half := parts.get("half", "")) and _is_ratio(match):
        return None
    said = say_time(hour, minute, second, half)
    is_completed = ahead(match, r" o'clock|(?: ?[-–] ?| to )[\d:]{1,5} ?[apAP]\.?[mM]\b")
    return said.removesuffix(" o'clock") if is_completed else said


def _is_ratio(match: Match) -> bool:
    return bool(ahead(match, rf" {RATIO}") or behind(match, rf"{RATIO}(?: of| is| are|:)? "))


def _duration(match: Match) -> str | None:
    is_clock = behind(match, r"\b(?i:at|by|until|is now) |\dT|\d[-/]\d+,? ") or ahead(
        match, rf"Z| {ZONE}|{HALF_DAY}"
    )
    return None if is_clock and int(match[1]) < 24 else say_duration(*map(int, match.groups()))


def _pair(match: Match) -> str:
    """A verse, minutes and seconds, or else a ratio."""
    first, second = numbers.number(match[1]), numbers.number(match[2])
    if behind(match, rf"\b(?:{'|'.join(BOOKS)}) "):
        return f"{first} {second}"
    is_even = match[1] == match[2] or int(match[1]) + int(match[2]) == 100
    if len(match[2]) == 2 and int(match[2]) < 60 and not (is_even or _is_ratio(match)):
        return numbers.pair(int(match[1]), int(match[2]))
    return f"{first} to {second}"


def _dotted(match: Match) -> str | None:
    """17.00 is a time only where the words around it say so, since it is as often a decimal."""
    if behind(match, rf"{PRICED}{IN_SENTENCE}") or is_counted(match):
        return None
    is_marked = match[0][0] == "0" or ahead(match, rf" (?:{ZONE}|(?:on )?{WEEKDAY}|{DAY_WORD})")
    is_expected = behind(match, rf"{BEFORE_TIME}(?:{DOTTED}{UNTIL}|{DOTTED} and )?")
    return _time(match) if is_marked or is_expected else None


def _offset(match: Match) -> str:
    hours, minutes = int(match[1]), int(match[2] or 0)
    return numbers.pair(hours, minutes) if minutes else numbers.cardinal(hours)


def _short_time(match: Match) -> str | None:
    """2:30p and 9a-5p, but 7p is as often a price and 9a a label."""
    is_range = ahead(match, rf"{UNTIL}\d\d?(?::\d\d)?(?!{match['half']}\b)[ap]m?\b") or behind(
        match, rf"\d(?::\d\d ?[ap]?|(?!{match['half']})[ap]| ?[ap]m){UNTIL}"
    )
    is_expected = behind(match, rf"(?:\b(?i:at|by|until|till|before|after|around)|@|{WEEKDAY},?) ")
    is_price = ahead(match, r" (?:an?|each|per|to \d\d?p)\b|/") or behind(
        match, rf"{PRICED}{IN_SENTENCE}|[£$€]\S+ \w+ "
    )
    is_expected = is_expected or ahead(match, rf" (?:{ZONE}|(?:on )?{WEEKDAY}|{DAY_WORD})")
    start = behind(match, r"\b(\d\d?)[-–]")
    is_past_noon = start and int(start[1]) > int(match["hour"])  # 9-5p
    is_time = match["minute"] or is_range or is_past_noon or (is_expected and not is_price)
    return _time(match) if is_time else None


UNTIL = r"(?: ?[-–] ?| (?:to|until|till) )"
PRICED = (
    r"\b(?i:cost\w*|price\w*|sold|sells?|shares?|tax\w*|duty|rose|rises?|fell|cut|up|down|valued"
    r"|stocks?|index|rates?|version)\b"
)
DOTTED = r"\d\d?\.[0-5][05]"
DAY_WORD = r"(?:tonight|tomorrow|sharp)\b"
EVENT = (
    r"(?:open|clos|start|begin|finish|meet|leav|depart|arriv|kick|lunch|dinner|breakfast|train"
    r"|flight|bus\b|see you|check-?(?:in|out))"
)
BEFORE_TIME = (
    rf"\b(?:(?i:{EVENT}(?:{IN_SENTENCE})?\b(?:at|by|from|between|before|after)|until|till|open"
    rf"|hours:|time:)|{WEEKDAY}[,:]?(?: at| from)?) "
)
OFFSET = r"(?:\b(?:UTC|GMT|utc|gmt) ?|T\d\d:\d\d(?::[\d.]+)?|\d:\d\d:\d\d(?:\.\d+)? )"
RULES = [
    Rule(
        [DIGIT],
        r"([01]?\d):?([034][05])?(?![\d:]|\.\d)",
        _offset,
        rf"{OFFSET}[-−–+±] ?",
        r"\d [-–] |\d ?\w* \w+ [-–] ",
    ),
    Rule("-–", r"[-–](?=[01]\d:?[034][05](?![\d:]))", "minus", OFFSET),
    Rule(
        "-–",
        r"[-–](?= ?[01]?\d(?::[034][05])?(?![\d:]| ?[ap]m))",
        "minus",
        r"\b(?i:UTC|GMT) ?",
        r"\d ?\w* \w+ ",
    ),
    Rule(
        [DIGIT],
        rf"(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5]\d))?(?P<half>[ap]){END}(?!\.m)",
        _short_time,
        unless=r"[\w.:]",
    ),
    Rule([DIGIT], r"(\d{1,3}):([0-5]\d):([0-5]\d)(?!:?\d)", _duration),
    Rule(
        [DIGIT],
        rf"(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:\.0++)?)?"
        rf"(?!:?\d)(?:{HALF_DAY})?",
        _time,
        unless=r"\d:",
    ),
    Rule([DIGIT], rf"(?P<hour>1[0-2]|0?[1-9])(?:\.?(?P<minute>[0-5]\d))?{HALF_DAY}", _time),
    Rule(
        [DIGIT],
        r"(?P<hour>0[1-9]|1\d|2[0-3]|[1-9])\.(?P<minute>[0-5][05])(?![\w%]|\.\d)",
        _dotted,
        unless=r"[\w.,]",
    ),
    Rule([DIGIT], r"(\d{1,3}):(\d{1,3})(?![:.,]?\d)", _pair, unless=r"\d:"),
    Rule(
        [DIGIT],
        r"0([1-9])([0-5]\d)(?= (?:hours|hrs))",
        lambda m: "oh " + numbers.pair(*map(int, m.groups())),
    ),
    Rule(":", r":(?=\d)", "to", r"(?<![\d.])\d+(?:\.\d+)?"),
    Rule("z", rf"Z{END}", "U T C", r"\d:\d\d(?:\.\d+)?"),
]
