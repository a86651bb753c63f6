"""Words in capitals: an initialism, an acronym, or an ordinary word that is shouted."""

from functools import lru_cache

from fastspeech2.text.english.lexicon import look_up
from fastspeech2.text.english.normalise.context import FUNCTION_WORDS, word_after, word_before
from fastspeech2.text.english.normalise.rule import Match, ahead, behind, compiled

# The lexicon lists so many names and abbreviations of up to three letters that it cannot tell
# which are words. Others of that length are spelled, unless they are among shouted words.
SHORT_WORDS = FUNCTION_WORDS | frozenset(
    """act add age aid aim air app arm art ask bad bag ban bar bed bet big bit box boy bug bus buy
    bye cap car cat cry cup cut dad day die do dog dry due eat egg end eye fan far fat fee fit fix
    fly fog fox fun gas get go god got gun guy ha hat hex hey hi him hit hot hub huh ice ill jam job
    joy key kid law lay leg lie log lot low mad man map max may men met mix mom net new odd oil old
    ow own pay pen pet pop pro put ran raw ray red run sad saw say sea see set sex sir sit six sky
    son sum sun tag tap tax tea ten tip top toy try ugh use van war way web wet win won wow yay yep
    zip zoo""".split()
)
ACRONYMS = frozenset(
    """AIDS BIOS CAD COM COVID DOM DOS FEMA FIFA GIF GNU ISO LAN MAC NASA NASDAQ NATO OPEC OSHA PAC
    PEP PIN RAM ROM SARS SIM SWAT TOEFL UEFA UNESCO UNICEF VAT WAN YAML""".split()
)
# The lexicon or the spelling would make words of these.
INITIALISMS = frozenset(
    """ADHD AI ASAP CEO DIY ESPN ETA EU FAQ FYI HVAC ICYMI IMDB IOU IRA LA LED NYSE OS ROI UAE UCLA
    UI UN USA""".split()
)
# Initialisms in calm text, but words in shouted text.
EITHER = frozenset("AM IT US WHO".split())

ONSET = "(?:[BCFGP][LR]?|[DT]R|[CSTW]H|S[CKLMNPTW]|S[CPT]R|QU|[DHJKLMNRSTVWYZ])"
CODA = "(?:[LMNRS][DKPST]|C[HKT]|[ST]H|N[CG]|FT|LL|FF|[BCDFGKLMNPRSTVXZ])"
SYLLABLES = rf"(?:{ONSET}?[AEIOUY]{{1,2}}+{CODA}?){{1,8}}S?"


@lru_cache(maxsize=4096)
def is_word(capitals: str) -> bool:
    """Whether the lexicon lists it, and not as the names of its letters."""

    def sounds(word: str) -> list[str]:
        return [phoneme.rstrip("012") for phoneme in look_up(word.lower()) or ()]

    listed = sounds(capitals)
    if not listed or not compiled("[AEIOUY]|^[HM]M+$|^SHH").search(capitals):
        return False
    names = (["EY"] if letter == "A" else sounds(letter) for letter in capitals)
    return listed != [sound for name in names for sound in name]


def _is_shouted(match: Match) -> bool:
    """Whether an ordinary word in capitals stands within two words of this one."""
    left = behind(match, r"\b(?:[A-Z][A-Z']*[,:]? ){1,2}")
    right = ahead(match, r"(?:,? [A-Z][A-Z']{0,20}(?![\w&])){1,2}")
    around = " ".join(found[0] for found in (left, right) if found)
    return any(
        word.lower() in SHORT_WORDS if len(word) < 4 else word not in ACRONYMS and is_word(word)
        for word in compiled("[A-Z']{2,}").findall(around)
        if word not in EITHER
    )


def _is_initialism_here(match: Match, word: str) -> bool:
    before, after = word_before(match).lower(), word_after(match).lower()
    if word == "AM":
        return before != "i" and after != "i"
    if before in ("the", "an") or (word == "US" and before in ("", "in") and after):
        return True
    if word == "WHO" and (after in ("are", "did", "do", "is", "was") or ahead(match, r"\?")):
        return False
    return not _is_shouted(match)


def is_spelled(match: Match, word: str) -> bool:
    """Whether `word`, the capitals of the match, is said letter by letter."""
    if len(word) < 4 and (ahead(match, "&[A-Z]") or behind(match, "[A-Z]&")):
        return True
    if len(word) == 2 and ahead(match, r"-?\d"):
        return True
    if word in EITHER:
        return _is_initialism_here(match, word)
    if word in INITIALISMS:
        return True
    if word in ACRONYMS or word.lower() in SHORT_WORDS:
        return False
    if len(word) <= 3:
        return word == "ID" or not (is_word(word) and _is_shouted(match))
    if look_up(word.lower()):
        return not is_word(word)
    if compiled(r"([AEIOU])\1\1").search(word):  # NOOO
        return False
    if len(word) > 7 or (len(word) > 4 and _is_shouted(match)):
        return not compiled("[AEIOUY]").search(word)
    return not compiled(SYLLABLES).fullmatch(word) or (len(word) == 4 and word[0] in "AEIOU")
