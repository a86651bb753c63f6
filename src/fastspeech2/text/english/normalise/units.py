"""Units of measure, told from the letters and words that their symbols may also be."""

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
    IN_SENTENCE,
    STOP,
    Match,
    Rule,
    ahead,
    any_of,
    behind,
    keys_of,
    table,
)
from fastspeech2.text.english.normalise.unit_names import CERTAIN, UNITS, plural
from fastspeech2.text.markup.lookalikes import CURRENCY

# These rate a thing, where a weight or a volume is as often an amount of it: 200g flour.
RATINGS = "W kW V Hz kHz MHz GHz mAh MB GB TB MP mm hp".split()
PACKS = (
    r"\)? (?:bag|bottle|box|can|capsule|carton|dose|jar|pack|package|packet|tablet|tin|font)"
    r"(?:e?s)?\b"
)
# Each symbol's name, and words of the field in which it is a unit.
SCIENTIFIC = {
    "A": (
        "amp",
        r"current|draw|fuse|breaker|charg|circuit|socket|outlet|rated|supply|load|\d+ ?V\b",
    ),
    "K": ("kelvin", "temperature|bulb|warm|cool|daylight|boil|melt|freez|absolute"),
    "N": ("newton", "force|thrust|weight|tension|load"),
    "J": ("joule", "energy|work|heat"),
}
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
PLACE = (
    r"\b(?i:seats?|gate|room|row|unit|suite|apartment|apt\.?|flat|class|form|grade|year|section|figures?"
    r"|fig\.|table|exhibit|platform|pier|terminal|block|ward|bus|route|highway|exit|size|model|item"
    r"|question|step|rule|schedule|level|floor|cell|lot|zone|iphone|pixel|galaxy) #?"
)
LABELLED = rf"{PLACE}\d{{1,3}}|[A-Z]{{2}}\d+|\b(?![xX])[A-Za-z]\d+|\b[A-Z]{{1,2}}-\d+|802\.11"
BEFORE_NETWORK = r"\b(?i:on|over|via|no|[2-6]g,? (?:and|or)|(?:switch|connect)\w* to|supports?)"
NETWORK = (
    r" (?i:networks?|data|signal|coverage|phones?|service|connection|towers?|masts?|plan|speeds?"
    r"|lte|internet|modem|router|wi-?fi|band|rollout|(?:and|or|to) [2-6]g\b(?! of))"
)
KEYS = keys_of([*UNITS, "sq", "cu", "fl"]) - {"in"}


def _name(match: Match, singular: bool) -> str:
    name, shape = UNITS[match["unit"]], SHAPES.get(match["shape"] or match["power"], "")
    return f"{shape} {name if singular else plural(name)}".strip()


def _is_something_else(match: Match) -> bool:
    """The short symbols that are also words and letters."""
    symbol = match["unit"]
    if behind(match, r"\d"):
        is_other = behind(match, LABELLED) or (symbol == "W" and ahead(match, r"-?[2-6]0\b"))
        return len(symbol) == 1 and bool(is_other or _is_network(match))
    if symbol in ("W", "V", "L"):
        name = ahead(match, r"\.? ([A-Z][a-z]+|[A-Z]\.)")
        return bool(name and is_name(name[1]))
    return len(symbol) == 1 and bool(ahead(match, "-[A-Za-z]"))


def _is_network(match: Match) -> bool:
    if match["unit"] != "g" or not behind(match, r"(?<![\d.])(?:[2-6]|2\.4)"):
        return False
    is_joined = behind(match, rf"{BEFORE_NETWORK} \d") and not ahead(match, " (?:of|per)")
    is_about_phones = behind(match, rf"\b(?:phone|signal|sim|reception)\b{IN_SENTENCE}")
    return bool(is_joined or is_about_phones or ahead(match, NETWORK))


def is_singular(match: Match) -> bool:
    amount = behind(match, r"(?<![\d.,/⁄])(\d+(?: |[-–]))?(1|\d[/⁄]\d+) ?")
    is_one = amount and (not amount[1] or (amount[2] == "1" and amount[1][-1].isspace()))
    return bool(is_one or behind(match, r"\d-")) or is_modifier(match, AMOUNT)


def _counted(match: Match) -> str | None:
    if _is_something_else(match):
        return None
    is_joined = bool(behind(match, r"\d"))
    is_rating = is_joined and match["unit"] in RATINGS and may_be_noun(word_after(match).lower())
    return _name(match, is_rating or bool(ahead(match, PACKS)) or is_singular(match))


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
        return "inch" if is_singular(match) else "inches"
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


def _per_hundred(match: Match) -> str:
    return f"per {numbers.number(match[1]).removeprefix('one ')} {_name(match, singular=False)}"


def _in_science(match: Match) -> str | None:
    """A letter that is a unit only after a decimal, or beside a word of its field: a 13 A fuse."""
    name, field = SCIENTIFIC[match[0]]
    is_near = behind(match, rf"\b(?i:{field}){IN_SENTENCE}") or ahead(
        match, rf" (?:of )?(?i:{field})"
    )
    is_decimal = behind(match, r"\d\.\d+ ?") and match[0] != "K" and not is_name(word_after(match))
    if not (is_near or is_decimal) or behind(match, rf"{PLACE}[\d.]+ ?|°[^.]{{0,12}}"):
        return None
    is_rating = ahead(match, rf" (?i:{field})")
    return name if is_rating or name == "kelvin" or is_singular(match) else plural(name)


def _height(match: Match) -> str:
    feet, inches = numbers.number(match[1]), numbers.number(match[2])
    return f"{feet} foot {inches}"


def _mark(match: Match) -> str | None:
    """A quotation mark is a measure if no quotation is open."""
    name, marks = ("foot", "'") if match[0] == "'" else ("inch", '"“”')
    if behind(match, r"° ?(?:\d+' ?)?[\d.]+"):
        return "minutes" if name == "foot" else "seconds"
    if behind(match, rf"(?<!\w)[bfr]?[{marks}][-+\w](?:[^{marks}\s]| )*"):
        return None
    return name if is_singular(match) else plural(name)


PER = (
    rf"(?:\d[\w%°¢]{{0,8}}(?: [A-Za-zμ¢]+[.²³23]?| ?{CURRENCY})?|°[CF]|/[A-Za-z]{{1,3}}[²³]?|\bft"
    rf"|\b{any_of(CERTAIN)}|[a-z]{{3}}s) ?"
)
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
        r"(?<![\w:$.,\\–-])(?:\d+x)?\d{1,3}(?:[./]\d+)?",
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
    Rule("c", r"[cC]\.(?= [a-z]{3})", lambda m: "cup" if is_singular(m) else "cups", r"\d "),
    Rule("aknj", rf"[AKNJ]{END}(?![-/]\w|\.[A-Za-z])", _in_science, r"(?<![A-Za-z\d])[\d.,]*\d ?"),
    Rule(["in"], r"in(?=/(?:hr?|s|day|min)\b)", "inches", r"\d ?"),
    Rule(
        ["lb", "ft"],
        r"lbs?[-.·]ft\b|ft[-.·]lbs?\b",
        lambda m: "pound feet" if m[0][0] == "l" else "foot pounds",
    ),
    Rule(KEYS, r"(?:[mn]s|[mn]m|ft|mi)(?=\))", lambda m: plural(UNITS[m[0]]), r"\w \((?:in )?"),
    Rule("m", r"m/s\b(?![²^/])", "meters per second", r"\b(?:in|to|into) |\("),
    Rule(["us"], r"us\b", "microseconds", r"\d"),
    Rule(["rh"], r"RH\b", "relative humidity", r"% ?"),
    Rule("k", rf"[kK]{END}", _thousand, r"\d"),
    Rule(
        "p",
        rf"p{END}",
        lambda m: "penny" if behind(m, r"(?<![\d.])1") else "pence",
        r"(?<![\w.])\d\d?(?:\.\d\d?)?|(?<![\w.])\d{3}\.\d",
    ),
    Rule("s", r"s\b\.?(?= \d\d?d\b)", "shillings", r"\d"),
    Rule("d", rf"d\b{STOP}", "pence", r"\ds\.? \d\d?"),
    Rule(["in"], rf"in(?![A-Za-z]){STOP}", _inches, r"\d(?: |-)?"),
    Rule(["tsp", "tbsp", "tbs", "oz"], rf"{UNIT}\.", _ingredient, r"\d ?", r"lbs?\.? \d+ ?"),
    Rule(KEYS, UNIT + STOP, _counted, r"\d(?: |-)?|\d [mb]illion ", r"[a-z]{3}\d "),
    Rule(KEYS, UNIT + STOP, _alone, unless=r"[A-Za-z]|[a-z]{5}-"),
    Rule("/", rf"/ ?({any_of(PERIODS + RATES)}){END}", lambda m: f"per {m[1]}", PER),
    Rule("/", rf"/ ?(100|1000) ?{UNIT}{STOP}", _per_hundred, rf"{PER}(?<!\d)"),
    Rule("/", rf"/d{END}", "per day", PER),
    Rule("/", r"/s(?:²|\^?2\b)", "per second squared", PER),
    Rule("/", rf"/{UNIT}{STOP}", lambda m: f"per {_name(m, singular=True)}", PER),
]
