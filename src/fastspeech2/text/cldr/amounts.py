"""Numbers with what belongs to them: a sign, a range, a scale, a unit or a currency."""

import re
import unicodedata
from decimal import Decimal

from fastspeech2.text.cldr.numbers import Number, Numbers
from fastspeech2.text.cldr.rule import (
    CAPITAL,
    DASH,
    END,
    END_IF_WORD,
    IN_WORD,
    Match,
    after,
    any_of,
    before,
    joined,
    rule,
)
from fastspeech2.text.cldr.units import Units

SIGN = rf"(?<![{IN_WORD})%°€$£.])[-−–+±]"
VULGAR = "[¼-¾⅐-⅞]"
FRACTION = (
    rf"(?:\d{{1,4}} ?)?{VULGAR}|(?:\d{{1,2}} )?[1-9]\d?[/⁄](?:1000?|1[026]|[2-9])(?![/.,]?\d)"
)
NOUN = rf"(?:(?![\d_¼-¾])[{IN_WORD}]){{2,20}}"
# "1905 A. Einstein" has no amperes. A round number, as in "2000 W.", is more often an amount.
INITIAL_AFTER_YEAR = rf"(?<=\b(?:1[5-9]|20)(?![05]0)\d\d ){CAPITAL}\.[ -]?{CAPITAL}"
LETTER_OF_HOUSE = r"(?<=\d)/A\b"  # nor has house 23/A
MAX_ROUND_DIGITS = 7  # a longer number without groups, a unit or three final zeros is a code
MANY = 2  # a count that takes the plural


class Amounts:
    def __init__(self, numbers: Numbers, units: Units):
        self.numbers, self.units, self.table = numbers, units, numbers.table
        number, currency, scales = numbers.pattern, units.currency_pattern, self.table.scales
        words = {word: word for names in scales.values() for word in names.split("/")}
        letters = [symbol for symbol in scales if len(symbol) <= 2]  # M and k scale only money
        longer = {symbol: "" for symbol in scales if symbol not in letters}
        of = re.escape(self.table.joiners.get("of", ""))
        in_words = rf" (?:{of} |d')?{any_of(units.currency_words)}{END}"
        scale = (
            rf"{units.pattern_for(words | longer)}"
            rf"|{any_of(letters)}(?(currency){END}|(?= ?{currency}|{in_words}))"
        )
        self.rule = rule(
            rf"(?P<sign>{SIGN})?(?:(?P<currency>{currency}) ?(?P<inner_sign>[-−])?)?"
            rf"(?(currency)|(?<![A-Z\d])(?<!\d[.,]))"
            rf"(?:(?P<fraction>{FRACTION})|"
            rf"(?:(?P<low>{number}) ?{DASH} ?(?!\d\d?(?::|\.\d\d?\.)\d))?(?P<number>{number}))"
            rf"(?:[,.][-–]{{1,2}}(?!\w)|/-)?"  # 5,- €
            rf"(?: ?(?P<scale>{scale})(?: {of}(?= {currency}))?)?"
            rf"(?:[ -]?(?!{INITIAL_AFTER_YEAR})(?P<unit>{units.pattern})(?!(?<=\bA) \d))?"
            rf"(?:(?!{LETTER_OF_HOUSE}) ?/ ?"
            rf"(?:(?P<divisor>{units.pattern})|(?P<noun>{NOUN}){END}))?",
            self._read,
        )
        self.before_homograph = rule(
            rf"(?<![A-Z\d])(?<!\d[.,])(?:(?P<low>\d{{1,4}}){DASH})?(?P<number>\d{{1,4}})"
            r"(?P<sign>)(?P<scale>)"  # empty, because `_number` asks for them
            r"(?= ?(?P<symbol>[A-Za-z]{1,2})\b)",
            self._before_homograph,
        )
        self.mixed = rule(
            rf"(?P<whole>\d\d?)(?: 1/2| ?½) (?:(?P<unit>{units.pattern})|(?P<noun>{NOUN}){END})"
            r"(?! ?/)",
            self._mixed,
        )
        # These can be nothing else, even without a number: "in km/h", "CO2 in ppm".
        clear = (
            s
            for s in units.symbols
            if re.search(rf"[^{IN_WORD}./]|[a-z]/|[²³]|^[kcm][gml]$|Wh|Hz", s)
        )
        self.lone_unit = rule(
            rf"(?!º){any_of(clear)}{END_IF_WORD}",
            lambda match: units.name(units.unit_of(match[0]), MANY),
        )

    def count(self, value: int, unit: str) -> str:
        """Such as "una hora"."""
        name = self.units.name(unit, value)
        return joined(self.numbers.cardinal(Number(str(value)), unit=name), name)

    def _read(self, match: Match) -> str | None:
        symbol = match["unit"] or match["currency"]
        divisor = match["divisor"] and self.units.name(self.units.unit_of(match["divisor"]), 1)
        if match["currency"] and not self.units.is_currency(symbol):  # 5 € kg
            symbol, divisor = match["currency"], self.units.name(self.units.unit_of(symbol), 1)
        said = (self._fraction if match["fraction"] else self._number)(match, symbol)
        sign = match["sign"] or match["inner_sign"]
        divisor = divisor or match["noun"]
        return said and joined(
            sign and self.table.signs["−" if sign in "-–" else sign],
            said,
            divisor and joined(self.table.joiners["per"], divisor),
        )

    def _before_homograph(self, match: Match) -> str | None:
        """Seat 12A has no amperes, and "nel 2020 ha vinto" no hectares."""
        kind = self.table.unit_homographs.say(
            before=before(match), after=after(match), **match.groupdict()
        )
        return self._number(match, None) if kind == "word" else None

    def _name(self, symbol: str | None, count: Decimal | int) -> str:
        if not symbol or symbol.rstrip(".") in self.units.currency_words:
            return (symbol or "").rstrip(".")
        return self.units.name(self.units.unit_of(symbol), count)

    def _scale(self, match: Match, count: Decimal | int) -> str:
        scales, written = self.table.scales, (match["scale"] or "").rstrip(".")
        return self.units.inflected(
            scales.get(written) or scales.get(written + ".", written), count
        )

    def _fraction(self, match: Match, symbol: str | None) -> str | None:
        spaced = re.sub(
            VULGAR, lambda c: " " + unicodedata.normalize("NFKC", c[0]), match["fraction"]
        )
        whole, top, bottom = ["", *re.findall(r"\d+", spaced)][-3:]
        is_rating = bottom in ("10", "100") and top != "1" and not symbol  # 8/10
        if is_rating or int(top) >= int(bottom):
            return None
        count = Decimal(f"{whole}.5") if whole else 1
        scale = self._scale(match, count)
        noun = joined(scale, self._name(symbol, MANY if scale else count))
        said = self.numbers.fraction(whole, top, bottom, before(match), joined(noun, after(match)))
        is_part_of = noun and not whole and bottom != "2"
        return joined(said, self.table.joiners.get("of") if is_part_of else "", noun)

    def _mixed(self, match: Match) -> str | None:
        """Some languages say the half after the noun: "une tasse et demie"."""
        whole = match["whole"]
        noun = match["noun"] or self._name(match["unit"], int(whole))
        count = joined(self.numbers.cardinal(Number(whole), after=noun), noun)
        return self.table.mixed.say(noun=noun, count=count)

    def _number(self, match: Match, symbol: str | None) -> str:
        number, context = self.numbers.parse(match["number"]), (before(match), after(match))
        scale = self._scale(match, number.value)
        name = self._name(symbol, MANY if scale else number.value)
        unit = joined(scale, name)
        low = match["low"] and self._low(match, number, unit)
        if symbol and not scale and (money := self._money(number, symbol, context[0])):
            return joined(low, money)
        is_long = len(number.whole) > MAX_ROUND_DIGITS and not number.whole.endswith("000")
        # A leading zero marks a code, except in "05 de maio" and "08 horas".
        is_padded = number.whole[0] == "0" and not (
            len(number.whole) == 2 and context[1][:1].isalpha()
        )
        if (is_long or is_padded) and not (unit or number.is_grouped or number.decimals):
            return joined(low, self.numbers.digits(number.whole))
        if low and self._kind(match, number, unit) == "score":  # it counts no word that follows
            context = context[0], ""
        said = joined(self.numbers.cardinal(number, *context, unit), scale)
        if name and number.value != 1:
            form = self.table.unit_forms.say(name=name, before=context[0], after=context[1])
            name = form or name
        return joined(low, joined(said, name) if symbol in ("%", "‰") else self._named(said, name))

    def _named(self, number: str, name: str) -> str:
        """Such as "dos euros", but "dos millones de euros"."""
        is_millions = name and re.search(rf"(?:{self.table.millions})$", number)
        return joined(number, self.table.joiners["of"] if is_millions else "", name)

    def _low(self, match: Match, high: Number, unit: str) -> str:
        """The start of a range, and the word for its dash."""
        low, preceding, following = self.numbers.parse(match["low"]), before(match), after(match)
        kind = self._kind(match, high, unit)
        said = self.numbers.cardinal(low, preceding, following * (kind != "score"), unit)
        if following.startswith("="):
            return joined(said, self.table.signs["−"])
        return joined(said, self.table.range.say(kind=kind, before=preceding))

    def _kind(self, match: Match, high: Number, unit: str) -> str:
        """What two numbers with a dash between them are."""
        low = self.numbers.parse(match["low"])
        if len(low.whole) == 4 and len(high.whole) == 2:  # 2024-25
            return "years"
        return "range" if unit or match["sign"] or 0 < low.value < high.value else "score"

    def _money(self, number: Number, symbol: str, preceding: str) -> str | None:
        """A sum with hundredths, if its currency has a name for them."""
        code = self.units.unit_of(symbol)
        if not self.units.subunits.get(code) or not 0 < len(number.decimals) <= 2:
            return None
        whole, cents = int(number.whole), int(number.decimals.ljust(2, "0"))
        name = self.units.name(code, whole)
        units = self._named(self.numbers.cardinal(Number(number.whole), preceding, "", name), name)
        name = self.units.inflected(self.units.subunits[code], cents)
        subunits = joined(self.numbers.cardinal(Number(str(cents)), unit=name), name)
        if not (whole and cents):
            return subunits if cents else units
        field = self.numbers.field(cents)
        return self.table.money.format(units=units, cents=field, subunits=subunits)
