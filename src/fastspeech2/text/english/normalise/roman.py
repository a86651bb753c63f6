"""Roman numerals, told from words, initials and initialisms."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.normalise.context import (
    DETERMINERS,
    ends_phrase,
    is_name,
    word_after,
    word_before,
)
from fastspeech2.text.english.normalise.rule import WORD, Match, Rule, ahead, behind

NUMERAL = "(?=[MDCLXVI])M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]|L?X{0,3})(?:I[XV]|V?I{0,3})"
# What is numbered with them.
SERIES = frozenset(
    """act acts amendment annex appendix article book books bowl canto category chapter chapters
    class division episode figure grade level mark part parts phase plate psalm round scene
    schedule section sonnet stage table tier title type vatican vol volume volumes war""".split()
)
# These run so far that a numeral that begins with one of these letters is no size or initialism.
LONG_SERIES = dict.fromkeys("chapter chapters canto psalm sonnet".split(), "XLC")
LONG_SERIES |= dict.fromkeys("article book bowl episode part vol volume".split(), "X")
LETTERED = "annex appendix category class grade level mark schedule table type".split()
RULERS = frozenset(
    """Afonso Albert Alexander Alexios Alfonso Amadeus Amenhotep Antiochus Baldwin Basil Benedict
    Boniface Carlos Casimir Catherine Charles Christian Clement Cleopatra Conrad Constantine Cyrus
    Darius David Edward Elizabeth Eric Felipe Ferdinand Francis Frederick George Gregory Gustav
    Haakon Harald Harold Henri Henry Innocent Isabella Ivan James John Joseph Julius Justinian Leo
    Leopold Louis Manuel Mary Maximilian Mehmed Michael Murad Napoleon Nicholas Olaf Otto Paul Pedro
    Peter Philip Pius Ptolemy Rameses Ramesses Ramses Richard Robert Rudolf Selim Seti Sixtus
    Suleiman Thomas Thutmose Urban Victor Wilhelm William Xerxes""".split()
)
CROWNED = (
    r"\b(?:King|Queen|Pope|Emperor|Empress|[TC][sz]ar|Kaiser|Sultan|Prince) (?:[A-Z][a-z]+ ){1,2}"
)
# After a name and a numeral, these show a ruler: a realm, a title or a date of birth.
REALM = r" (?:of|the) [A-Z]|, (?:King|Queen|Duke|Count|Prince|Emperor)\b"
REALM += r"| ?\((?:\d\d? [A-Z]|c\.|died|born)"
# Valid numerals that far more often mean something else.
LOOKALIKES = frozenset("CC CD CI CLI CM CV DC DI DIV DIX LI LIV LV MC MD MI MIX MM XL".split())
UNSURE = frozenset("IV VI XI XX XXX".split())
AFTER_PRONOUN = frozenset(
    """also always am can could did do don't feel felt found had have hope just know learned like
    love mean need never read really said saw shall should think thought want went will would
    wrote""".split()
)


def _in_series(match: Match, numeral: str, before: str) -> bool:
    if numeral[0] in LONG_SERIES.get(before.lower(), "") or numeral in ("LI", "LIV", "LV"):
        return True
    if len(numeral) > 1:
        return numeral not in LOOKALIKES
    if numeral != "I":
        return numeral == "V" or (numeral == "X" and before.lower() not in LETTERED)
    following = word_after(match).lower()
    if before.lower() == "war":
        return bool(behind(match, "(?i:world war) "))
    if following == "of" or ahead(match, r"(?: and| or| to|,) I[IV]"):
        return True
    determiner = behind(match, r"\b([A-Za-z]+) [A-Za-z]+ ")
    if following in AFTER_PRONOUN or before == "Mark":
        return False
    if before.islower() and before not in ("act", "chapter", "phase", "stage", "type", "volume"):
        return ends_phrase(match)
    return before[0].isupper() or not (determiner and determiner[1].lower() in DETERMINERS)


def _is_regnal(match: Match, numeral: str, before: str) -> bool:
    if numbers.from_roman(numeral) > 23:
        return False
    is_crowned = bool(behind(match, CROWNED))
    if numeral == "I":  # "I told Henry I was late"
        following = word_after(match)
        lead = behind(match, r"(\w+) [A-Z][a-z]+ ")
        is_clear = not lead or lead[1] in ("of", "under", "by")
        is_subject = (is_crowned or is_clear) and following not in AFTER_PRONOUN
        is_last = ends_phrase(match) or following == "of" or match[2]
        if is_name(before) and before.istitle() and ahead(match, REALM):
            return True
        return (is_crowned or before in RULERS) and bool(is_subject or is_last)
    if numeral[0] in "IV" and len(numeral) > 1 and is_name(before):
        is_rare = before.istitle() and not look_up(before.lower())  # unlike what has sequels
        if is_rare or ahead(match, REALM):
            return True
    heir = behind(match, r"\b([A-Z][a-z]+) (?:[A-Z]\. )?[A-Z][A-Za-z]+,? ")
    return is_crowned or before in RULERS or bool(len(numeral) > 1 and heir and heir[1] in RULERS)


def _numeral(match: Match) -> str | None:
    numeral, before = match[1].upper(), word_before(match)
    if not before and behind(match, r"\b(?i:vol|ch|chap)\. |\b(?:Sec|Art|Pt)\. "):
        before = "Vol"
    is_initial = len(numeral) == 1 and ahead(match, r"\.[A-Z]|\. [A-Z]\.|-[a-z]")
    if is_initial or (len(numeral) == 1 and not before):
        return None
    n = numbers.from_roman(numeral)
    if before.lower() in SERIES and _in_series(match, numeral, before):
        return numbers.cardinal(n) + (match[2] or "")
    if len(numeral) == 1 and before in RULERS and not behind(match, CROWNED):
        following = ahead(match, r"\. ([A-Z][a-z]+)")
        if following and is_name(following[1]):  # John V. Lindsay
            return None
    if match[1].isupper() and _is_regnal(match, numeral, before):
        return f"the {numbers.ordinal(str(n))}{match[2] or ''}"
    if len(numeral) == 1:
        is_sure = numeral == "V" and before in ("Rocky", "Saturn", "Auto", "GTA")
    elif numeral in UNSURE:
        is_named = is_name(before) and before.istitle() and before != "President"
        is_heading = (
            not before
            and ahead(match, r"\.? ?(?:\n\s*\n|\s*\Z)|\. [A-Z]")
            and behind(match, r"(?:\A|\n\s*\n|\ufffc)\s*")
        )
        is_sure = is_named or match[1] == "iv" or bool(is_heading and numeral != "XXX")
    else:
        is_sure = numeral not in LOOKALIKES and (n < 40 or len(numeral) > 3)
    said = numbers.year(n) if n > 1000 else numbers.cardinal(n)
    return said + (match[2] or "") if is_sure else None


# Older books put a full stop after a numeral: George IV. was king.
TAIL = r"(?![\w&])('s)?(?!'[A-Za-z])(?:\.(?<!\bI\.)(?= [a-z]|,))?"
SMALL = "ii iii iv vi vii viii ix xi xii xiii xiv xv xvi xvii xviii xix".split()
RULES = [
    Rule(["wwi", "wwii"], r"WW(II?)\b", lambda m: f"world war {numbers.cardinal(len(m[1]))}"),
    Rule(["ww"], r"WW(?= ?(?:[12]|II?)\b)", "world war"),
    Rule(SMALL, rf"([ivx]+){TAIL}", _numeral, unless=r"\w"),
    Rule([WORD], rf"(?=[clxvi]+\b)(?i:({NUMERAL})){TAIL}", _numeral, r"\b(?i:chapter) "),
    Rule([WORD], rf"(?=[MDCLXVI]+\b)({NUMERAL}){TAIL}", _numeral, unless=r"[\w&]"),
]
