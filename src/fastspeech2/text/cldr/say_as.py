"""Text read as the kind of thing that SSML's <say-as> declares it to be."""

import re
from collections.abc import Callable

from fastspeech2.text.cldr.numbers import ROMAN, from_roman
from fastspeech2.text.cldr.rule import joined
from fastspeech2.text.cldr.scanner import Scanner
from fastspeech2.text.cldr.table import substitute
from fastspeech2.text.generic.scripts import LETTER


def say_as(scanner: Scanner, kind: str, text: str, format: str) -> str | None:
    """None for an unknown kind. Text that does not fit its kind is read the ordinary way."""
    if kind == "number" and format in KINDS:  # an early draft of SSML, still in use
        kind = format
    if kind not in KINDS:
        return None
    said = KINDS[kind](scanner, text.strip(), format)
    return substitute(scanner.table.respellings, said) if said else _ordinary(scanner, text)


def _ordinary(scanner: Scanner, text: str, format: str = "") -> str:
    said, position = list[str](), 0
    for (start, end), spoken in scanner.scan(text):
        is_pause = said and re.search(r"[,.;:!?()—…。]", text[position:start])
        said.append(f", {spoken}" if is_pause else spoken)
        position = end
    return " ".join(said)


def _characters(scanner: Scanner, text: str, format: str) -> str:
    def name(character: str) -> str:
        if character[0].isalpha():  # with a point, even "a" and "y" are names of letters
            return character.upper() + "."
        return scanner.table.signs.get(character) or _ordinary(scanner, character)

    groups = (joined(*map(name, re.findall(rf"{LETTER}|\S", group))) for group in text.split())
    return " , ".join(filter(None, groups))


def _digits(scanner: Scanner, text: str, format: str) -> str:
    return _characters(scanner, re.sub(r"(?<=\d)-(?=\d)", " ", text), format)


def _arabic(text: str) -> str:
    return str(from_roman(text.upper())) if re.fullmatch(ROMAN, text.upper()) else text


def _cardinal(scanner: Scanner, text: str, format: str) -> str | None:
    numbers = scanner.numbers
    if not (match := re.fullmatch(rf"([-−+]?)({numbers.pattern})", _arabic(text))):
        return None
    number = numbers.parse(match[2])
    said = numbers.cardinal(number) if number.decimals else numbers.spell(int(number.whole))
    return joined(scanner.table.signs.get(match[1].replace("-", "−")), said)


def _ordinal(scanner: Scanner, text: str, format: str) -> str | None:
    match = re.fullmatch(r"(\d{1,6})(\D{0,5})", _arabic(text.removesuffix(".")))
    if not match:
        return None
    said = match[2] and scanner.numbers.suffixed(int(match[1]), match[2], "", "")
    return said or scanner.numbers.spell(int(match[1]), scanner.table.ordinal)


def _fraction(scanner: Scanner, text: str, format: str) -> str | None:
    match = re.fullmatch(r"(?:(\d{1,6})[\s+]+)?(\d{1,6})\s*[/⁄]\s*0*([2-9]|[1-9]\d{1,5})", text)
    return match and scanner.numbers.fraction(match[1] or "", match[2], match[3])


def _date(scanner: Scanner, text: str, format: str) -> str | None:
    order, fields = "".join(dict.fromkeys(re.findall("[dmy]", format))), re.findall(r"\d+", text)
    if re.search(r"[^\d\s./-]", text) or not fields:
        return None
    if len(text) == 8 and text.isdigit() and len(order := order or "ymd") == 3:
        pattern = "".join("(....)" if name == "y" else "(..)" for name in order)
        fields = [*re.findall(pattern, text)[0]]
    order = order or ("ymd" if len(fields[0]) == 4 else "dmy")[: len(fields)]
    if len(fields) != len(order) or max(map(len, fields)) > 4:
        return None
    date = dict(zip(order, fields, strict=True))
    return scanner.dates.say(*(date.get(name, "") for name in "dmy"))


def _time(scanner: Scanner, text: str, format: str) -> str | None:
    match = re.fullmatch(
        r"(?i)(2[0-4]|[01]?\d)(?:[:.h]?([0-5]\d))?(?:[:.]([0-5]\d))? ?(?:([ap])\.? ?m\.?)?", text
    )
    if not match:
        return None
    hour, minute, second = (int(field or 0) for field in match.groups()[:3])
    return scanner.times.say(hour, minute, second, (match[4] or "").lower())


def _duration(scanner: Scanner, text: str, format: str) -> str | None:
    if marked := re.fullmatch(r"PT(?=\d)(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,6})S)?", text):
        return scanner.times.duration(*(int(field or 0) for field in marked.groups()))
    fields = text.split(":")
    order = "".join(dict.fromkeys(re.findall("[hms]", format))) or "hms"[-max(len(fields), 2) :]
    if len(fields) != len(order) or not all(re.fullmatch(r"\d{1,6}", one) for one in fields):
        return None
    counts = dict(zip(order, map(int, fields), strict=True))
    return scanner.times.duration(*(counts.get(name, 0) for name in "hms"))


def _telephone(scanner: Scanner, text: str, format: str) -> str | None:
    return scanner.codes.say(text) if re.fullmatch(r"\(?\+?[-–\d\s()./]+", text) else None


KINDS: dict[str, Callable[[Scanner, str, str], str | None]] = {
    **dict.fromkeys(["characters", "spell-out", "verbatim", "letters"], _characters),
    **dict.fromkeys(["digits", "number_digit"], _digits),
    **dict.fromkeys(["cardinal", "number"], _cardinal),
    **dict.fromkeys(["currency", "unit", "address"], _ordinary),  # these need no declaring
    "ordinal": _ordinal,
    "fraction": _fraction,
    "date": _date,
    "time": _time,
    "duration": _duration,
    "telephone": _telephone,
}
