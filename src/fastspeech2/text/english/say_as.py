"""Text read as the kind of thing that SSML's <say-as> declares it to be."""

import re
from collections.abc import Callable

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise import (
    british,
    codes,
    dates,
    places,
    roman,
    times,
    units,
    web,
)
from fastspeech2.text.english.normalise.rule import table
from fastspeech2.text.english.normalise.scanner import scan
from fastspeech2.text.english.normalise.unit_names import UNITS, plural

CHARACTERS = (
    web.MARKS
    | table(
        """! exclamation mark, ; semicolon, ' apostrophe, " quote, “ quote, ” quote, * asterisk,
        ( left parenthesis, ) right parenthesis, [ left bracket, ] right bracket, { left brace,
        } right brace, < less than, > greater than, ^ caret, | vertical bar, $ dollar sign,
        & ampersand, – dash, — dash, … ellipsis"""
    )
    | {",": "comma"}
)
NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d+)"
SIGNS = {"": "", "+": "plus ", "-": "minus ", "−": "minus "}
UNIT_NAMES = {
    form: name
    for name in (*UNITS.values(), *units.PERIODS, "cup", "pint", "metre", "litre", "ton")
    for form in (name, plural(name))
}
MONTH_NUMBERS = {name[:3]: str(n) for n, name in enumerate(dates.MONTHS, 1)}


def say_as(kind: str, text: str, format: str | None = None, is_british: bool = False) -> str:
    """The words for `plain` text, as `scan` writes them.

    Text that does not fit the kind, and any text of an unknown kind, is read the ordinary way.
    """
    read, text, format = KINDS.get(kind.lower()), text.strip(), (format or "").lower()
    if is_british and read is _date and not format and re.fullmatch(r"\d\d?\W\d\d?(\W\d+)?", text):
        format = "dmy"[: len(re.findall(r"\d+", text))]
    said = (read and read(text, format)) or _ordinary(text, is_british)
    return british.reword(said) if is_british else said


def _ordinary(text: str, is_british: bool = False) -> str:
    said: list[str] = []
    position = 0
    for (start, end), spoken in scan(text, 0, is_british):
        if said and re.search(r"[,.;:!?()—…]", text[position:start]):
            said.append(",")
        said.append(spoken)
        position = end
    return " ".join(said)


def _characters(text: str, format: str) -> str:
    def name(character: str) -> str:
        if character.isascii() and character.isalpha():
            return character.upper()
        return CHARACTERS.get(character) or _ordinary(character)

    groups = (" ".join(filter(None, map(name, group))) for group in text.split())
    return " , ".join(filter(None, groups))


def _digits(text: str, format: str) -> str | None:
    if not re.fullmatch(r"[\d\s,-]+", text):
        return _ordinary(
            re.sub(r"\d", r" \g<0> ", text.replace("-", " ")).replace(" . ", " point ")
        )
    return " , ".join(filter(None, map(numbers.digits, re.split(r"[\s-]+", text))))


def _from_roman(text: str) -> str:
    return str(numbers.from_roman(text)) if re.fullmatch(roman.NUMERAL, text.upper()) else text


def _cardinal(text: str, format: str) -> str | None:
    match = re.fullmatch(rf"([-+−]?)({NUMBER}(?:\.\d+)?|\.\d+)", _from_roman(text))
    return match and SIGNS[match[1]] + numbers.number(re.sub(r"^0+(?=\d)", "", match[2]))


def _number(text: str, format: str) -> str | None:
    """An early draft of SSML, still in use, gave the kind of number as its format."""
    return (KINDS[format] if format in ("ordinal", "digits", "telephone") else _cardinal)(text, "")


def _ordinal(text: str, format: str) -> str | None:
    match = re.fullmatch(rf"(?i)({NUMBER})(?:st|nd|rd|th|\.)?", _from_roman(text))
    return match and numbers.ordinal(match[1].lstrip("0") or "0")


def _fraction(text: str, format: str) -> str | None:
    match = re.fullmatch(r"([-−]?)(?:(\d{1,9})[\s+-]+)?(\d{1,9})\s*[/⁄]\s*(\d{1,9})", text)
    if not match:
        return None
    sign, whole, top, bottom = match.groups()
    said = numbers.mixed(whole, top, bottom) if whole else numbers.fraction(top, bottom)
    return SIGNS[sign] + said


def _date(text: str, format: str) -> str | None:
    order = "".join(dict.fromkeys(re.findall("[dmy]", format)))
    fields = re.findall(r"[a-z]+|[\d?]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text.lower()))
    if len(fields) == 1 and (len(order) > 1 or (not order and len(text) == 8)):
        order = order or "ymd"
        year = len(text) - 2 * len(order) + 2  # digits, when nothing separates the fields
        pattern = "".join(rf"([\d?]{{{max(year, 2) if f == 'y' else 2}}})" for f in order)
        match = re.fullmatch(pattern, text)
        fields = list(match.groups()) if match else []
    if not order and fields:
        order = ("ymd" if len(fields[0]) == 4 else "mdy")[: len(fields)]
    if len(fields) != len(order):
        return None
    date = {name: field.strip("?") for name, field in zip(order, fields, strict=True)}
    if (month := date.get("m", "")) in dates.MONTHS or month in dates.SHORT_MONTHS:
        date["m"] = MONTH_NUMBERS[month[:3]]
    if not all(re.fullmatch(r"\d{0,4}", field) for field in date.values()):
        return None
    return dates.say_date(*(date.get(name, "") for name in "mdy"))


def _time(text: str, format: str) -> str | None:
    if re.search(r"""['"]""", text):  # Amazon Polly's 1'21"
        return _duration(text, "")
    match = re.fullmatch(
        r"(?i)(\d\d?)(?:[:.]?([0-5]\d))?(?:[:.]([0-5]\d))?\s*(?:([ap])\.?m?\.?)?", text
    )
    if not match or int(match[1]) > 24:
        return None
    hour, minute, second = (int(field or 0) for field in match.groups()[:3])
    half = match[4] or ""
    if (half or format == "hms12") and not 0 < hour <= 12:
        hour, half = hour % 12 or 12, "p" if 12 < hour < 24 else "a"
    said = times.say_time(hour, minute, second, half)
    return said.replace("o'clock", "hundred") if format == "hms24" else said


def _duration(text: str, format: str) -> str | None:
    marked = re.fullmatch(r"PT(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})S)?", text) or re.fullmatch(
        r"""()(?:(\d{1,6})')?\s*(?:(\d{1,6})")?""", text
    )
    if marked and any(marked.groups()):
        return times.say_duration(*(int(field or 0) for field in marked.groups()))
    if format.endswith(":ms") and (match := re.fullmatch(r"(.+):(\d{1,3})", text)):
        rest, n = _duration(match[1], format.removesuffix(":ms")), int(match[2])
        last = f"and {numbers.cardinal(n)} millisecond{'s' * (n != 1)}"
        return rest and f"{rest.replace(' and ', ' ')} {last}"
    fields = text.split(":")
    order = "".join(dict.fromkeys(re.findall("[hms]", format))) or "hms"[-max(len(fields), 2) :]
    if len(fields) != len(order) or not all(re.fullmatch(r"\d{1,6}", field) for field in fields):
        return None
    counts = dict(zip(order, map(int, fields), strict=True))
    return times.say_duration(*(counts.get(name, 0) for name in "hms"))


def _telephone(text: str, format: str) -> str | None:
    if not re.search(r"\d", text):
        return None
    text = re.sub(r"^(1?)(\d{3})?(\d{3})(\d{4})$", r"\1 \2 \3 \4", text)
    said = []
    for part in re.findall(r"\+?\d[\d\s().-]*|[A-Za-z]+|[*#]", text):
        if part.lower() in ("x", "ext", "extension"):
            said.append("extension")
        elif part.isalpha():
            said.append(_ordinary(part))
        else:
            said.append({"*": "star", "#": "pound"}.get(part) or codes.say_groups(part))
    return " , ".join(said).replace("extension ,", "extension")


def _unit(text: str, format: str) -> str | None:
    """Written against its number, even "in" is a unit. The number decides its plural."""
    if not (match := re.fullmatch(r"([-+−]?[\d,.]+(?:[\s+]\d+)?(?:/\d+)?)\s*([^\d\s]\D*)", text)):
        return None
    number, unit = match.groups()
    if not (amount := _cardinal(number, "") or _fraction(number, "")):
        return None
    is_one = bool(re.fullmatch(r"1|\d+/\d+", number))
    if name := UNIT_NAMES.get("second" if unit == "s" else unit.lower()):
        return f"{amount} {name if is_one else plural(name)}"
    placeholder, gap = "1" if is_one else "2", "" if unit == "in" else " "
    return " ".join([amount, *_ordinary(placeholder + gap + unit).split()[1:]])


def _currency(text: str, format: str) -> str | None:
    """An amount such as 99.9 has ninety cents."""
    padded = re.sub(r"(?<=\d\.\d)(?= ?(?:[A-Z]{3}|\W)?$)", "0", text)
    return None if padded == text else _ordinary(padded)


def _address(text: str, format: str) -> str:
    """The house number, the street, the state and the ZIP code are known by their places."""
    text = re.sub(r"^\d{3,5}\b", lambda house: numbers.label(house[0]), text)
    text = re.sub(r"\b\d{5}(?:-\d{4})?$", lambda code: codes.say_groups(code[0]), text)
    street = rf"^([^,]*\w )({'|'.join(places.STREETS).upper()})(?: ([NS]?[EW]|[NS]))?(?=,)"
    text = re.sub(street, _street, text)
    return _ordinary(re.sub(r"\b[A-Z]{2}\b(?=,?(?:\s+[a-z]|$))", _state, text))


def _street(match: re.Match[str]) -> str:
    kind = places.STREETS[match[2].lower()]
    return f"{match[1]}{kind} {units.COMPASS.get(match[3], '')}".rstrip()


def _state(match: re.Match[str]) -> str:
    return places.STATES.get(match[0], match[0])


KINDS: dict[str, Callable[[str, str], str | None]] = {
    **dict.fromkeys(
        ["characters", "spell-out", "verbatim", "letters", "alphanumeric"], _characters
    ),
    **dict.fromkeys(["digits", "number_digit"], _digits),
    "cardinal": _cardinal,
    "number": _number,
    "ordinal": _ordinal,
    "fraction": _fraction,
    "date": _date,
    "time": _time,
    "duration": _duration,
    "telephone": _telephone,
    "currency": _currency,
    "interjection": lambda text, format: None,
    "name": lambda text, format: _ordinary(text.title() if text.isupper() else text),
    **dict.fromkeys(["expletive", "bleep"], lambda text, format: "bleep"),  # a tone covers it
    "unit": _unit,
    "address": _address,
}
