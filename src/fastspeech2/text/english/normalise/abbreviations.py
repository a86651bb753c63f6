"""Titles and other shortened words, and whether their full stop also ends the sentence."""

from fastspeech2.text.english.normalise.context import MONTHS, goes_on, name_follows, word_after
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

# These come before a name. Those that are also words need their full stop.
TITLES = table(
    """Mr mister, Mrs missus, Ms miz, Mx mix, Messrs messieurs, Mme madame, Mlle mademoiselle,
    Drs doctors, Prof professor, Mt mount, Ft fort, Capt captain, Lt lieutenant, Sgt sergeant,
    Cpl corporal, Pvt private, Cmdr commander, Supt superintendent, Msgr monsignor"""
)
DOTTED_TITLES = table(
    """Rev reverend, Gen general, Col colonel, Maj major, Adm admiral, Gov governor, Sen senator,
    Sens senators, Rep representative, Reps representatives, Pres president, Hon honorable,
    Fr father, Det detective, Insp inspector, Atty attorney, Amb ambassador, Brig brigadier,
    Lieut lieutenant, Rt right, Sec secretary, Secy secretary, Dir director, Assoc associate,
    Govs governors, Profs professors, Cdr commander, Cllr councillor, Spc specialist"""
)
# These lead on to something, so their full stop never ends a sentence.
LEADS = table(
    """e.g for example, eg for example, i.e that is, ie that is, vs versus, cf compare, viz namely,
    approx approximately, incl including, excl excluding, esp especially, a.k.a A K A, aka A K A,
    attn attention, lg large"""
)
# These often come inside a name: King Jr. Day.
SUFFIXES = table(
    """Jr junior, Sr senior, Inc incorporated, Ltd limited, Corp corporation, Bros brothers,
    Dept department, Univ university, Assn association, Esq esquire, Intl international,
    Asst assistant, Bldg building, Ph.D P H D, B.Sc B S C, M.Sc M S C, LL.B L L B, LL.M L L M,
    M.Phil M phil, D.Phil D phil, Ed.D E D D, Utd united,
    Msg message, msg message"""
)
OTHERS = table(
    """etc et cetera, dept department, govt government, misc miscellaneous, appt appointment,
    acct account, avg average, qty quantity, pls please, plz please, thx thanks, pkg package,
    ctrl control, cmd command, &c et cetera,
    w/o without, b/c because, c/o care of, n/a N A, y/o year old,
    s/he she or he, y/y year over year, q/q quarter over quarter"""
)
BEFORE_NUMBERS = table(
    """no number, nos numbers, p page, pp pages, pg page, vol volume, vols volumes, ch chapter,
    chap chapter, fig figure, figs figures, sec section, art article, eq equation, para paragraph,
    ver version, ext extension, apt apartment, ste suite, rm room, tel telephone, est established,
    ep episode, pt part, op opus, ref reference, max maximum, min minimum, ca circa"""
)
LIFE_EVENTS = table("b born, d died, bap baptized, m married, r reigned, fl flourished")
ALSO_WORDS = "no nos p chap fig figs art apt op ref max min ca est sec para".split()


def _title(match: Match) -> str | None:
    name = match[1].title()
    if name in ("Mr", "Mrs"):
        is_undotted = not match[0].endswith(".") and not match[1].istitle()
        if is_undotted and behind(match, r"\b(?:the|an|this|your) ") or ahead(match, r" [a-z]\d"):
            return None  # a merge request, or an instruction of a processor
        return TITLES[name]
    is_title = match[1][0].isupper() and (name_follows(match) or ahead(match, "[A-Z]| and"))
    is_dotted = match[0].endswith(".") and (match[1].istitle() or word_after(match).isupper())
    is_marked = is_dotted or (name in TITLES and match[1].istitle())
    return (TITLES | DOTTED_TITLES)[name] if is_title and is_marked else None


def _before_number(match: Match) -> str | None:
    short = match[1].lower()
    if short in ALSO_WORDS and not match[0].endswith("."):
        return None
    if short in ("p", "pt", "sec", "min", "max") and behind(match, r"\d ?"):  # 5 min. 30 sec.
        return None
    is_word = short in ("no", "art") and behind(match, r"\b(?:said|says?|is|was|or|of),? ")
    return None if is_word and match[1].islower() else BEFORE_NUMBERS[short]


def _other(match: Match) -> str | None:
    """In a path or a formula, b/c is no abbreviation."""
    is_part = behind(match, r"/|\b[a-z] ?[=+*] ?") or ahead(match, r"/\w| ?[=+*] ?[a-z\d]\b")
    return None if "/" in match[1] and is_part else OTHERS[match[1].lower()]


def _either_case(words: dict[str, str]) -> str:
    return any_of([*words, *map(str.capitalize, words)])


NEXT = r"(?=[,:]| \S|[A-Za-z\d])"
RULES = [
    Rule(
        keys_of(BEFORE_NUMBERS),
        rf"({_either_case(BEFORE_NUMBERS)})(?:\.(?= ?[\d#]| [A-Z]-?\d| (?!I\b)[IVX]+\b)|(?= \d))",
        _before_number,
        unless=r"\d",
    ),
    Rule(
        keys_of(TITLES | DOTTED_TITLES),
        rf"([A-Za-z]+){END}(?:\.{NEXT})?",
        _title,
        unless=r"\d",
    ),
    Rule(
        keys_of(LEADS),
        rf"({_either_case(LEADS)}|VS|E\.G|I\.E){END}(?:\.{NEXT})?",
        lambda m: LEADS[m[1].lower()],
    ),
    Rule(["ex"], r"[Ee]x\.(?= [^\d\s]|:)", "for example", r"\("),
    Rule("v", r"v\.?(?= [A-Z])", "versus", r"\b[A-Z][\w.]* "),
    Rule("c", r"c\.(?= ?\d{3,4}\b)", "circa", unless=r"\w"),
    Rule(
        LIFE_EVENTS,
        rf"([a-z]+)\.(?= ?(?:1\d|20)\d\d\b| \d\d?\b| (?i:{any_of(MONTHS)})\b)",
        lambda m: LIFE_EVENTS[m[1]],
        r"\( ?|(?:\d|[A-Z][a-z]+[\"”]?)[,;] ",
    ),
    Rule("w", r"w/(?= \w|[a-z]{2})", "with", unless=r"[\w/]"),
    Rule(["et"], rf"et al{END}{STOP}", "et al"),
    Rule(["co"], rf"Co(?=\.){STOP}", "company", r"[\w&,] "),
    Rule(
        keys_of(SUFFIXES),
        rf"({any_of(SUFFIXES)})\.",
        lambda m: SUFFIXES[m[1]] if goes_on(m) else None,
    ),
    Rule(keys_of(SUFFIXES), rf"{any_of(SUFFIXES)}{END}", lambda m: SUFFIXES[m[0]]),
    Rule(keys_of(OTHERS), rf"((?i:{any_of(OTHERS)})){END}{STOP}", _other),
]
