"""Odds, innings, records and the minutes of a match."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.rule import DIGIT, IN_SENTENCE, Match, Rule, ahead, behind

DONE = r"(?![\w%]|[.,:/-]\d)"
BETTING = (
    rf"\b(?i:odds|bet|backed|bookmakers?|bookies|favou?rites?|outsiders?|priced)\b{IN_SENTENCE}"
)
PRICED = r" (?:odds|on\b(?! \w)|against|(?:joint-)?favou?rite|shot|outsider|chance|to win|winner)"
BATTING = (
    r"\b(?i:were|reached|on|declared|made|posted|scored|slumped to|are|at|for|finished|took"
    r"|figures of) "
)
CRICKET = (
    r"(?:(?i:overs|stumps|at lunch|at tea|innings|wickets?|bowl(?:ed|er|ing)|batt(?:ed"
    r"|ing)|batsm[ae]n|cricket)|Test|ODI|T20)\b"
)
FOOTBALL = (
    rf"\b(?i:scored?|goals?|minutes?|equali[sz]\w+|booked|penalty|sent off|header)\b{IN_SENTENCE}"
)


def _odds(match: Match) -> str | None:
    is_price = ahead(match, PRICED) or (behind(match, BETTING) and not ahead(match, " of"))
    if is_price or (match[2] == "1" and behind(match, r"\bat ") and not ahead(match, " [A-Z]")):
        return f"{numbers.number(match[1])} to {numbers.number(match[2])}"
    return None


def _innings(match: Match) -> str | None:
    """Runs for wickets, or a bowler's wickets for runs."""
    is_cricket = ahead(
        match, rf"(?: \(?[\w.]{{1,12}}(?<!\.)){{0,3}}? (?:{CRICKET}|declared)"
    ) or behind(match, rf"\b{CRICKET}{IN_SENTENCE}")
    is_total = int(match[1]) > 30 and match[2] == "/" and not ahead(match, " ?(?:=|is|equals)")
    if (
        is_cricket
        or (is_total and behind(match, BATTING))
        or behind(match, r"\b(?:took|figures of) ")
        and int(match[3]) > 12
    ):
        return f"{numbers.number(match[1])} for {numbers.number(match[3])}"
    return None


def _minute(match: Match) -> str | None:
    """45+2' and "the 90' minute", or the time of a goal."""
    said = " plus ".join(numbers.number(part) for part in match.groups() if part)
    is_added = "+" in match[0]
    if ahead(match, " min"):
        return said if is_added else numbers.ordinal(match[1])
    is_time = is_added or (
        behind(match, FOOTBALL) and not ahead(match, " (?:from|away|long|out|wide)")
    )
    return f"{said} minutes" if is_time else None


RULES = [
    Rule([DIGIT], rf"([1-9]\d{{0,3}})/([1-9]|1\d|[23]0){DONE}", _odds, unless=r"[\d/.]"),
    Rule(
        [DIGIT],
        rf"([1-9]\d\d?|\d(?=.\d\d))([/-])(\d|(?<!\d\d.)\d{{2,3}}){DONE}",
        _innings,
        unless=r"[\d/.-]",
    ),
    Rule(
        [DIGIT],
        r"([1-9]\d?|1[0-2]\d)(?:'\+(\d\d?)'?|\+(\d\d?)'|')(?![\w']| ?\d)",
        _minute,
        unless=r"[\d.']",
    ),
    Rule(
        ".",
        r"\.([1-9]\d\d)(?!\d)",
        lambda m: numbers.label(m[1]),
        r"\b(?i:batting|batted|bats|hitting|hit|average of|slugging) ",
    ),
    Rule(  # the time of a race
        [DIGIT],
        rf"(\d\d?):([0-5]\d)\.(\d\d?){DONE}",
        lambda m: f"{numbers.pair(int(m[1]), int(m[2]))} point {numbers.digits(m[3])}",
        unless=r"[\d:]",
    ),
]
