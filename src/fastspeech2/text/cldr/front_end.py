"""The front end of each language that has a table: its own readings, and espeak-ng's phonemes."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache

from fastspeech2.text.cldr import say_as, table
from fastspeech2.text.cldr.rule import END, any_of
from fastspeech2.text.cldr.scanner import Scanner
from fastspeech2.text.front_end import NATIVE, Keywords, primary
from fastspeech2.text.generic import scripts
from fastspeech2.text.generic.espeak_front_end import EspeakFrontEnd
from fastspeech2.text.types import Phonemes, Reading

SYMBOL_LETTERS = "αβγδλμπσφωΔΣΩ"
REPLACEMENTS = {"॰": ".", "º": "º", "ª": "ª", "˚": "°", "‒": "–", "⨯": "×"}
MAX_HEADING_NUMBER = 60  # of a chapter whose number is written in words


def native_code(name: str) -> str | None:
    """The code to store for a language or a dialect of espeak-ng, or None if no table serves it."""
    language = primary(name)
    if not (dialects := [*table.dialects(language)]):
        return None
    if name in (language, dialects[0]):
        return language + NATIVE
    return name + NATIVE if name in dialects else None


class CldrFrontEnd(EspeakFrontEnd):
    symbol_letters = frozenset(SYMBOL_LETTERS)

    def __init__(self, name: str, symbols: Collection[str] | None = None):
        """`name` is as `native_code` gives it."""
        language, code = primary(name), name.removesuffix(NATIVE)
        self._dialect = next(iter(table.dialects(language))) if code == language else code
        super().__init__(self._dialect + NATIVE, symbols)
        self.name, self._scanner = name, _scanner(language, self._dialect)
        self._table, self.keywords = self._scanner.table, _keywords(self._scanner)
        self.unreadable_reason = f"this voice reads the {self._table.script.title()} script"

    @property
    def tag(self) -> str:
        return self._dialect

    def plain(self, shown: str) -> str | None:
        if len(shown) == 1:
            return _plain(shown, self._table.script)
        parts = [_plain(character, self._table.script) for character in shown]
        return None if None in parts else "".join(filter(None, parts))

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        return self._scanner.scan(plain, position)

    def say_as(self, kind: str, text: str, format: str | None) -> str | None:
        return say_as.say_as(self._scanner, kind, self.plain(text) or "", (format or "").lower())

    def knows(self, word: str) -> bool:
        return True  # a word sounds the same without its hyphen, and wrong in two halves

    def name_scripts(self, text: str) -> str:
        return self._table.foreign if super().name_scripts(text) else ""

    def _alone(self, text: str) -> tuple[Phonemes, ...]:
        return super()._alone(_respelled(self._scanner, text))


@cache
def _scanner(language: str, dialect: str) -> Scanner:
    return Scanner(table.load(language, dialect))


@lru_cache(maxsize=4096)
def _respelled(scanner: Scanner, text: str) -> str:
    return table.substitute(scanner.table.pronunciations, text)


@lru_cache(maxsize=4096)
def _plain(character: str, script: str) -> str | None:
    """Latin letters are readable in every language, because names and units are written so."""
    plain = REPLACEMENTS.get(character) or scripts.plain(character)
    for one in plain:
        is_letter = unicodedata.category(one) in ("Ll", "Lu", "Lo", "Mc", "Mn")
        if is_letter and one not in SYMBOL_LETTERS + "ºª":
            first = unicodedata.name(one, "").partition(" ")[0]
            if first not in (script, "LATIN", "COMBINING"):
                return None
    return plain


@cache
def _keywords(scanner: Scanner) -> Keywords:
    own, borrowed = scanner.table, EspeakFrontEnd.keywords
    words = {
        scanner.numbers.spell(value, rules)
        for rules in own.heading_numbers
        for value in range(1, MAX_HEADING_NUMBER + 1)
    }
    spelled = any_of(words).replace(r"\-", "[- ]")
    number = rf"(?:\d+(?:\.|{own.suffixes})?|[ivxlc]+\.?|{spelled})"
    names = rf"(?:{own.chapters}|{own.parts})"
    # After its number, a heading ends or has a title. Prose about a chapter does neither.
    title = r"[*_. ]*| ?[.:]? ?[-–—]? ?[A-ZÀ-Þ“„«\"'‘¿¡].{0,100}| ?[-–—:] ?\S.{0,100}"
    heading = rf"(?i:{names} {number}|{number} {names}|{own.unnumbered_chapters})"
    degrees = scanner.amounts.units.name("angle-degree", 2)
    return borrowed._replace(
        clause_openers=frozenset(own.conjunctions.split()),
        chapter_heading=rf"(?![a-zà-ÿ]){heading}(?!\w)(?:{title})|{borrowed.chapter_heading}",
        part_heading=rf"(?i:(?:{number} )?(?:{own.parts}))|{borrowed.part_heading}",
        chapter_example=own.chapter_example,
        after_negative=re.escape(degrees),
        open_question=rf"(?:{own.open_question}){END}",
        ticked=own.ticked,
        struck_out=own.struck_out,
        formula_words=((r"\^(?!\{?\\circ)", f" {own.signs['^']} "),),
    )
