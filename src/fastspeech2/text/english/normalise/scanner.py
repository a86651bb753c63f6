"""Walks through a text and applies, at each place, the first rule that reads what is there."""

from collections.abc import Iterable, Iterator
from functools import cache

from fastspeech2.text.english.normalise import (
    abbreviations,
    british,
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
from fastspeech2.text.english.normalise.rule import DIGIT, SIGN, WORD, Rule, compiled, key_at
from fastspeech2.text.types import Reading

# The more particular kinds come first. The last two read any letter and any sign.
RULE_SETS = [
    marks.RULES,
    dates.RULES,
    money.RULES,
    sports.RULES,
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
MAX_TOKEN_SYLLABLES = 60
Index = dict[str, list[Rule]]  # the rules to try at each key

# There is none in "5! = 120", "n! ways" or "cd ..".
PUNCTUATION = r"""(?!(?<=\s)\.|(?<=\sn)!)[,.;:!?)]{1,3}["”]?(?!(?<=!) [=×÷/])"""
# Passes over spaces and plain punctuation, and takes the next word if it has nothing unusual.
ORDINARY = (
    rf"""(?>(?:\s++|{PUNCTUATION}(?!\S))*)(?:(?<!\S)["“]?"""
    r"((?=[A-Za-z]{0,5}?[aeiouyAEIOU])[A-Za-z][a-z]{1,30}+(?>(?:'[a-z]{1,2})?)"
    r"|(?<=[a-z][\s])a(?=\s(?!and|equals)[a-z]{3}))"
    rf"""(?=(?:{PUNCTUATION})?(?!\S)))?"""
)


def scan(text: str, position: int = 0, is_british: bool = False) -> Iterator[Reading]:
    """The span and the words of everything that is said in text made of `plain` characters.

    Nothing is remembered from one token to the next, so a scan may start at any token.
    """
    start, end, said = 0, 0, ""
    for (next_start, next_end), next_said in _readings(text, position, is_british):
        # Readings that touch are one written word: 5km, AT&T.
        if said and next_start == end and _syllables(said + next_said) <= MAX_TOKEN_SYLLABLES:
            end, said = next_end, f"{said} {next_said}"
            continue
        if said:
            yield (start, end), said
        start, end, said = next_start, next_end, next_said
    if said:
        yield (start, end), said


def _readings(text: str, position: int, is_british: bool) -> Iterator[Reading]:
    ordinary, index = compiled(ORDINARY).match, _index(is_british)
    while (match := ordinary(text, position)) and (match[1] or match.end() < len(text)):
        start, position = match.start(1) if match[1] else match.end(), match.end()
        if not match[1]:
            rules = (*web.rules_at(text, start), *_rules_for(key_at(text, start), index))
            found = _read(text, start, rules)
            assert found, "the last rules read anything"
            position, said = found
        elif (word := match[1].lower()) in index and (found := _read(text, start, index[word])):
            position, said = found
        else:
            yield (start, position), word
            continue
        if said:
            yield (start, position), british.reword(said) if is_british else said


def _read(text: str, position: int, rules: Iterable[Rule]) -> tuple[int, str] | None:
    """Where the first rule that reads what starts here ends, and its words."""
    for rule in rules:
        match = compiled(rule.pattern).match(text, position)
        if match and (said := rule.read(match)) is not None:
            return match.end(), said
    return None


@cache
def _index(is_british: bool) -> Index:
    index: Index = {}
    for rules in [british.RULES, *RULE_SETS] if is_british else RULE_SETS:
        for rule in rules:
            for key in rule.keys:
                index.setdefault(key, []).append(rule)
    return index


def _rules_for(key: str, index: Index) -> list[Rule]:
    general = DIGIT if key == DIGIT else WORD if "a" <= key[0] <= "z" else SIGN
    return index.get(key, []) + index[general] if key != general else index[key]


def _syllables(said: str) -> int:
    """An upper estimate: one for each vowel letter and letter name, and three for W."""
    return sum(letter in "aeiouy" or letter.isupper() for letter in said) + 2 * said.count("W")
