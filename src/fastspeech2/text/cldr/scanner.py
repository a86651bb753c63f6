"""Plain text to tokens: the rules of one language, in the order in which they are tried."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from fastspeech2.text.cldr import abbreviations, signs
from fastspeech2.text.cldr.amounts import Amounts
from fastspeech2.text.cldr.codes import Codes
from fastspeech2.text.cldr.dates import Dates
from fastspeech2.text.cldr.numbers import Numbers
from fastspeech2.text.cldr.ordinals import Ordinals
from fastspeech2.text.cldr.primes import Primes
from fastspeech2.text.cldr.rule import DASH, Match, Rule, before, open_point
from fastspeech2.text.cldr.table import Table, substitute
from fastspeech2.text.cldr.times import Times
from fastspeech2.text.cldr.units import Units
from fastspeech2.text.generic.base import MAX_WORD_LETTERS
from fastspeech2.text.generic.espeak_front_end import is_abbreviation
from fastspeech2.text.generic.scripts import JOINER, LETTER, MARKS, SIGN
from fastspeech2.text.types import Reading

START = re.compile(r"(?P<digit>[\d¼-¾⅐-⅞])|(?P<letter>[^\W_])|[^\s,;!\"]")
WORD = re.compile(
    rf"{LETTER}(?:{JOINER}?(?![¼-¾]){LETTER}){{0,{MAX_WORD_LETTERS - 1}}}|(?![<>#]){SIGN}"
)
ELISION = re.compile(r"[^\W\d]{1,6}'(?=\w)")  # l'8 marzo, l'avv. Neri
RANGE = re.compile(rf"(?P<space> ?)(?P<dash>{DASH})(?P=space)(?=[€$£₹]? ?\d)")
CLUSTER = re.compile(rf"(?s).[{MARKS}]*")


class Scanner:
    def __init__(self, table: Table):
        self.table, self.numbers, units = table, Numbers(table), Units(table)
        self.amounts, self.dates = Amounts(self.numbers, units), Dates(self.numbers)
        self.times, self.codes = Times(self.amounts), Codes(self.numbers, units)
        ordinals, listed = Ordinals(self.numbers), abbreviations.rules(table)
        primes = Primes(self.amounts)
        amount, lone_unit, sign_rules = (
            self.amounts.rule,
            self.amounts.lone_unit,
            signs.rules(table),
        )
        # By the kind of the first character.
        self._rules: dict[str | None, list[Rule]] = {
            "digit": [
                *self.dates.number_rules,
                *primes.rules,
                *self.times.rules,
                self.codes.telephone,
                self.codes.formation,
                ordinals.suffixed,
                primes.alone,
                self.times.score,
                self.amounts.mixed,
                self.amounts.before_homograph,
                amount,
                *self.codes.rules,
            ],
            "letter": [
                self.codes.iban,
                amount,
                *self.dates.word_rules,
                ordinals.dotted_roman,
                ordinals.roman,
                *listed,
                lone_unit,
                *sign_rules,
            ],
            None: [self.codes.telephone, amount, *listed, lone_unit, *sign_rules],
        }
        self._optional = re.compile(
            rf"(?<=\w\w)(?:\((?:{table.optional_endings})\)){{1,2}}s?(?!\w)"
        )
        self._open_point = re.compile(open_point(table) + r"(?=\s(?P<next>.{0,5}))")

    def scan(self, plain: str, position: int = 0) -> Iterator[Reading]:
        if unicodedata.is_normalized("NFC", plain):
            yield from self._scan(plain, position)
            return
        text, origins = _composed(plain)
        first = bisect_left(origins, position)
        for (start, end), said in self._scan(text, first):
            yield (origins[start], origins[end]), said

    def _scan(self, text: str, position: int) -> Iterator[Reading]:
        while found := START.search(text, position):
            start, elision = found.start(), ELISION.match(text, found.start())
            if elision and (reading := self._read(text, elision.end())):
                _, match, said = reading
                position, said = match.end(), elision[0] + said
            elif reading := self._read(text, start):
                _, match, said = reading
                position = match.end()
            elif word := WORD.match(text, start):
                position, said = self._word(word)
            else:
                position = found.end()
                continue
            yield (start, position), said
            if reading and (dash := self._range_dash(*reading[:2])):
                position = dash.end()
                if to := self.table.range.say(kind="range", first=match[0], before=before(match)):
                    yield dash.span("dash"), to

    def _read(self, text: str, start: int) -> tuple[Rule, Match, str] | None:
        first = START.match(text, start)
        for one in self._rules[first and first.lastgroup]:
            if (match := one.pattern.match(text, start)) and (said := one.read(match)):
                return one, match, substitute(self.table.respellings, said)
        return None

    def _word(self, word: Match) -> tuple[int, str]:
        """It takes along the point of an initial, or of an abbreviation that the table lacks."""
        if endings := self._optional.match(word.string, word.end()):  # étudiant(e)s
            return endings.end(), word[0] + re.sub("[()]", "", endings[0])
        point = self._open_point.match(word.string, word.end())
        last = word[0][-1] if word[0][-1].isupper() and word[0][-2:-1] == "'" else word[0]  # d'A.
        if point and is_abbreviation(last, point["next"]):
            return point.end(), word[0] + "." * (len(last) == 1)
        return word.end(), word[0]

    def _range_dash(self, one: Rule, match: Match) -> Match | None:
        """The dash between two times, dates or amounts. With spaces, they must be of one kind."""
        dash = RANGE.match(match.string, match.end())
        if not dash or one in self.codes.rules or not re.search(r"\d", match[0]):
            return None
        following = self._read(match.string, dash.end())
        return dash if following and (following[0] is one or not dash["space"]) else None


@lru_cache(maxsize=1)  # a text is scanned anew after each word whose reading is given
def _composed(plain: str) -> tuple[str, list[int]]:
    """The text in NFC, as the tables are, and each character's offset in the original."""
    clusters = [(unicodedata.normalize("NFC", c[0]), c.start()) for c in CLUSTER.finditer(plain)]
    origins = [at for cluster, at in clusters for _ in cluster]
    return "".join(cluster for cluster, _ in clusters), [*origins, len(plain)]
