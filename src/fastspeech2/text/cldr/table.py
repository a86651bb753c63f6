"""A language's table. docs/languages.md describes its keys."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from babel import Locale

TABLES = Path(__file__).parent / "tables"
# How a condition is matched. Every other condition must match the whole of its field.
ANCHORED = {
    "before": r"(?:^| )(?:{})$",
    "after": r"^(?:{})(?: |$)",
    "words": r"(?:^| )(?:{})(?: |$)",
}
FOUR_LETTER_MONTHS = ("febr", "sept")

Pairs = dict[str, str]
Substitutions = list[tuple[str, str]]


@cache
def _condition(name: str, pattern: str) -> re.Pattern[str]:
    return re.compile(ANCHORED.get(name, "^(?:{})$").format(pattern), re.IGNORECASE)


def holds(name: str, pattern: str, value: object) -> bool:
    """Whether a field, such as the words `before` a number, matches a pattern of the table."""
    return bool(_condition(name, pattern).search(str(value)))


def mentions(pattern: str, words: str) -> bool:
    """Whether a pattern of the table matches anywhere among some words."""
    return holds("words", pattern, words)


class Choices(list[dict[str, str]]):
    """Templates, each under the key `say`, with patterns that the fields must match."""

    def say(self, **given: object) -> str | None:
        """The first template whose patterns all match, filled in with the fields."""
        for choice in self:
            conditions = (item for item in choice.items() if item[0] != "say")
            if all(holds(name, pattern, given.get(name, "")) for name, pattern in conditions):
                return choice["say"].format_map(given)
        return None


@dataclass(frozen=True)
class Table:
    locale: Locale
    script: str  # the first word of its letters' Unicode names
    foreign: str
    ticked: str
    struck_out: str
    chapters: str
    parts: str
    unnumbered_chapters: str
    chapter_example: str
    heading_numbers: list[str]
    conjunctions: str
    open_question: str
    openers: str
    suffixes: str
    time_suffixes: str
    time_cues: str
    date_cues: str
    digit_cues: str
    money: str
    joiners: Pairs
    signs: Pairs
    scales: Pairs
    currencies: Pairs
    unit_symbols: Pairs
    unit_names: Pairs
    abbreviations: Pairs
    final_abbreviations: Pairs
    labels: Pairs
    cardinal: Choices
    suffixed: Choices
    fraction: Choices
    time: Choices
    range: Choices
    roman: Choices
    ordinal: str
    period: Choices = field(default_factory=Choices)
    infix: Choices = field(default_factory=Choices)
    mixed: Choices = field(default_factory=Choices)
    unit_forms: Choices = field(default_factory=Choices)
    unit_homographs: Choices = field(default_factory=Choices)
    telephone: str = "(?!)"
    duration_cues: str = "(?!)"
    minute_cues: str = "(?!)"
    inch_cues: str = "(?!)"
    homographs: str = ""
    rates: str = "(?!)"
    optional_endings: str = "(?!)"
    hour_letters: str = "(?!)"
    millions: str = "(?!)"
    decimal_digits: int = 1
    telephone_digits: int = 1
    ambiguous_abbreviations: Choices = field(default_factory=Choices)
    compass: Pairs = field(default_factory=dict)
    titles: Pairs = field(default_factory=dict)
    compound_abbreviations: Pairs = field(default_factory=dict)
    number_rules: list[list[str]] = field(default_factory=list)
    respellings: Substitutions = field(default_factory=list)
    pronunciations: Substitutions = field(default_factory=list)

    @cached_property
    def months(self) -> list[str]:
        return [*self.locale.months["format"]["wide"].values()]


def substitute(substitutions: Substitutions, text: str) -> str:
    for pattern, replacement in substitutions:
        text = re.sub(pattern, replacement, text)
    return text


def short_names(names: Any) -> Pairs:
    """The full name for each of CLDR's abbreviations of months or days, without its point."""
    short, full = names["format"]["abbreviated"], names["format"]["wide"]
    return {short[n].rstrip(".॰"): full[n] for n in full if short[n] != full[n]}


def short_months(locale: Locale) -> Pairs:
    """The full name for each usual abbreviation of a month, in lower case."""
    own = {
        name[:size].lower(): name
        for name in locale.months["format"]["wide"].values()
        for size in (3, 4)
        if name.isascii() and (size == 3 or name[:size].lower() in FOUR_LETTER_MONTHS)
    }
    return own | {short.lower(): name for short, name in short_names(locale.months).items()}


@cache
def dialects(language: str) -> Pairs:
    """The CLDR locale for each code of espeak-ng that a table serves. The first is the default."""
    return _read(language)["dialects"] if language in languages() else {}


@cache
def languages() -> list[str]:
    return sorted(path.stem for path in TABLES.glob("*.toml"))


def load(language: str, dialect: str) -> Table:
    given = dict(_read(language))
    locale = Locale.parse(given.pop("dialects")[dialect])
    months = [*locale.months["format"]["wide"].values(), *short_months(locale)]
    lists = {name: "|".join(words.split()) for name, words in given.pop("lists").items()}
    lists["months"] = "|".join(months)

    def expand(value: Any) -> Any:
        if isinstance(value, str):
            return re.sub(r"<(\w+)>", lambda name: f"(?:{expand(lists[name[1]])})", value)
        if isinstance(value, dict):
            return {key: expand(one) for key, one in value.items()}
        return [*map(expand, value)] if isinstance(value, list) else value

    kinds = {one.name: one.type for one in fields(Table)}
    parsers: dict[Any, Any] = {Pairs: _pairs, Choices: lambda value: Choices(expand(value))}
    return Table(locale, **{key: parsers.get(kinds[key], expand)(given[key]) for key in given})


@cache
def _read(language: str) -> dict[str, Any]:
    text = (TABLES / f"{language}.toml").read_text("utf-8")
    return tomllib.loads(unicodedata.normalize("NFC", text))


def _pairs(text: str) -> Pairs:
    """Parse "a = one; b | c = two". A line break also separates pairs."""
    rows = (row.rpartition(" = ") for row in re.split("[;\n]", text) if row.strip())
    return {key.strip(): words.strip() for keys, _, words in rows for key in keys.split(" | ")}
