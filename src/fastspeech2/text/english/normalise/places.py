"""Street addresses and states. "St" and "Dr" are decided here, whichever they stand for."""

from fastspeech2.text.english.normalise.context import is_name, word_after, word_before
from fastspeech2.text.english.normalise.dates import MONTH, WEEKDAY
from fastspeech2.text.english.normalise.rule import (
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
from fastspeech2.text.english.normalise.units import COMPASS

STREETS = table(
    """st street, dr drive, ave avenue, blvd boulevard, rd road, ln lane, ct court, pl place,
    sq square, hwy highway, pkwy parkway, cir circle, ter terrace, fwy freeway, expy expressway,
    tpke turnpike, trl trail, cres crescent, xing crossing, jct junction, plz plaza, hts heights,
    gdns gardens"""
)
PARTS = table(
    "apt apartment, ste suite, rte route, rt route, fl floor, flr floor, bldg building, rm room"
)
TITLES = {"st": "saint", "dr": "doctor"}
SAINTS = frozenset(
    """Andrew Andrews Anne Anthony Augustine Clair Croix Francis George Germain Helens James John
    Johns Joseph Laurent Lawrence Louis Lucia Lucie Luke Mark Martin Mary Michael Nicholas Patrick
    Paul Peter Petersburg Stephen Thomas Vincent""".split()
)
STATES = table(
    """AL alabama, AK alaska, AZ arizona, AR arkansas, CA california, CO colorado, CT connecticut,
    DE delaware, FL florida, GA georgia, HI hawaii, ID idaho, IL illinois, IN indiana, IA iowa,
    KS kansas, KY kentucky, LA louisiana, ME maine, MD maryland, MA massachusetts, MI michigan,
    MN minnesota, MS mississippi, MO missouri, MT montana, NE nebraska, NV nevada,
    NH new hampshire, NJ new jersey, NM new mexico, NY new york, NC north carolina,
    ND north dakota, OH ohio, OK oklahoma, OR oregon, PA pennsylvania, RI rhode island,
    SC south carolina, SD south dakota, TN tennessee, TX texas, UT utah, VT vermont, VA virginia,
    WA washington, WV west virginia, WI wisconsin, WY wyoming, ON ontario, QC quebec"""
)
# As newspapers shorten them. "Ill.", "Miss." and the like are left as the words they may be.
NEWS_STATES = table(
    """Ala alabama, Ariz arizona, Calif california, Colo colorado, Conn connecticut, Fla florida,
    Ga georgia, Ind indiana, Kan kansas, Ky kentucky, Md maryland, Mass massachusetts,
    Mich michigan, Minn minnesota, Mont montana, Neb nebraska, Nev nevada, Okla oklahoma,
    Ore oregon, Tenn tennessee, Tex texas, Va virginia, Vt vermont, Wis wisconsin, Wyo wyoming"""
)
# After a name and a comma these may be degrees or words, so they need a ZIP code.
UNSURE_STATES = "AR CT HI ID IN LA MA MD ME MS OH OK ON OR PA QC".split()

STREET = any_of(word.title() for word in [*STREETS, *STREETS.values(), "way", "broadway"])
NAME = r"(?:[A-Z][a-z]+|\d+(?:st|nd|rd|th))"
STREET_NAME = rf"(?:[NSEW]{{1,2}}\.? {NAME}|(?:{NAME} ){{1,3}}{STREET}\b)"
AFTER_STATE = rf"\b(?:{any_of([*STATES, 'DC', 'D.C.'])}|(?=[A-Z])(?i:{any_of(STATES.values())})),? "
ADDRESS_GOES_ON = r"(?:\.(?= (?:[NS][EW]|Suite|Ste|Apt|Unit)\b))?"


def _is_street(match: Match) -> bool:
    """Whether "St" or "Dr" ends the name before it, rather than opening the name after it."""
    if not behind(match, rf"\b(?:{NAME}|[A-Z]+) ") or behind(match, rf"\b(?:{MONTH}|{WEEKDAY}) "):
        return False
    if word_before(match) in ("Lord", "Lady", "Sir", "Miss", "Mr", "Mrs"):
        return False
    following = ahead(match, r"\.? ([A-Z][A-Za-z]*)")
    if not following or not (is_name(following[1]) or ahead(following, r"\.")):
        return is_name(word_before(match)) or not word_before(match)
    if match[1].lower() == "st":
        return following[1] not in SAINTS and bool(behind(match, rf"[\w,] {NAME} |\d[a-z]+ "))
    return bool(behind(match, rf"(?:\d|\b(?:on|onto|along|down)) (?:{NAME} ){{1,2}}"))


def _title(match: Match) -> str | None:
    word = ahead(match, r"\.? ?[A-Z]") or word_after(match).title() in SAINTS
    return TITLES[match[1].lower()] if word and not _is_street(match) else None


def _street(match: Match) -> str | None:
    short = match[1].lower()
    if short in TITLES and not _is_street(match):
        return None if match[1].isupper() else "doctor" if short == "dr" else "street"
    is_sure = (
        short in ("ave", "blvd", "hwy", "pkwy", "rd", "fwy", "expy", "tpke")
        and word_after(match) != "Maria"
    )
    is_named = behind(match, rf"\b{NAME} ") and (match[1].istitle() or short in TITLES)
    is_street = is_named or (is_sure and not match[1].isupper()) or short in TITLES
    return STREETS[short] if is_street else None


def _part(match: Match) -> str | None:
    """In lower case "apt" is a word, and FL is a state."""
    is_other = match[1] in ("apt", "fl", "FL", "RT", "rt") and not behind(match, ", ")
    return None if is_other or match[1] == "FL" else PARTS[match[1].lower()]


def _state(match: Match) -> str | None:
    if ahead(match, r",? \d{5}\b"):
        return STATES[match[0]]
    if not behind(match, r"[A-Z][a-z]+, ") or behind(match, r"\b(?:Yes|No|Well|Oh|Okay), "):
        return None
    if match[0] not in UNSURE_STATES:
        return STATES[match[0]]
    return None if word_after(match).isupper() else " ".join(match[0])


ROAD = (
    r"\b(?:(?:I|US|SR|[A-Z]{2})-|[AM]|US |SR |(?i:route|rte\.?|rt\.?|highway|hwy\.?"
    r"|interstate) )\d{1,3} ?"
)
RULES = [
    Rule(
        keys_of(COMPASS),
        rf"[NSEW]{END}(?!\.[A-Z])",
        lambda m: COMPASS[m[0]],
        rf"{ROAD}(?<![AM]\d)(?<![AM]\d\d)|\b{NAME} {STREET}\.? ",
    ),
    Rule(["nb", "sb", "eb", "wb"], rf"[NSEW]B{END}", lambda m: f"{COMPASS[m[0][0]]} bound", ROAD),
    Rule(keys_of(PARTS), r"([A-Za-z]++)\.?(?= #?(?:\d|[A-Z]\d{0,3}\b(?<!\bI)(?!')))", _part),
    Rule(["fl", "flr"], rf"[Ff]lr?{END}{STOP}", "floor", r"\d(?:st|nd|rd|th) "),
    Rule(TITLES, rf"([Ss]t|[Dd]r|ST(?=\.)|DR(?=\.)){END}\.?", _title, unless=r"\d"),
    Rule(
        STREETS,
        rf"([A-Za-z]+){END}(?!-(?i:\1)|\.[a-z]){STOP}{ADDRESS_GOES_ON}",
        _street,
        unless=r"\d|import \S+ as ",
    ),
    Rule(
        keys_of(COMPASS),
        rf"([NSEW]{{1,2}}){END}(?:\.(?= {NAME}))?(?= {NAME})",
        lambda m: COMPASS[m[1]],
        r"(?<![\d.,])\d{2,5} ",
        unless=r"\b(?:19|20)\d\d ",
    ),
    Rule(
        ["ne", "nw", "se", "sw"],
        rf"[NS][EW]{END}",
        lambda m: COMPASS[m[0]],
        rf"\b(?:{STREET}\.?,?|[Ww]inds?:?|from the|mph|miles|km) ",
    ),
    Rule(
        "dr",
        rf"([DR])-(?={any_of(NEWS_STATES)}\.|[A-Z]\.[A-Z]\.|(?=[A-Z])(?i:{any_of(STATES.values())}))",
        lambda m: "democrat of" if m[1] == "D" else "republican of",
        r"[a-z], |[a-z] \(",
    ),
    Rule(
        keys_of(NEWS_STATES),
        rf"([A-Z][a-z]+)(?=\.){STOP}",
        lambda m: NEWS_STATES.get(m[1]),
        r"[A-Z][a-z]+, |\b[DRI]-",
    ),
    Rule(keys_of(STATES), rf"[A-Z]{{2}}{END}", _state),
]
