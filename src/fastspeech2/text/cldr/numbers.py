"""Numbers as words, in the form that agrees with their neighbours."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from babel.numbers import get_decimal_symbol
from unicode_rbnf import RbnfEngine

from fastspeech2.text.cldr.rule import joined
from fastspeech2.text.cldr.table import Table

MAX_NUMBER_DIGITS = 15  # a longer number is read digit by digit
ROMAN = r"(?=[IVXLCDM])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})"
ROMAN_VALUES = dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))


class Number(NamedTuple):
    """A number as it is written, without the separators of its groups."""

    whole: str
    mark: str = ""
    decimals: str = ""
    is_grouped: bool = False

    @property
    def value(self) -> Decimal:
        return Decimal(f"{self.whole}.{self.decimals}")


class Field(NamedTuple):
    """A number in a table's template. Its format names a CLDR rule set: {number:ordinal}."""

    value: int
    spell: Callable[[int, str], str]

    def __str__(self) -> str:
        return str(self.value)

    def __format__(self, rules: str) -> str:
        return self.spell(self.value, rules or "numbering")


class Numbers:
    def __init__(self, table: Table):
        self.table, locale = table, table.locale
        is_regional = str(locale) in RbnfEngine.get_supported_languages()
        self._engine = RbnfEngine.for_language(str(locale) if is_regional else locale.language)
        for rules, value, text in table.number_rules:
            self._engine.add_rule(value, text, f"spellout-{rules}")
        self.decimal_mark = get_decimal_symbol(locale)
        point, comma = r"\.", ","
        decimal, group = (comma, point) if self.decimal_mark == "," else (point, comma)
        lakhs = r"(?:,\d\d){0,6}" if group == comma else ""
        whole = (
            rf"[1-9]\d{{0,2}}(?:{lakhs}(?:{group}\d{{3}}){{1,4}}|(?:[ ']\d{{3}}){{1,4}}"
            # Groups in another language's style, where they can be nothing else.
            rf"|(?:{decimal}\d{{3}}){{2,4}}|{decimal}\d{{3}}(?={group}\d))"
            rf"|\d{{1,{MAX_NUMBER_DIGITS}}}"
        )
        decimals = rf"\d{{1,{MAX_NUMBER_DIGITS}}}"
        self.pattern = rf"(?:{whole})(?:[.,]{decimals})?(?![.,]?\d)"
        self._parts = re.compile(rf"({whole})(?:([.,])({decimals}))?")

    def parse(self, written: str) -> Number:
        """Parse what `pattern` matches."""
        match = self._parts.fullmatch(written)
        assert match
        whole = re.sub(r"\D", "", match[1])
        return Number(whole, match[2] or "", match[3] or "", whole != match[1])

    def spell(self, value: int, rules: str = "numbering") -> str:
        """Spell by a CLDR rule set, named without "spellout-", or by "digits" or "hundreds"."""
        if rules == "digits":
            return self.digits(str(value))
        if rules == "hundreds":  # 1984 as "nineteen hundred eighty-four"
            tail = self.spell(200 + value % 100).removeprefix(self.spell(2))
            return self.spell(value // 100) + tail
        words = self._engine.iter_format_number(value, f"spellout-{rules}")
        return "".join(words).replace("\xad", "")

    def field(self, value: int | str) -> Field:
        return Field(int(value), self.spell)

    def digits(self, digits: str) -> str:
        return " ".join(self.spell(int(digit)) for digit in digits)

    def group(self, digits: str, longest: int = MAX_NUMBER_DIGITS) -> str:
        """Any leading zeros, and then the rest: as a number, unless it has too many digits."""
        rest = digits.lstrip("0")
        if len(rest) > longest:
            return self.digits(digits)
        return joined(self.digits(digits.removesuffix(rest)), rest and self.spell(int(rest)))

    def cardinal(self, number: Number, before: str = "", after: str = "", unit: str = "") -> str:
        """`unit` is the name of what is counted, if that was written as a symbol."""
        if number.decimals:
            # Sensors write a point in every language. Without a unit, 2.1 is a version.
            mark = self.decimal_mark if unit and self.decimal_mark == "," else number.mark
            decimals = self.group(number.decimals, self.table.decimal_digits)
            return joined(self.spell(int(number.whole)), self.table.signs[mark], decimals)
        said = self.table.cardinal.say(
            number=self.field(number.whole),
            before=before,
            after=joined(unit, after),
            unit=unit,
            grouped="yes" * number.is_grouped,
            digits=number.whole,
        )
        return said or self.spell(int(number.whole))

    def suffixed(self, value: int, suffix: str, before: str, after: str) -> str | None:
        """An ordinal such as 1er or 3., or another word that is made from a number."""
        letters = suffix.lstrip("-% ")
        return self.table.suffixed.say(
            number=self.field(value), suffix=suffix, letters=letters, before=before, after=after
        )

    def fraction(self, whole: str, top: str, bottom: str, before: str = "", after: str = "") -> str:
        said = self.table.fraction.say(
            whole=self.field(whole) if whole else "",
            top=self.field(top),
            bottom=self.field(bottom),
            before=before,
            after=after,
        )
        if said is None:  # the table has no word of its own for this mixed number
            part = self.fraction("", top, bottom)
            return joined(self.spell(int(whole)), self.table.joiners.get("fraction"), part)
        return said


def from_roman(numeral: str) -> int:
    values = [ROMAN_VALUES[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
