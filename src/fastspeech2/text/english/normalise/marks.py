"""Ticks, crosses and other pictures that give an answer. Without them a list means the opposite."""

from fastspeech2.text.english import numbers
from fastspeech2.text.english.normalise.context import DETERMINERS, word_after, word_before
from fastspeech2.text.english.normalise.rule import Match, Rule, ahead, behind, table

TICKS, CROSSES = "✓✔✅🗸", "✗✘❌❎✕✖☓🗴🗙"
BOXES = table("☑ checked, ☒ checked, 🗹 checked, ☐ unchecked")
# These are decoration, except where they are all that a cell or a field holds.
ANSWERS = table(
    """👍 thumbs up, 👎 thumbs down, 🚫 no, ⛔ no, ⚠ warning, ❓ unknown, ❔ unknown, 🟢 green,
    🟡 yellow, 🟠 orange, 🔴 red, × no, ➖ none, ⬆ up, ⬇ down, ▲ up, ▼ down"""
)
FIELD = r"(?:[:=|]|,\x20\ufffc) ?"
FIELD_END = r" ?(?:[|,.;\ufffc]|\Z)|[^\S\n]*\n"
AGREEMENTS = "complete completed confirmed correct done finished ok passed ready right success yes"
DENIALS = "avoid don't failed false incorrect never no none not wrong"


def _mark(match: Match) -> str:
    is_tick = match[0][0] in TICKS
    before, after = word_before(match).lower(), word_after(match).lower()
    if before in DETERMINERS - {"this", "that"} | {"green", "red"} or ahead(match, " (?:means|=)"):
        return "check mark" if is_tick else "cross"
    if {before, after} & {*(AGREEMENTS if is_tick else DENIALS).split()} and not behind(
        match, FIELD
    ):
        return ""  # the word beside it says the same
    is_flourish = is_tick and behind(match, r"[a-z]! ?") and not after
    return "" if is_flourish else "yes" if is_tick else "no"


def _rating(match: Match) -> str:
    full = len(match[1])
    said = numbers.cardinal(full) + (" out of five" if len(match[0]) == 5 > full else "")
    return f"{said} stars"


RULES = [
    Rule("✕✖", r".(?= ?\d)", "times", r"\d ?"),
    Rule(TICKS + CROSSES, r"(.)\1{0,9}", _mark),
    Rule(BOXES, ".", lambda m: BOXES[m[0]]),
    Rule(ANSWERS, rf".(?={FIELD_END})", lambda m: ANSWERS[m[0]], FIELD),
    Rule("▲▼", r".(?= ?\d)", lambda m: ANSWERS[m[0]]),
    Rule("🚫⛔", r".(?= (?!(?i:no|not|never|do|don't)\b)\w)", "no", unless=r"\w ?"),
    Rule("★⭐", r"(?=..?[★⭐☆])([★⭐]{1,5})☆{0,4}(?![★⭐☆])", _rating, unless="[★⭐☆]"),
    Rule("★⭐", r".(?![★⭐☆])", "stars", r"\d ?"),
]
