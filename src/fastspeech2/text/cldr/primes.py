"""Numbers with primes, which are mostly typed as quotation marks: 52°31' N, 1'23"45, 5'8", 55"."""

import re

from fastspeech2.text.cldr.amounts import Amounts
from fastspeech2.text.cldr.numbers import Number
from fastspeech2.text.cldr.rule import END, Match, any_of, joined, neighbours, rule
from fastspeech2.text.cldr.table import mentions
from fastspeech2.text.cldr.times import DURATIONS, SIXTY

PRIME, DOUBLE_PRIME = "['′](?!['′])", "(?:[\"”″]|''|′′)"
DEGREE, FOOT, INCH = "angle-degree", "length-foot", "length-inch"
HOURS, MINUTES, SECONDS = DURATIONS
# An opening mark that nothing has closed. An apostrophe inside a word closes nothing.
OPEN_SINGLE = re.compile(r"(?<!\w)['‚](?=\S)(?:[^']|\b'\b)*\Z")
OPEN_DOUBLE = re.compile(r"""(?<![\w.,!?])(?:["“„]|'')(?:[^"“”„']|'(?!'))*\Z""")
MAX_QUOTED_CHARACTERS = 300


class Primes:
    def __init__(self, amounts: Amounts):
        self.amounts, self.table = amounts, amounts.table
        number = r"\d{1,3}(?:[.,]\d{1,8})?"
        compass = rf" ?(?P<compass>{any_of(self.table.compass)}){END}(?!['-])"
        self.rules = [
            rule(
                rf"({number})[°º] ?({number}){PRIME}(?: ?({number}){DOUBLE_PRIME})?(?:{compass})?",
                lambda match: self._counts(match, DEGREE, MINUTES, SECONDS),
            ),
            rule(rf"(\d{{1,3}}[.,]\d{{2,8}})°{compass}", lambda match: self._counts(match, DEGREE)),
            rule(
                rf"([4-7]){PRIME} ?(1[01]|\d){DOUBLE_PRIME}(?!\d)",
                lambda match: self._counts(match, FOOT, INCH),
            ),
            rule(
                rf"(?:(\d\d?) ?h ?)?(?:(\d\d?){PRIME} ?)?"
                rf"(?:({SIXTY}|\d){DOUBLE_PRIME}(?P<decimals>\d{{1,3}})?)?(?!\d)",
                self._race_time,
            ),
        ]
        self.alone = rule(rf"({number})(?:({PRIME})|{DOUBLE_PRIME})(?!\w)", self._alone)

    def _counts(self, match: Match, *units: str) -> str:
        """Each of the first groups that has matched, with its unit."""
        numbers, said = self.amounts.numbers, []
        for written, unit in zip(match.groups(), units, strict=False):
            if written:
                number = Number(*written.replace(",", ".").partition("."))
                name = self.amounts.units.name(unit, number.value)
                said += [numbers.cardinal(number, unit=name), name]
        return joined(*said, self.table.compass.get(match.groupdict().get("compass") or ""))

    def _race_time(self, match: Match) -> str | None:
        if sum(map(bool, match.groups())) < 2:
            return None
        decimals = self.amounts.numbers.group(match["decimals"] or "")
        return joined(self._counts(match, HOURS, MINUTES, SECONDS), decimals)

    def _alone(self, match: Match) -> str | None:
        """Only the neighbours tell minutes or inches from the end of a quotation."""
        quotation, at = OPEN_SINGLE if match[2] else OPEN_DOUBLE, match.start()
        if quotation.search(match.string, max(at - MAX_QUOTED_CHARACTERS, 0), at):
            return None
        cues, unit = (self.table.minute_cues, MINUTES) if match[2] else (self.table.inch_cues, INCH)
        return self._counts(match, unit) if mentions(cues, neighbours(match)) else None
