"""Walks through a text and applies, at each place, the first rule that reads what is there."""

from collections.abc import Iterable, Iterator
from functools import cache

from fastspeech2.text.english.normalise import (
    abbreviations,
    dates,
    kitchen,
    legal,
    places,
    roman,
    units,
    words,
)
from fastspeech2.text.english.normalise.rule import Index, Rule, compiled, index_of
from fastspeech2.text.types import Reading

MAX_TOKEN_SYLLABLES = 60

# There is none in "5! = 120", "n! ways", "( ! done" or "cd ..".
PUNCTUATION = r"""(?!(?<=\s)[.!]|(?<=\sn)!)[,.;:!?)]{1,3}["”]?(?!(?<=!) [=×÷/])"""
ARTICLE = (  # where it cannot be the letter
    r"(?:(?<=[a-z]\s)a|(?:\A|(?<=[a-z][.?!]\s))A)"
    r"(?=\s(?!(?:and|are|equals|for|from|has|than|was|with)\b)[a-z]{3})"
)
# Passes over spaces and plain punctuation, and takes the next word if it has nothing unusual.
ORDINARY = (
    rf"""(?>(?:\s++|{PUNCTUATION}(?!\S))*)(?:(?<!\S)["“]?"""
    r"((?=[A-Za-z]{0,5}?[aeiouyAEIOU])[A-Za-z][a-z]{1,30}+(?>(?:'[a-z]{1,2})?)"
    rf"|{ARTICLE})"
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
    ordinary, index = compiled(ORDINARY).match, _word_index()
    while (match := ordinary(text, position)) and (match[1] or match.end() < len(text)):
        start, position = match.start(1) if match[1] else match.end(), match.end()
        if not match[1]:
            from fastspeech2.text.english.normalise.kinds import rules_at

            found = _read(text, start, rules_at(text, start, is_british))
            assert found, "the last rules read anything"
        elif (word := match[1].lower()) not in index or not (
            found := _read(text, start, index[word])
        ):
            yield (start, position), word
            continue
        position, said = found
        if said:
            yield (start, position), _in_british(said) if is_british else said


def _in_british(said: str) -> str:
    from fastspeech2.text.english.normalise.british import reword  # plain American needs none

    return reword(said)


def _read(text: str, position: int, rules: Iterable[Rule]) -> tuple[int, str] | None:
    """Where the first rule that reads what starts here ends, and its words."""
    for rule in rules:
        match = compiled(rule.pattern).match(text, position)
        if match and (said := rule.read(match)) is not None:
            return match.end(), said
    return None


@cache
def _word_index() -> Index:
    """The rules that may read an ordinary word. Plain prose loads no others."""
    kinds = dates, legal, kitchen, places, abbreviations, units, roman, words
    return index_of(kind.RULES for kind in kinds)


def _syllables(said: str) -> int:
    """An upper estimate: one for each vowel letter and letter name, and three for W."""
    return sum(letter in "aeiouy" or letter.isupper() for letter in said) + 2 * said.count("W")
