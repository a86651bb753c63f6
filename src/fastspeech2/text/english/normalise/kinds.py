"""Every kind of rule, in the order in which they are tried."""

from functools import cache

from fastspeech2.text.english.normalise import (
    abbreviations,
    british,
    chess,
    codes,
    commands,
    dashes,
    dates,
    keypad,
    kitchen,
    legal,
    letters,
    marks,
    money,
    places,
    quantities,
    roman,
    signs,
    sports,
    stutters,
    times,
    units,
    web,
    words,
    years,
)
from fastspeech2.text.english.normalise.rule import DIGIT, SIGN, WORD, Index, Rule, index_of, key_at

# The more particular kinds come first. Between them, `signs` and `words` read anything.
# A kind whose rules read ordinary words, such as "may" or "Apt", is also listed in `scanner`.
RULE_SETS = [
    marks.RULES,
    dates.RULES,
    money.RULES,
    sports.RULES,
    chess.RULES,
    times.RULES,
    keypad.RULES,
    legal.RULES,
    codes.RULES,
    dashes.RULES,
    commands.RULES,
    kitchen.RULES,
    places.RULES,
    abbreviations.RULES,
    units.RULES,
    years.RULES,
    quantities.RULES,
    stutters.RULES,
    roman.RULES,
    signs.RULES,
    letters.RULES,
    words.RULES,
]


def rules_at(text: str, position: int, is_british: bool) -> list[Rule]:
    """The rules to try at a place, in order."""
    index, key = _index(is_british), key_at(text, position)
    general = DIGIT if key == DIGIT else WORD if "a" <= key[0] <= "z" else SIGN
    keyed = index.get(key, []) if key != general else []
    return [*web.rules_at(text, position), *keyed, *index[general]]


@cache
def _index(is_british: bool) -> Index:
    return index_of([british.RULES, *RULE_SETS] if is_british else RULE_SETS)
