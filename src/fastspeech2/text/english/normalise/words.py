"""Any other run of letters: said as it stands, in parts, or letter by letter."""

from fastspeech2.text.english.lexicon import is_headword, look_up
from fastspeech2.text.english.normalise.capitals import EITHER, is_spelled
from fastspeech2.text.english.normalise.letters import spell
from fastspeech2.text.english.normalise.rule import (
    WORD,
    Match,
    Rule,
    any_of,
    behind,
    compiled,
    keys_of,
    table,
)

MAX_WORD_LETTERS = 100
TOO_LONG = rf"[A-Za-z]{{{MAX_WORD_LETTERS + 1},}}"  # kept whole, for the front end to refuse
MAX_SPELLED_LETTERS = 16  # in one token
IRREGULAR = table(
    """OK okay, OK'd okayed, OKs okays, Ok okay, ok okay, iOS I O S, IoT I O T, SaaS sass,
    JSON jason, json jason, NaN nan, JPEG jay peg, jpeg jay peg, MPEG em peg, ASCII ascii,
    OAuth oh auth, PhD P H D, DoS D O S, DDoS dee doss, IEEE I triple E, NAACP N double A C P,
    NCAA N C double A, ai A I, WiFi wifi, SQLite S Q lite, LaTeX lay tech, DoD D O D, QoS Q O S,
    YoY year over year, QoQ quarter over quarter, OLED oh led, arXiv archive, PyPI pie P I,
    PyTorch pie torch, NumPy num pie, SciPy sigh pie, PyPy pie pie, PyPi pie P I, FFmpeg F F em peg,
    ffmpeg F F em peg, ONNX onyx, NaNs nans, BibTeX bib tech, TeX tech, ARGS args, TL;DR T L D R,
    tl;dr T L D R, AAA triple A, VLAN V lan, WLAN W lan, ResNet rez net,
    SQuAD squad, RoBERTa roberta, PostgreSQL postgres Q L, CEST C E S T, BAM bam, MiG mig,
    Wi-Fi wifi, Wi-fi wifi, wi-fi wifi, WI-FI wifi, MNIST em nist"""
)
ELEMENT = "Ag|Al|Ba|Br|Ca|Cl|Cu|Fe|Hg|Li|Mg|Mn|Na|Pb|Si|Ti|Zn|[CFHKNOPS]"
BEFORE_RESPELLING = (
    r"""(?:(?i:pronounced|pronunciation|say|said|sounds like)(?: it| as| is)?:? |\w \()["“']?"""
)
HUMS = table("hm hmm, m mmm, mhm mhm, sh shh, pst psst, br brr, gr grr, pft pfft, tsk tsk, z zzz")


def say_word(word: str) -> str:
    """A word in lower case. One with no vowel is spelled, unless it is a hum or a hiss."""
    word = word.lower()
    if len(word) > 1 and (compiled("[aeiouy]").search(word) or word == "nth"):
        return word
    sound = compiled(r"(.)\1+").sub(r"\1", word)
    if (
        len(word) > 1
        and sound in HUMS
        and word != "ssh"
        and (sound != word or word in ("hm", "mhm", "tsk"))
    ):
        return HUMS[sound]
    return spell(word[:-2]) + "'s" if word.endswith("'s") else spell(word)


def _sized(said: str) -> str | None:
    return said if said.count(" ") < MAX_SPELLED_LETTERS else None


def _capitals(match: Match) -> str | None:
    word, ending = match[1], match[2] or ""
    is_contraction = ending == "'S" and word in EITHER
    if not is_contraction and is_spelled(match, word):
        return _sized(spell(word) + "'s" * bool(ending))
    return (word + ending).lower()


def _listed(match: Match) -> str | None:
    """McDonald, iPhone, DON'T."""
    word = match[0].lower()
    return word if len(word) > 3 and look_up(word) else None


def _optional_plural(match: Match) -> str | None:
    """item(s), but not a call such as len(s)."""
    word = (match[1] + match[2]).lower()
    return word if is_headword(match[1].lower()) and look_up(word) else None


def _compound(match: Match) -> str | None:
    """Capitals and then an ending, whose first letter is no part of it: RESTful, DECnet."""
    is_ending = match[2] in ("ful", "less") or is_headword(match[2])
    if not is_ending or look_up((match[1][-1] + match[2]).lower()):
        return None
    return f"{spell(match[1]) if is_spelled(match, match[1]) else match[1].lower()} {match[2]}"


def _chemical(match: Match) -> str | None:
    return None if look_up(match[0].lower()) else spell(match[0])


def _respelling(match: Match) -> str | None:
    """Siobhan (shiv-AWN). It keeps its case and hyphens, by which `pronounce` knows it."""
    from fastspeech2.text.english.respelling import is_respelling_in_prose  # few texts have one

    is_expected = behind(match, BEFORE_RESPELLING)
    return match[0] if is_respelling_in_prose(match[0], bool(is_expected)) else None


def _word(match: Match) -> str | None:
    return _sized(say_word(match[0]))


RULES = [
    # Inside an address or a hash, a run of letters is no word and can be of any length.
    Rule([WORD], TOO_LONG, lambda m: m[0].lower(), unless=r"[\w/=.%+-]"),
    Rule(
        [WORD],
        r"(?=[A-Za-z-]{0,40}[A-Z]{2})[A-Za-z]{1,8}(?:-[A-Za-z]{1,8}){1,7}(?![\w-])",
        _respelling,
        unless="-",
    ),
    Rule(
        keys_of(IRREGULAR) | {"phds"},
        rf"({any_of(IRREGULAR)})('?s)?(?![A-Za-z])",
        lambda m: IRREGULAR[m[1]] + "'s" * bool(m[2]),
    ),
    Rule(
        ["id"],
        r"(?:id|(?<=[a-z])Id)(?![A-Za-z']|, ego| est\b)",
        "I D",
        unless=r"\bego,?(?: and)?(?: the)? ",
    ),
    Rule([WORD], r"(?!float|print)([A-Za-z][a-z]{2,20})\((e?s)\)", _optional_plural),
    Rule([WORD], r"([A-Z]{2,40})('?s|'S)?(?![a-z]|'?[A-Z]|'[a-z])", _capitals),
    Rule([WORD], r"[A-Z]{1,30}(?:'[A-Za-z]{1,30}){1,2}(?![A-Za-z])", _word),
    Rule([WORD], r"[A-Z]?[a-z]{1,20}(?:[A-Z][a-z]{2,20}){1,2}(?:'s)?(?![A-Za-z])", _listed),
    Rule(
        [WORD],
        rf"(?=[A-Z][a-z]?[A-Z])(?:{ELEMENT}){{2,6}}(?![A-Za-z])",
        _chemical,
        unless=r"[A-Za-z]",
    ),
    Rule([WORD], r"([A-Z]{3,9})([a-z]{3,9})(?![A-Za-z])", _compound),
    Rule([WORD], r"Mc(?=[A-Z])", "mc"),
    Rule([WORD], r"([A-Z]{2,40})()(?=[A-Z][a-z]{2}|[a-z])(?![a-z]{2})", _capitals),
    Rule(
        [WORD],
        rf"[A-Za-z][a-z]{{0,{MAX_WORD_LETTERS - 1}}}(?:'[A-Za-z][a-z]{{0,19}}){{0,3}}",
        _word,
    ),
    Rule([WORD], rf"[A-Za-z]{{1,{MAX_SPELLED_LETTERS}}}", lambda m: spell(m[0])),
]
