"""Any other run of letters: said as it stands, in parts, or letter by letter."""

from fastspeech2.text.english.lexicon import is_headword, look_up
from fastspeech2.text.english.normalise.capitals import EITHER, is_spelled
from fastspeech2.text.english.normalise.letters import spell
from fastspeech2.text.english.normalise.rule import (
    WORD,
    Match,
    Rule,
    any_of,
    compiled,
    keys_of,
    table,
)

MAX_WORD_LETTERS = 100
TOO_LONG = rf"[A-Za-z]{{{MAX_WORD_LETTERS + 1},}}"  # kept whole, for the front end to refuse
MAX_SPELLED_LETTERS = 16  # in one token
IRREGULAR = table(
    """OK okay, OK'd okayed, OKs okays, Ok okay, ok okay, iOS I O S, IoT I O T,
    SaaS sass, JSON jason, json jason, NaN nan,
    JPEG jay peg, jpeg jay peg, MPEG em peg, ASCII ascii, OAuth oh auth, PhD P H D, DoS D O S,
    DDoS dee doss, IEEE I triple E, NAACP N double A C P, NCAA N C double A, ai A I,
    WiFi wifi, SQLite S Q lite, LaTeX lay tech, DoD D O D, QoS Q O S, YoY year over year,
    QoQ quarter over quarter, OLED oh led, arXiv archive, PyPI pie P I, PyTorch pie torch,
    NumPy num pie, SciPy sigh pie, PyPy pie pie, ARGS args, TL;DR T L D R, tl;dr T L D R"""
)
HUMS = table("hm hmm, m mmm, mhm mhm, sh shh, pst psst, br brr, gr grr, pft pfft, tsk tsk, z zzz")


def say_word(word: str) -> str:
    """A word in lower case. One with no vowel is spelled, unless it is a hum or a hiss."""
    word = word.lower()
    if len(word) > 1 and (compiled("[aeiouy]").search(word) or word == "nth"):
        return word
    sound = compiled(r"(.)\1+").sub(r"\1", word)
    if len(word) > 1 and sound in HUMS and (sound != word or word in ("hm", "mhm", "tsk")):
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


def _word(match: Match) -> str | None:
    return _sized(say_word(match[0]))


RULES = [
    # Inside an address or a hash, a run of letters is no word and can be of any length.
    Rule([WORD], TOO_LONG, lambda m: m[0].lower(), unless=r"[\w/=.%+-]"),
    Rule(
        keys_of(IRREGULAR) | {"phds"},
        rf"({any_of(IRREGULAR)})('?s)?(?![A-Za-z])",
        lambda m: IRREGULAR[m[1]] + "'s" * bool(m[2]),
    ),
    Rule([WORD], r"([A-Za-z][a-z]{2,20})\((e?s)\)", _optional_plural),
    Rule([WORD], r"([A-Z]{2,40})('?s|'S)?(?![a-z]|'?[A-Z]|'[a-z])", _capitals),
    Rule([WORD], r"[A-Z]{1,30}(?:'[A-Za-z]{1,30}){1,2}(?![A-Za-z])", _word),
    Rule([WORD], r"[A-Z]?[a-z]{1,20}(?:[A-Z][a-z]{2,20}){1,2}(?:'s)?(?![A-Za-z])", _listed),
    Rule([WORD], r"Mc(?=[A-Z])", "mc"),
    Rule([WORD], r"([A-Z]{2,40})()(?=[A-Z][a-z]{2}|[a-z])(?![a-z]{2})", _capitals),
    Rule(
        [WORD],
        rf"[A-Za-z][a-z]{{0,{MAX_WORD_LETTERS - 1}}}(?:'[A-Za-z][a-z]{{0,19}}){{0,3}}",
        _word,
    ),
    Rule([WORD], rf"[A-Za-z]{{1,{MAX_SPELLED_LETTERS}}}", lambda m: spell(m[0])),
]
