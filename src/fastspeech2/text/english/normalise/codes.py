"""Numbers that name a thing rather than count it: phones, codes, rooms, houses and versions."""

import re

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.context import is_plural, word_after
from fastspeech2.text.english.normalise.places import AFTER_STATE, STREET_NAME
from fastspeech2.text.english.normalise.rule import (
    DIGIT,
    END,
    IN_SENTENCE,
    Match,
    Rule,
    ahead,
    behind,
)
from fastspeech2.text.english.normalise.years import is_counted

CALL = (
    r"\b(?i:(?:(?:call|diall?)(?:ed|ing|s)?|text|phon(?:e[ds]?|ing)|tel|fax)"
    r"(?: (?:us|me|back) (?:at|on))?"
    r"|(?:reach|contact) (?:us|me) (?:at|on)|(?:my|your|his|her|our|phone) number is)[.:]? "
)
CODE = (
    r"\b(?i:(?:pass|post)?code|pin|otp|zip|cvv|id|box|ext\.?|extension"
    r"|(?:account|booking|card|case|confirmation|invoice|order|phone|policy|reference|serial"
    r"|ticket|tracking)(?: (?:number|no\.)|(?= ?#))|(?:four|4) digits)(?: is| are)?:? ?#?"
)
RECORD = r"\b(?i:account|booking|confirmation|invoice|order|reference|ticket):? "
LABEL = (
    r"\b(?i:rte\.?|rt\.|ste\.?|rm\.?|rooms?|rooms \d+ (?:and|to)|suite|apartment|apt\.?"
    r"|unit|flight|route|highway|hwy\.?|interstate|gate|bus"
    r"|boeing|error|http|form|channel|exhibit(?: no\.)?|rtx|gtx|sr|cr|flight [a-z]{2}) #?"
    r"|(?<![A-Za-z])[A-Z]{1,3}-?"
)
NUMBERED = (
    r"\b(?i:act|book|chapters?|chap\.|ch\.?|day|disc|episodes?|ep\.?|exercise|figure|issue|lecture|lesson"
    r"|level|module|page|part|phase|question|round|scene|season|section|session|slide|stage|step|tip"
    r"|track|unit|vol\.?|volume|week) #?(?:\d\d?(?:[-–]| (?:and|to) ))?"
)
SOFTWARE = (
    r"(?:\b(?:[vV]|(?i:versions?|python|ios|macos|android|ubuntu|release|sections?|node(?:\.js)?|ruby|php|perl"
    r"|go|rust|java|django|numpy|pandas|torch|cuda|linux|kernel|debian|alpine|kubernetes|cmake|gcc|git|lua"
    r"|kotlin|swift|scala|dart|flutter|react|vue|angular|windows|glibc|figure|table|exercise"
    r"|chapter) ?v?"
    r"|[A-Z][a-z]+[A-Z][A-Za-z]{2,} )(?:(?:[<>=~]=|≥) ?)?|[a-z][<>=~]=)"
    r"(?:\d+\.[\d.x]+\+?(?:,? (?:or|and|to|through) |, | ?[-–/] ?))*"
)
AIRLINER = r"(?i:max|dreamliner|jumbo|jet|jetliner|airliner|freighter|program(?:me)?|fleet)"
STANDARD = r"\b(?:ISO|IEC|EN|DIN|BS|FIPS) "
DONE = r"(?![\d%]|[.,-]\d)"


def say_groups(written: str) -> str:
    """Digit by digit, with a pause between groups."""
    groups = re.findall(r"\d+", written)
    said = [numbers.digits(group) for group in groups]
    area = 1 if groups[0] == "1" else 0
    if len(groups) > 1 and groups[area] == "800":
        said[area] = "eight hundred"
    return "plus " * ("+" in written) + " , ".join(said)


def _groups(match: Match) -> str:
    return say_groups(match[0])


def _long_groups(match: Match) -> str | None:
    return _groups(match) if 8 <= sum(map(str.isdecimal, match[0])) <= 20 else None


def _local_number(match: Match) -> str | None:
    """555-0142, but 500-1000 is a range."""
    is_range = match[2][0] != "0" and (
        is_counted(match) or int(match[1]) % 25 + int(match[2]) % 10 == 0
    )
    return _groups(match) if behind(match, CALL) or not is_range else None


def _code(match: Match) -> str | None:
    return None if is_counted(match) or is_plural(word_after(match)) else _groups(match)


def _label(match: Match) -> str | None:
    return None if is_counted(match) else numbers.label(match[0])


def _airliner(match: Match) -> str | None:
    """A Boeing and its variant: 737, 787-9, 777x."""
    is_count = not match[2] and (is_counted(match) or is_plural(word_after(match)))
    is_named = behind(match, rf"\bBoeing\b{IN_SENTENCE}") and not is_count
    if not (is_named or ahead(match, rf" {AIRLINER}")):
        return None
    variant = f" dash {numbers.label(match[2])}" if match[2] else " X" * bool(match[3])
    return numbers.label(match[1]) + variant


def _version(match: Match) -> str:
    return " point ".join(map(numbers.number, match[0].split(".")))


def _network_address(match: Match) -> str:
    return " dot ".join(map(numbers.digits, match[0].split(".")))


RULES = [
    Rule([DIGIT], r"\d{1,10}", _groups, r"\d"),  # the rest of a number too long for one word
    Rule(
        "+",
        r"\+\d{1,15}(?:(?:[.-]| |(?=\()|(?<=\)))\(?\d{1,8}(?:\)(?=.?\d))?){0,5}(?!\d)",
        _long_groups,
    ),
    Rule(
        [DIGIT, "("],
        r"(?:1(?:[.-]| ))?(?:\(\d{3}\)(?:-| )?|\d{3}(?:[.-]| ))\d{3}(?:[.-]| )\d{4}(?![\d]|-\d)",
        _groups,
    ),
    Rule([DIGIT], r"1-8\d\d(?=-[A-Z\d])(?!-\d{3}-\d)", _groups),
    Rule([DIGIT], r"0\d{2,4}(?: \d{3,6}){1,2}(?!\d)", _long_groups, unless=r"[\d.,:]"),
    Rule([DIGIT], rf"(\d{{3}})-(\d{{4}}){DONE}", _local_number, unless=r"\d-"),
    Rule(
        [DIGIT],
        rf"\d{{4}}(?: \d{{4}}){{3}}{DONE}",
        lambda m: None if m[0][:2] in ("19", "20") else _groups(m),
    ),
    Rule([DIGIT], rf"\d{{5}}-\d{{4}}{DONE}|\d{{1,7}}(?:-\d{{1,7}}){{2,5}}{DONE}", _long_groups),
    Rule([DIGIT], rf"\d{{3}} \d{{4}}{DONE}", _code, CALL),
    Rule([DIGIT], rf"[1-9]\d{{1,7}}-0\d{{3,7}}{DONE}", _groups),  # no range ends in a padded number
    Rule([DIGIT], rf"\d{{3,15}}(?:-\d{{3,8}})?{DONE}", _code, f"{CALL}|{CODE}"),
    Rule([DIGIT], rf"\d{{5,15}}{DONE}", _code, f"{RECORD}|#|{AFTER_STATE}"),
    Rule("x", r"x(\d{1,6})\b", lambda m: f"extension {numbers.digits(m[1])}", r"\d[-.]\d{4},? ?"),
    Rule(
        ".",
        r"\.(\d{2,3})(?=(?: |-)(?i:cal|rifle|revolver|pistol|magnum|special))",
        lambda m: numbers.label(m[1]),
        unless=r"[\w.]",
    ),
    Rule([DIGIT], r"\d{4}\.\d{4,5}(?!\d)", _groups, r"\b(?i:arxiv):? ?"),
    Rule([DIGIT], r"911(?= (?:call|operator|dispatch|emergency|system|service))", _groups),
    Rule(
        [DIGIT],
        r"(\d{3,4})-(\d\d?)(?!\d)",
        lambda m: " dash ".join(map(numbers.label, m.groups())),
        STANDARD,
    ),
    Rule(
        [DIGIT],
        r"(\d{3,4})'s\b",
        lambda m: numbers.label(m[1]) + "'s",
        r"(?<![A-Za-z])[A-Z]{1,3}-?",
    ),
    Rule([DIGIT], r"(?:256|384|512)(?!\d)", _label, r"\b(?i:sha|aes)-?"),
    Rule([DIGIT], rf"(7[0-8]7)(?:-(\d{{1,3}})|([xX]))?{DONE}(?![a-z])", _airliner),
    Rule([DIGIT], r"3[0-8]\d(?=-\d00\b|-1000\b)", _label, r"\bA"),  # an Airbus
    Rule([DIGIT], rf"\d{{3,15}}{DONE}(?!s\b)", _label, LABEL),
    Rule([DIGIT], r"0{1,2}([1-9]\d?)(?!\d|[,:/]\d)", lambda m: numbers.number(m[1]), NUMBERED),
    Rule(
        "s",
        r"[Ss](\d\d?) ?[Ee](\d{1,3})\b",
        lambda m: "season {} episode {}".format(*(numbers.cardinal(int(n)) for n in m.groups())),
        unless=r"\w",
    ),
    Rule([DIGIT], r"([1-9]\d{3})(?=[x×]\d{3,4}\b)", lambda m: numbers.label(m[0])),  # a screen
    Rule([DIGIT], rf"\d{{3,5}}(?=[A-Z]? {STREET_NAME})", lambda m: numbers.label(m[0])),
    Rule([DIGIT], r"401(?=\(?k\b)|(?:360|480|720|1080|1440|2160)(?=p\b)", _label),
    Rule([DIGIT], r"\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)", _network_address, unless=r"[vV.]"),
    Rule([DIGIT], r"\d{1,4}(?:\.\d{1,4}){2,3}(?!\d)", _version),
    Rule(
        [DIGIT],
        r"\d{1,3}\.[1-9]\d(?![\d%])",
        lambda m: None if is_counted(m) else _version(m),
        SOFTWARE,
    ),
    Rule(
        [DIGIT],
        r"\d\d?\.[1-9]\d(?= (?:release|onwards?|(?:and|or) (?:later|newer|earlier))\b)",
        _version,
    ),
    Rule(
        ".",
        r"\.(\d{1,4})(?!\.?\d)",
        lambda m: f"point {numbers.label(m[1])}",
        r"(?<![\w.])[A-Z]{1,3}",
    ),
    Rule("v", r"[vV]\.?(?=\d{1,4}\.\d)", "version", unless=r"\w|[Vv]ersion "),
    Rule(".", rf"\.(?=\d|x{END})", "point", r"\d"),
]
