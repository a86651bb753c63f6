"""Where British readings differ: rules that are tried first, and a rewording of any reading."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise import dates
from fastspeech2.text.english.normalise.rule import DIGIT, Match, Rule, any_of, compiled

MULTIPLIER = any_of(numbers.SCALES)
SMALL = any_of([*numbers.ONES[1:], *numbers.TENS, *numbers.ORDINALS.values(), "twentieth"])
SMALL += r"(?:h|th)?\b|(?:thir|for|fif|six|seven|eigh|nine)tieth"
DAY = rf"(?:(?:twenty|thirty) )?{any_of(numbers.ordinal(str(n)) for n in (*range(1, 21), 30))}"
DIGIT_NAME = any_of(numbers.ONES[:10])
# American words, and what replaces them.
WORDINGS = [
    (rf"(?<=hundred) (?={SMALL})", " and "),
    (rf"(?:(?<=thousand)|(?<=illion)) (?={SMALL})(?!(?:\w+ ){{1,2}}{MULTIPLIER}\b)", " and "),
    (rf"^({any_of(dates.MONTHS)}) ({DAY})\b", r"the \2 of \1"),
    (r"^zero(?= point)", "nought"),
    (rf"^zero(?= {DIGIT_NAME} .* , )", "oh"),  # a telephone number
    (r"\bZ\b", "zed"),
]
FOOTBALL = r"\b(?i:won|win|wins|lost|beat|beaten|drew|draw|lead|led|victory|defeat)\b[^.?!\d]{1,40}"


def reword(said: str) -> str:
    """An American reading in British words: one hundred and five, the third of April, zed."""
    for pattern, replacement in WORDINGS:
        said = compiled(pattern).sub(replacement, said)
    return said


def _goals(match: Match) -> str:
    return " ".join(numbers.number(goals).replace("zero", "nil") for goals in match.groups())


def _day(match: Match) -> str | None:
    day = dates.day_after_month(match)
    return day and f"the {day}"


GOALS = r"(\d)[-–](\d)(?![\w%]|[.,:/-]\d)"
RULES = [
    *dates.numeric_rules(is_day_first=True),
    dates.DAY_AFTER_MONTH._replace(say=_day),
    Rule([DIGIT], GOALS, _goals, FOOTBALL),
    Rule([DIGIT], rf"{GOALS}(?= (?:win|draw|defeat|victory|loss|lead|up|down)\b)", _goals),
    Rule(
        [DIGIT],
        r"(\d\d?) ?st\b(?<![^1]1st)",
        lambda m: f"{numbers.number(m[1])} stone",
        r"\bweigh\w* ",
    ),
    Rule(
        "#", r"#(?![\w#]| ?\d| of\b)", "hash", r"(?:\b(?i:press(?:ing)?|dial|the|by|then)) |\*\d+"
    ),
]
