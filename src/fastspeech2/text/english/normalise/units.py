"""Units of measure."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.lexicon import is_headword
from fastspeech2.text.english.normalise.context import (
    ends_phrase,
    is_modifier,
    is_name,
    is_plural,
    may_be_noun,
    word_after,
)
from fastspeech2.text.english.normalise.rule import (
    DIGIT,
    END,
    STOP,
    Match,
    Rule,
    ahead,
    any_of,
    behind,
    keys_of,
    table,
)

# These mean nothing else, so they need no number.
CERTAIN = table(
    """km kilometer, kms kilometer, cm centimeter, μm micrometer, kg kilogram, kgs kilogram,
    mg milligram, mcg microgram, μg microgram, lb pound, lbs pound, oz ounce, ml milliliter,
    mL milliliter, dL deciliter, μL microliter, tsp teaspoon, tbsp tablespoon, Tbsp tablespoon,
    mph mile per hour, kph kilometer per hour, kmh kilometer per hour, mpg mile per gallon,
    Hz hertz, kHz kilohertz, MHz megahertz, GHz gigahertz, kW kilowatt, kWh kilowatt hour,
    MWh megawatt hour, GWh gigawatt hour, TWh terawatt hour, mAh milliamp hour, kcal kilocalorie,
    kbps kilobit per second, Kbps kilobit per second, Mbps megabit per second, hrs hour, yrs year,
    Gbps gigabit per second, mins minute, secs second, μs microsecond, dB decibel, kPa kilopascal,
    hPa hectopascal, mmHg millimeter of mercury, mmol millimole, kJ kilojoule, sqft square foot,
    °C degree celsius, °F degree fahrenheit, °c degree celsius, °f degree fahrenheit, ° degree"""
)
UNITS = CERTAIN | table(
    """m meter, mm millimeter, nm nanometer, mi mile, yd yard, yds yard, ft foot, in inch, g gram,
    l liter, L liter, cl centiliter, dl deciliter, gal gallon, qt quart, pt point, pts point,
    ha hectare, ns nanosecond, ms millisecond, s second, sec second, min minute, h hour, hr hour,
    wk week, wks week, mo month, mos month, yr year, W watt, mW milliwatt, MW megawatt,
    GW gigawatt, Wh watt hour, V volt, mV millivolt, kV kilovolt, mA milliamp, Ω ohm, kΩ kilo ohm,
    μF microfarad, kB kilobyte, KB kilobyte, kb kilobyte, MB megabyte, mb megabyte, GB gigabyte,
    gb gigabyte, TB terabyte, PB petabyte, KiB kibibyte, MiB mebibyte, GiB gibibyte, Mb megabit,
    Gb gigabit, px pixel, MP megapixel, fps frame per second, bpm beat per minute, cal calorie,
    rpm revolution per minute, psi pound per square inch, ppm part per million, hp horsepower,
    wpm word per minute, mbar millibar, MPa megapascal, Nm newton meter, mol mole,
    lm lumen, lx lux, kt knot, kts knot, deg degree, KM kilometer, Km kilometer, KG kilogram,
    Kg kilogram, MPH mile per hour, ghz gigahertz, kwh kilowatt hour, mbps megabit per second,
    ¢ cent, pcs piece, tbs tablespoon, Tbs tablespoon, TBSP tablespoon, tbsps tablespoon,
    Tsp teaspoon, TSP teaspoon, tsps teaspoon, OZ ounce, LB pound, LBS pound, doz dozen,
    bps basis point, bp basis point, pct percent"""
)
# These rate a thing, where a weight or a volume is as often an amount of it: 200g flour.
RATINGS = "W kW V Hz kHz MHz GHz mAh MB GB TB MP mm hp".split()
PACKS = (
    r"\)? (?:bag|bottle|box|can|capsule|carton|dose|jar|pack|package|packet|tablet|tin)(?:e?s)?\b"
)
PLURALS = table(
    "foot feet, inch inches, horsepower horsepower, lux lux, dozen dozen, percent percent"
)
SHAPES = table("sq square, cu cubic, fl fluid, ² square, ³ cubic, 2 square, 3 cubic")
COMPASS = table("N north, S south, E east, W west, NE northeast, NW northwest, SE southeast")
COMPASS["SW"] = "southwest"
PERIODS = "second minute hour day night week month quarter year".split()
RATES = (
    "person user seat head share unit item piece barrel gallon liter litre pound ton mile".split()
)

SHAPE = r"(?:(?P<shape>sq|cu|fl)\.? ?)?"
POWER = r"(?P<power>[²³]|(?:(?<=m)|(?<=ft))[23](?![\w.]\w|\w))?"
UNIT = rf"{SHAPE}(?P<unit>{any_of(UNITS)}){POWER}(?![A-Za-z&]|'[a-z]|\.[A-Za-z]\.)"
AMOUNT = r"(?:\d[\d,./⁄–-]*+(?: \d+[/⁄]\d+)?)(?: |-)?"
PLACE = r"\b(?i:seat|gate|room|row|unit|suite|apartment|apt\.?) "
KEYS = keys_of([*UNITS, "sq", "cu", "fl"]) - {"in"}


def plural(name: str) -> str:
    """The noun that is counted comes last, or else before "per", "of" or a scale's name."""
    for tail in (" per ", " of ", " celsius", " fahrenheit"):
        if tail in name:
            head, _, rest = name.partition(tail)
            return plural(head) + tail + rest
    return name if name.endswith("hertz") else PLURALS.get(name, name + "s")


def _name(match: Match, singular: bool) -> str:
    name, shape = UNITS[match["unit"]], SHAPES.get(match["shape"] or match["power"], "")
    return f"{shape} {name if singular else plural(name)}".strip()


def _is_something_else(match: Match) -> bool:
    """The short symbols that are also words and letters."""
    symbol = match["unit"]
    if behind(match, r"\d"):
        return len(symbol) == 1 and bool(behind(match, r"[A-Z]{2}\d+|802\.11"))
    if symbol in ("W", "V", "L"):
        name = ahead(match, r"\.? ([A-Z][a-z]+|[A-Z]\.)")
        return bool(name and is_name(name[1]))
    return len(symbol) == 1 and bool(ahead(match, "-[A-Za-z]"))


def _is_singular(match: Match) -> bool:
    amount = behind(match, r"(?<![\d.,/⁄])(\d+(?: |[-–]))?(1|\d[/⁄]\d+) ?")
    is_one = amount and (not amount[1] or (amount[2] == "1" and amount[1][-1].isspace()))
    return bool(is_one or behind(match, r"\d-")) or is_modifier(match, AMOUNT)


def _counted(match: Match) -> str | None:
    if _is_something_else(match):
        return None
    is_joined = bool(behind(match, r"\d"))
    is_rating = is_joined and match["unit"] in RATINGS and may_be_noun(word_after(match).lower())
    return _name(match, is_rating or bool(ahead(match, PACKS)) or _is_singular(match))


def _ingredient(match: Match) -> str | None:
    """A name after a kitchen measure opens no sentence: 2 tbsp. Dijon mustard."""
    following = word_after(match)
    is_word = is_headword(following.lower()) or is_headword(following.lower().removesuffix("s"))
    return _counted(match) if is_name(following) and not is_word else None


def _inches(match: Match) -> str | None:
    """After a number and a space, "in" is far more often the word."""
    size = r"(?:ft\.?|\d ?[x×]) ?[\d.]+ |\d[./⁄]\d+ "
    is_size = behind(match, size) and (ends_phrase(match) or ahead(match, " (?:long|tall|wide)"))
    is_marked = match[0].endswith(".") and word_after(match)
    if is_size or is_marked or behind(match, r"\d") or ahead(match, " [x×] "):
        return "inch" if _is_singular(match) else "inches"
    return None


def _alone(match: Match) -> str | None:
    if match["unit"] not in CERTAIN and not (match["shape"] or match["power"] in ("²", "³")):
        return None
    return _name(match, bool(behind(match, r"(?i:\b(?:an?|one|per|each|every)) ")))


def _magnitude(match: Match) -> str | None:
    """5M users, but gate 5B and 5m long."""
    is_sure = match[0] in ("bn", "mn") or (match[0].isupper() and behind(match, r"\.\d+"))
    if is_sure or is_plural(word_after(match)):
        return "million" if match[0][0] in "mM" else "billion"
    return None


def _thousand(match: Match) -> str | None:
    """50k users, but a 4K screen, a 10k race, 18k gold and a 401k."""
    amount = behind(match, r"(?<![\w.,#])(\d{1,3}(?:\.\d\d?)?)")
    if not amount or amount[1] == "401" or behind(amount, PLACE):
        return None
    if ahead(match, r" (?i:gold|race|run|runner|walk|display|monitor|screen|video)s?\b"):
        return None
    is_picture = match[0] == "K" and amount[1] in ("4", "8")
    is_race = amount[1] in ("5", "10") and behind(amount, r"\b(?i:a|the|my|his|her|first|ran) ")
    return None if is_picture or (is_race and not is_plural(word_after(match))) else "thousand"


def _minutes(match: Match) -> str | None:
    """An "m" beside hours or seconds: 1h 30m."""
    if behind(match, r"\dh ?\d\d?") or ahead(match, r" ?\d\d?s\b"):
        return "minute" if behind(match, r"(?<!\d)1") else "minutes"
    return None


def _height(match: Match) -> str:
    feet, inches = numbers.number(match[1]), numbers.number(match[2])
    return f"{feet} foot {inches}"


def _mark(match: Match) -> str | None:
    """A quotation mark is a measure if no quotation is open."""
    name, marks = ("foot", "'") if match[0] == "'" else ("inch", '"“”')
    if behind(match, r"° ?(?:\d+' ?)?[\d.]+"):
        return "minutes" if name == "foot" else "seconds"
    if behind(match, rf"(?<!\w)[{marks}]\w(?:[^{marks}\s]| )*"):
        return None
    return name if _is_singular(match) else plural(name)


PER = rf"(?:\d[\w%°]{{0,8}}(?: [A-Za-z]+[.²³]?)?|\bft|\b{any_of(CERTAIN)}|[a-z]{{3}}s) ?"
# An oven's heat, or a smaller number where a temperature is expected. 14C alone may be a seat.
CELSIUS = (
    r"(?<![\w.])(?:[12]\d[05] ?|\d\d?\.\d ?|(?<!\w)-\d\d?)"
    r"|\b(?:to|of|at|is|be|above|below|around|reach|reached|hit) \d\d"
)
RULES = [
    Rule([DIGIT], r"(\d\d?) ?st(?= ?\d\d? ?lb)", lambda m: f"{numbers.number(m[1])} stone"),
    Rule([DIGIT], r"""([1-9])' ?(1[01]|\d(?:\.\d)?)(?!\d)(?:["”]|'')?""", _height),
    Rule(
        "'\"”",
        r"""["”]|''|'(?!\w)|'(?=\d\d?(?:\.\d+)?")""",
        _mark,
        r"(?<![\w:$.,-])(?:\d+x)?\d{1,3}(?:[./]\d+)?",
    ),
    Rule("m", r"m(?![A-Za-z])", _minutes, r"\d"),
    Rule(["m", "mn", "b", "bn"], rf"(?:[mb]n|[mMB]){END}", _magnitude, r"\d"),
    Rule("°", rf"° ?([NSEW]){END}", lambda m: f"degrees {COMPASS[m[1]]}"),
    Rule("°", rf"° ([CF]){END}", lambda m: plural(UNITS["°" + m[1]])),
    Rule("cf", rf"[CF]{END}", lambda m: UNITS["°" + m[0]].split()[1], r"\bdeg(?:rees?)? "),
    Rule(
        "f",
        rf"F{END}",
        "degrees fahrenheit",
        r"(?<![\w.])(?:[6-9]\d|[1-5]\d\d)(?:\.\d)? ?",
        rf"{PLACE}\d+",
    ),
    Rule("c", rf"C{END}", "degrees celsius", CELSIUS, rf"{PLACE}\d+"),
    Rule("c", r"[cC]\.(?= [a-z]{3})", lambda m: "cup" if _is_singular(m) else "cups", r"\d "),
    Rule("k", rf"[kK]{END}", _thousand, r"\d"),
    Rule("p", rf"p{END}", "pence", r"(?<![\w.])\d\d?"),
    Rule("s", r"s\b\.?(?= \d\d?d\b)", "shillings", r"\d"),
    Rule("d", rf"d\b{STOP}", "pence", r"\ds\.? \d\d?"),
    Rule(["in"], rf"in(?![A-Za-z]){STOP}", _inches, r"\d(?: |-)?"),
    Rule(["tsp", "tbsp", "tbs", "oz"], rf"{UNIT}\.", _ingredient, r"\d ?", r"lbs?\.? \d+ ?"),
    Rule(KEYS, UNIT + STOP, _counted, r"\d(?: |-)?|\d [mb]illion "),
    Rule(KEYS, UNIT + STOP, _alone, unless=r"[A-Za-z]"),
    Rule("/", rf"/ ?({any_of(PERIODS + RATES)}){END}", lambda m: f"per {m[1]}", PER),
    Rule("/", r"/s(?:²|\^2)", "per second squared", PER),
    Rule("/", rf"/{UNIT}{STOP}", lambda m: f"per {_name(m, singular=True)}", PER),
]
