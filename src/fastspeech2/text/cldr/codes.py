"""Digits that count nothing: telephone and account numbers, codes and versions."""

import re

from fastspeech2.text.cldr.numbers import Numbers
from fastspeech2.text.cldr.rule import Match, before, joined, rule
from fastspeech2.text.cldr.table import holds
from fastspeech2.text.cldr.units import Units

GROUP = r"\d{1,15}+"
# An area code in brackets is a word of its own, so that a stream finds the same start for it.
AFTER_AREA_CODE = r"\( (?:\+ )?\d{2,5} \)"
MIN_TELEPHONE_DIGITS, MIN_CODE_DIGITS, MAX_CODE_DIGITS = 7, 3, 20
MIN_IBAN_DIGITS = 10


class Codes:
    def __init__(self, numbers: Numbers, units: Units):
        self.numbers, self.table = numbers, numbers.table
        self.telephone = rule(
            rf"(?<!\w)(?>\+?{GROUP}(?:(?:[-–./ ]| [-/] | ?\(\d{{1,5}}\) ?){GROUP}){{0,7}})"
            rf"(?![,:]?\d| ?{units.pattern})",
            self._telephone,
        )
        self.formation = rule(  # 4-3-3, and a dose of 1-0-1
            r"[0-6](?:-[0-6]){2,4}(?![-.,:/]?\d)",
            lambda match: numbers.digits(match[0].replace("-", "")),
        )
        self.iban = rule(r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?(?!\w)", self._iban)
        # Between them, these two read any digits that no other rule does.
        self.rules = [
            rule(r"\d{1,6}(?:\.\d{1,6}){1,5}(?!\d)", self._version),
            rule(r"\d{1,12}", lambda match: numbers.group(match[0], 4)),
        ]

    def say(self, written: str) -> str:
        """Each group of digits, with a pause between the groups."""
        size, groups = self.table.telephone_digits, re.findall(r"\d+", written)
        if size == 1:
            said = [*map(self.numbers.digits, groups)]
        else:
            short = rf"0*[1-9]00$|^\d{{{size + 1}}}$|^\d(?=(?:\d{{{size}}})+$)|\d{{1,{size}}}"
            said = [self.numbers.group(one) for group in groups for one in re.findall(short, group)]
        return joined(self.table.signs["+"] * ("+" in written), " , ".join(said))

    def _telephone(self, match: Match) -> str | None:
        written = match[0]
        size = sum(map(str.isdigit, written))
        if not MIN_CODE_DIGITS <= size <= MAX_CODE_DIGITS:
            return None
        has_shape = size >= MIN_TELEPHONE_DIGITS and (
            re.match(r"\+\d+\D|\+\d{9}|0\d|\d+-\d+-\d", written)
            or re.fullmatch(self.table.telephone, written)
            or holds("before", AFTER_AREA_CODE, before(match))
        )
        is_cued = holds("before", self.table.digit_cues, before(match))
        return self.say(written) if has_shape or is_cued else None

    def _iban(self, match: Match) -> str | None:
        if sum(map(str.isdigit, match[0])) < MIN_IBAN_DIGITS:
            return None
        groups = re.findall(".{1,4}", match[0].replace(" ", ""))
        return " , ".join(
            " ".join(self.numbers.digits(c) if c.isdigit() else c + "." for c in group)
            for group in groups
        )

    def _version(self, match: Match) -> str:
        return f" {self.table.signs['.']} ".join(map(self.numbers.group, match[0].split(".")))
