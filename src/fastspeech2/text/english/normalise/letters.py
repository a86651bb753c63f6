"""Single letters: initials, dotted initialisms, and the letter A as against the article."""

from fastspeech2.text.english.normalise.context import (
    LABELS,
    goes_on,
    is_name,
    name_follows,
    word_after,
    word_before,
)
from fastspeech2.text.english.normalise.rule import END, STOP, WORD, Match, Rule, ahead, behind

# No article comes before these.
NOT_AFTER_ARTICLE = frozenset(
    "and are as at by for from has if in is of or than to was with".split()
)
DOTTED = r"[A-Za-z](?:\.[A-Za-z](?![A-Za-z\d])){1,9}"


def spell(written: str) -> str:
    return " ".join(filter(str.isalpha, written.upper()))


def _initial(match: Match) -> str | None:
    """Tells "John F. Kennedy" from "plan B. Then"."""
    letter, before = match[0][0], word_before(match)
    if ahead(match, r" ?[A-Z]\.| [a-z]|,|-[A-Z]\."):
        return letter
    if before.lower() in LABELS or before in ("a", "an", "and", "or", "to") and letter in "ABCDNYZ":
        return None
    is_word = letter == "X" or (letter == "I" and not is_name(before))  # so did I, posted on X
    if is_word and not behind(match, r"\b(?:[A-Z]|Mrs?|Dr)\. ?"):
        return None
    is_tied = behind(match, r"[\d&/°-]") or (letter in "CFK" and behind(match, r"\d "))
    return letter if (name_follows(match) or ahead(match, "[A-Z][a-z]")) and not is_tied else None


def _is_letter(match: Match) -> bool:
    following = word_after(match)
    if behind(match, "[\"“']") and ahead(match, "[\"”']"):
        return True
    if ahead(match, r"[\d&/+#)=²³]|[*^|][\w(]| ?[+=×*^<>≤≥≠→]=? |-[A-Z]\b"):
        return True
    next_letter = "b" if match[0] == "a" else "B"  # "a B" is a grade
    if ahead(match, rf",? {next_letter}\b(?!-)") or behind(match, r"[\d&/]|\w[*^|]"):
        return True
    if match[0] == "a":
        is_last = ahead(match, r"[.?!:;](?!\.)|(?! \S)(?:\s|\Z)")
        return bool(is_last) or following in ("and", "is", "or", "to", "equals")
    if not ahead(match, r" \S") or following in NOT_AFTER_ARTICLE:
        return not ahead(match, r"\.\.|…")
    before = word_before(match)
    if before.lower() in LABELS or behind(match, r"[A-Za-z]-|(?<![\w'])[A-HJ-Z],? "):
        return True
    # Mid-sentence, only titles and shouting give the article a capital.
    return bool(before) and following.islower()


RULES = [
    Rule([WORD], rf"({DOTTED})\.?'s\b", lambda m: spell(m[1]) + "'s"),
    Rule([WORD], rf"(?=[A-Z]){DOTTED}\.", lambda m: spell(m[0]) if goes_on(m) else None),
    Rule([WORD], rf"{DOTTED}{STOP}", lambda m: spell(m[0])),
    Rule([WORD], r"[A-Z]\.", _initial, unless=r"[A-Za-z']"),
    Rule([WORD], rf"[aA]{END}", lambda m: "A" if _is_letter(m) else "a"),
    Rule("y", r"y(?= [A-Z][a-z]{2})", "ee", r"\w [A-Z][a-z]{2,} "),  # José Ortega y Gasset
    Rule("n", r"n(?='\s)|(?<=')n\b", "and"),  # rock 'n' roll
    Rule([WORD], r"([A-Za-z])'s\b", lambda m: m[1].upper() + "'s"),
]
