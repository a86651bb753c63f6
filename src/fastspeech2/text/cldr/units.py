"""The symbols of units and currencies, and their names."""

import re
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_name
from babel.units import format_unit

from fastspeech2.text.cldr.rule import IN_WORD, any_of, joined, open_point
from fastspeech2.text.cldr.table import Table

# The symbols that all languages share, by CLDR's name of the unit.
UNITS = {
    "acceleration-meter-per-square-second": "m/s²",
    "angle-degree": "° º",
    "area-hectare": "ha",
    "area-square-centimeter": "cm² cm2",
    "area-square-foot": "ft² sqft sq.ft sq.ft.",
    "area-square-kilometer": "km² km2",
    "area-square-meter": "m² m2",
    "concentr-percent": "%",
    "concentr-permille": "‰",
    "digital-gigabit": "Gbit Gb",
    "digital-gigabyte": "GB",
    "digital-kilobit": "kbit",
    "digital-kilobyte": "kB KB",
    "digital-megabit": "Mbit MBit Mb",
    "digital-megabyte": "MB",
    "digital-terabyte": "TB",
    "duration-hour": "h",
    "duration-millisecond": "ms",
    "duration-minute": "min",
    "duration-second": "s sec sec.",
    "electric-ampere": "A",
    "electric-milliampere": "mA",
    "electric-ohm": "Ω",
    "electric-volt": "V",
    "energy-kilocalorie": "kcal",
    "energy-kilojoule": "kJ",
    "energy-kilowatt-hour": "kWh KWh kwh",
    "frequency-gigahertz": "GHz",
    "frequency-hertz": "Hz",
    "frequency-kilohertz": "kHz",
    "frequency-megahertz": "MHz",
    "length-centimeter": "cm",
    "length-foot": "ft",
    "length-inch": "″",
    "length-kilometer": "km Km KM",
    "length-meter": "m",
    "length-micrometer": "μm",
    "length-millimeter": "mm",
    "length-nanometer": "nm",
    "light-lumen": "lm",
    "light-lux": "lx",
    "mass-gram": "g gr",
    "mass-kilogram": "kg Kg KG",
    "mass-microgram": "μg",
    "mass-milligram": "mg",
    "mass-ounce": "oz",
    "mass-pound": "lb lbs",
    "mass-tonne": "t",
    "power-gigawatt": "GW",
    "power-kilowatt": "kW KW",
    "power-megawatt": "MW",
    "power-watt": "W",
    "pressure-bar": "bar",
    "pressure-hectopascal": "hPa",
    "pressure-kilopascal": "kPa",
    "pressure-millibar": "mbar",
    "pressure-millimeter-ofhg": "mmHg",
    "pressure-pascal": "Pa",
    "speed-kilometer-per-hour": "km/h Km/h kmh kmph",
    "speed-meter-per-second": "m/s",
    "speed-mile-per-hour": "mph",
    "temperature-celsius": "°C ºC ℃ °c ºc",
    "temperature-fahrenheit": "°F ºF ℉",
    "volume-centiliter": "cl",
    "volume-cubic-centimeter": "cm³ cm3",
    "volume-cubic-meter": "m³ m3",
    "volume-deciliter": "dl dL",
    "volume-liter": "l L",
    "volume-milliliter": "ml mL",
}
SYMBOLS = {symbol: unit for unit, symbols in UNITS.items() for symbol in symbols.split()} | {
    "° C": "temperature-celsius",
    "º C": "temperature-celsius",
    "° F": "temperature-fahrenheit",
    "sq ft": "area-square-foot",
    "sq. ft.": "area-square-foot",
    "sq km": "area-square-kilometer",
    "sq m": "area-square-meter",
    "Mbps": "digital-megabit/duration-second",
    "Gbps": "digital-gigabit/duration-second",
    "kbps": "digital-kilobit/duration-second",
}
CURRENCY_CODES = (
    "ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EUR GBP INR JPY KRW MXN NOK PLN RUB SEK USD"
)
CURRENCIES = {code: code for code in CURRENCY_CODES.split()} | {
    "€": "EUR",
    "$": "USD",
    "US$": "USD",
    "U$S": "USD",
    "£": "GBP",
    "¥": "JPY",
    "R$": "BRL",
    "₹": "INR",
    "Rs": "INR",
    "Rs.": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₴": "UAH",
}


class Units:
    """A unit is known by CLDR's name, a currency by its code, and any other by its own symbol."""

    def __init__(self, table: Table):
        self.table = table
        self._names = dict(table.unit_names)
        self.subunits: dict[str, str] = {}  # the name of each currency's hundredth
        self.currency_words: dict[str, str] = {}
        for code, names in table.currencies.items():
            self._names[code], _, self.subunits[code] = names.partition(", ")
            for word in self._names[code].split("/"):
                self.currency_words |= {word.lower(): code, word.capitalize(): code}
        own = {symbol: symbol for symbol in table.unit_names if symbol not in UNITS}
        self._units = SYMBOLS | own | CURRENCIES | self.currency_words | table.unit_symbols
        self.symbols = self._units.keys() - self.currency_words.keys()
        listed = (key.rstrip(".?") for key in table.abbreviations | table.final_abbreviations)
        longer = any_of(key for key in listed if re.match(r"[a-z][./]", key))
        self.pattern = f"(?!{longer}){self.pattern_for(self._units)}"  # "3 t/m 5" has no tonnes
        conference = r"COP ?\d\d(?![.,]?\d)"
        self.currency_pattern = f"(?!{conference}){any_of(filter(self.is_currency, self.symbols))}"
        self._cldr_name = cache(self._look_up)

    def pattern_for(self, symbols: dict[str, str]) -> str:
        """It takes a symbol's point along, unless that also ends the sentence."""
        dotted = any_of(symbol[:-1] for symbol in symbols if symbol.endswith("."))
        bare = any_of(symbol for symbol in symbols if not symbol.endswith("."))
        word_end = rf"(?:(?<![{IN_WORD}])|(?!(?!\d)[{IN_WORD}]|'\w))"
        return (
            rf"(?:{dotted}(?:{open_point(self.table)}|(?=\.))"
            rf"|{bare}{word_end}(?:(?<=[a-z])\.(?=[,;:?!)]| [a-zà-ÿ]))?)"
        )

    def unit_of(self, symbol: str) -> str:
        units, bare = self._units, symbol.removesuffix(".")
        return units.get(symbol) or units.get(bare) or units[bare + "."]

    def is_currency(self, symbol: str) -> bool:
        return self.unit_of(symbol) in CURRENCIES.values()

    def name(self, unit: str, count: Decimal | int) -> str:
        if unit in self._names:
            return self.inflected(self._names[unit], count)
        unit, _, divisor = unit.partition("/")
        if divisor:
            return joined(self.name(unit, count), self.table.joiners["per"], self.name(divisor, 1))
        return self._cldr_name(unit, 1 if self._is_singular(count) else 2)

    def inflected(self, names: str, count: Decimal | int) -> str:
        """The right one of "singular/plural"."""
        return names.split("/")[0 if self._is_singular(count) else -1]

    def _is_singular(self, count: Decimal | int) -> bool:
        if count == 1 and "." in str(count):  # 1,0 is said with its decimal, and counts as 1,5 does
            count = Decimal("1.5")
        return self.table.locale.plural_form(count) == "one"

    def _look_up(self, unit: str, count: int) -> str:
        if unit in CURRENCIES.values():
            return get_currency_name(unit, count, self.table.locale)
        name = format_unit(count, unit, "long", locale=self.table.locale)
        return " ".join(re.sub(r"[\d\u200d]", "", name).replace("’", "'").split())
