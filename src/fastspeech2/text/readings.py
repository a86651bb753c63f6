"""How pieces of written text are said. Each rule is a pattern, and a function from match to words.

In what a rule returns, a capital letter stands for that letter's name.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator

from fastspeech2.errors import InputError
from fastspeech2.text import numbers
from fastspeech2.text.lexicon import look_up

Match = re.Match[str]

CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "€": ("euro", "euros", "cent", "cents"),
    "₹": ("rupee", "rupees", "paisa", "paise"),
    "¥": ("yen", "yen", "sen", "sen"),
}
SIGNS = {sign: names[1] for sign, names in CURRENCIES.items()} | {
    "%": "percent",
    "&": "and",
    "@": "at",
    "+": "plus",
    "−": "minus",
    "=": "equals",
    "×": "times",
    "÷": "divided by",
    "±": "plus or minus",
    "<": "less than",
    ">": "greater than",
    "⁄": "over",
    "/": "slash",
    "\\": "backslash",
    "¢": "cents",
    "°": "degrees",
    "§": "section",
    "©": "copyright",
}
# Titles come before a name, so their full stop never ends a sentence.
TITLES = {
    "mr": "mister",
    "mrs": "missus",
    "ms": "miz",
    "dr": "doctor",
    "prof": "professor",
    "st": "saint",
    "mt": "mount",
    "rev": "reverend",
    "gen": "general",
    "capt": "captain",
    "lt": "lieutenant",
    "sgt": "sergeant",
}
ABBREVIATIONS = {
    "e.g": "for example",
    "i.e": "that is",
    "etc": "et cetera",
    "vs": "versus",
    "jr": "junior",
    "sr": "senior",
    "inc": "incorporated",
    "ltd": "limited",
}
STREETS = {"st": "street", "dr": "drive", "ave": "avenue"}
SENTENCE_OPENERS = """A An And As At But Do For He Her His How I If In Is It Its It's My No Now On
Our She So That The Their Then There These They This We What When Where Who Why Yes You""".split()
LONGEST_WORD = 100  # characters
MAGNITUDES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}

NUMBER = r"(?:(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,20})(?:\.\d{1,20}){0,3}|(?<![\w.])\.\d{1,20})"
END = r"(?![A-Za-z\d])"
# An abbreviation takes its full stop along, unless a new sentence seems to follow.
STOP = r"(?:\.(?=[,;:]|\s+(?-i:[a-z\d])))?"


def _money(match: Match) -> str:
    sign, amount, scale = match.groups()
    one, many, cent, cents = CURRENCIES[sign]
    if scale:
        scale = scale.strip().lower()
        return f"{numbers.number(amount)} {MAGNITUDES.get(scale, scale)} {many}"
    whole, _, fraction = amount.partition(".")
    if len(fraction) != 2:
        return f"{numbers.number(amount)} {one if amount == '1' else many}"
    major = f"{numbers.number(whole or '0')} {one if whole == '1' else many}"
    minor = f"{numbers.cardinal(int(fraction))} {cent if fraction == '01' else cents}"
    if fraction == "00":
        return major
    return f"{major} and {minor}" if whole.strip("0") else minor


def _time(match: Match) -> str:
    hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
    if minute or hour > 12:
        clock = numbers.pair(hour, minute)
    else:
        clock = numbers.cardinal(hour) + ("" if half else " o'clock")
    return f"{clock} {half.upper()} M" if half else clock


def _street(match: Match) -> str:
    """After a name, "Dr" is a drive."""
    short, before = match[1].lower(), match.string[max(match.start() - 30, 0) : match.start()]
    return STREETS[short] if re.search(r"\b[A-Z\d]\w* $", before) else TITLES.get(short, short)


def _word(match: Match) -> str:
    """A word as it stands if the lexicon knows it or it can be sounded out; otherwise spelled."""
    word = match[0]
    if len(word) == 1 and word != "a" and word != "A":
        return word.upper()
    if look_up(word.lower()):
        return word.lower()
    if short := re.fullmatch(r"([A-Z]{2,})'?s", word):
        return (
            " ".join(short[1]) + "'s" if not look_up(short[1].lower()) else f"{short[1]}'s".lower()
        )
    if len(parts := re.split(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", word)) > 1:
        return " ".join(spoken for part in parts for _, spoken in scan(part))
    if (word.isupper() and len(word) <= 4) or not re.search("[aeiouy]", word, re.IGNORECASE):
        return " ".join(word.upper().replace("'", ""))
    return word.lower()


def _other(match: Match) -> str:
    """Signs are named. Punctuation and pictures say nothing."""
    character = match[0]
    category = unicodedata.category(character)
    if character in SIGNS:
        return SIGNS[character]
    if category in ("Sc", "Sm") and not character.isascii():
        return unicodedata.name(character).lower().removesuffix(" sign").replace("-", " ")
    return ""


def _any(words: dict[str, str]) -> str:
    return "|".join(map(re.escape, words))


HALF_DAY = rf"\s?([ap])\.?m{END}{STOP}"
RULES: list[tuple[str, Callable[[Match], str]]] = [
    # The rest of a number too long for one word.
    (r"(?<=\d)\d{1,20}", lambda m: numbers.digits(m[0])),
    (r"(?<=\d)\.(?=\d)", lambda m: "point"),
    (
        rf"(?i)([$£€₹¥])({NUMBER})(?:( (?:thousand|[mb]illion|trillion)|bn|[kmb]){END})?",
        _money,
    ),
    (rf"(?i)(?<![\d:])([01]?\d|2[0-3]):([0-5]\d)(?![\d:]\d|\d)(?:{HALF_DAY})?", _time),
    (rf"(?i)(1[0-2]|[1-9])(){HALF_DAY}", _time),
    (
        r"(?:\d-)?(?:\d{3}-){1,2}\d{4}(?!\d)",
        lambda m: numbers.digits(m[0].replace("-", "")),
    ),
    (r"(\d{1,3})⁄(\d{1,3})(?!\d)", lambda m: numbers.fraction(m[1], m[2])),
    (rf"(?i)({NUMBER})(?:st|nd|rd|th){END}", lambda m: numbers.ordinal(m[1])),
    (rf"(1\d\d0|20\d0|\d0)'?s{END}", lambda m: numbers.plural(numbers.year(int(m[1])))),
    (r"(?:1[1-9]|20)\d\d(?![\d%]|[.,]\d)", lambda m: numbers.year(int(m[0]))),
    (NUMBER, lambda m: numbers.number(m[0])),
    (r"""(?<![^\s(\[=,:;"'“$£€])[-–](?=[$£€₹¥]?\.?\d)""", lambda m: "minus"),
    (r"(?<=\d)–(?=[$£€₹¥]?\d)", lambda m: "to"),
    (r"#(?=\d)|No\.(?= ?\d)", lambda m: "number"),
    (r"(?<=[A-G])#", lambda m: "sharp"),
    (r"~(?= ?[$£€₹¥]?\d)", lambda m: "about"),
    (r"(?<=\d)\*(?=\d)|(?<=\d )\*(?= \d)", lambda m: "times"),
    (r"(?<=\w)\^(?=-?\w)", lambda m: "to the power of"),
    (rf"° ?([CF]){END}", lambda m: "degrees " + {"C": "celsius", "F": "fahrenheit"}[m[1]]),
    (rf"(?i:(st|dr))(?=\.\s+(?:{'|'.join(SENTENCE_OPENERS)})\s)", _street),
    (
        rf"(?=[A-Z])(?!MS|MT|ST|GEN|REV|Gen |Rev )((?i:{_any(TITLES)}))(?:\.\s*|\s+)(?=[A-Z])",
        lambda m: TITLES[m[1].lower()],
    ),
    (rf"(?i)(mrs?){END}\.?", lambda m: TITLES[m[1].lower()]),
    (rf"(?i)({_any(STREETS)}){END}(?!'){STOP}", _street),
    (r"(?i)(e\.g|i\.e|vs)\.", lambda m: ABBREVIATIONS[m[1].lower()]),
    (rf"(?i)({_any(ABBREVIATIONS)}){END}(?!'){STOP}", lambda m: ABBREVIATIONS[m[1].lower()]),
    (rf"[A-Za-z](?:\.[A-Za-z]{END})+{STOP}", lambda m: " ".join(m[0].upper().replace(".", ""))),
    (r"(?<=[a-z\d]{2})\.(?=[a-z]{2})", lambda m: "dot"),
    (r"[A-Za-z]+(?:'[A-Za-z]+)*", _word),
    (r"(?s).", _other),
]
_RULES = [(re.compile(pattern), read) for pattern, read in RULES]


def scan(text: str, position: int = 0) -> Iterator[tuple[tuple[int, int], str]]:
    """The span and the words of everything that is said in text made of `plain` characters."""
    while position < len(text):
        if text[position].isspace():
            position += 1
            continue
        match, read = next((m, r) for pattern, r in _RULES if (m := pattern.match(text, position)))
        if len(match[0].rstrip()) > LONGEST_WORD:
            raise InputError(f"the word {match[0][:20]}... is over {LONGEST_WORD} characters long")
        if spoken := read(match):
            yield (position, position + len(match[0].rstrip())), spoken
        position = match.end()
