"""Abbreviations, and whether their points end a sentence."""

import re

from fastspeech2.text.cldr.rule import (
    CAPITAL,
    END,
    END_IF_WORD,
    INNER_POINT,
    Match,
    Rule,
    after,
    any_of,
    before,
    open_point,
    rule,
)
from fastspeech2.text.cldr.signs import is_in_address
from fastspeech2.text.cldr.table import Choices, Pairs, Table

INITIALS = r"(?:[^\W\d_]\.-?){1,7}[^\W\d_](?!\w)"  # U.S.A., S.p.A., J.-P.
TWO_INITIALS = rf"{CAPITAL}\. ?{CAPITAL}\."
FINAL_POINT = rf"(?:{INNER_POINT}|\.(?= ?[-€$£]? ?\d)|(?=\.))"  # left if it may end the sentence
NAME_PARTICLE = "(?:d[aeo]s?|de[nr]|du|van)"


def rules(table: Table) -> list[Rule]:
    endings = table.compound_abbreviations
    # "P. I. Tchaikovsky" has no page, and "A. C. Milan" no era.
    name = rf"(?:{CAPITAL}\. ?){{1,3}}{CAPITAL}{open_point(table)} {CAPITAL}"
    # "Il cav. Poi" has no title, but "sen. La Russa" has one.
    sentence = rf" (?={CAPITAL})(?!(?:De|L[aeo])\b)(?i:{table.openers}){END}(?!\.)"
    titled = f"(?!{sentence})(?= (?:{NAME_PARTICLE} ){{0,2}}{CAPITAL})"
    no_word = f"(?!{any_of(table.homographs.split())}{END})"
    # "P. S. Laplace" has no postscript, but "P. S. Je viens" has one.
    initials = {key: x for key, x in table.abbreviations.items() if re.fullmatch(TWO_INITIALS, key)}
    others = {key: x for key, x in table.abbreviations.items() if key not in initials}
    opening_name = rf"{TWO_INITIALS} (?!(?i:{table.openers}){END}){CAPITAL}[a-zà-ÿ]"
    return [
        *(_ambiguous(choice, table) for choice in table.ambiguous_abbreviations),
        _rule(table.labels, r"\.", f"{no_word}(?!{name})", r"(?= ?(?:\d|[IVX]+\b))"),
        _rule(table.titles, r"\.", no_word, titled),
        _rule(table.final_abbreviations, FINAL_POINT, f"{no_word}(?!{name})"),
        # "Z. B." may open a sentence.
        _rule(others, r"\.", rf"{no_word}(?!(?<=\w ){name})"),
        _rule(initials, r"\.", rf"(?!(?<=\w ){name}|{opening_name})"),
        rule(
            rf"([^\W\d]{{2,30}}?)({any_of(key[:-1] for key in endings)}){FINAL_POINT}",
            lambda match: match[1] + endings[match[2] + "."],
        ),
        rule(
            rf"{INITIALS}(?:{open_point(table)})?(?!\.\w)",
            lambda match: " ".join(letter + "." for letter in re.findall(r"\w", match[0])),
        ),
    ]


def _ambiguous(choice: dict[str, str], table: Table) -> Rule:
    """One that only its neighbours tell from an initial, a unit or another abbreviation."""
    conditions = dict(choice)
    written, choices = conditions.pop("written"), Choices([conditions])
    point = rf"(?<=\.)|{open_point(table)}|(?=\.)"
    if written.endswith(r"\b"):
        point = f"{INNER_POINT}|"
    return rule(
        rf"(?:{written})(?:{point})",
        lambda match: choices.say(before=before(match), after=after(match)),
    )


def _rule(listed: Pairs, point: str, condition: str, following: str = "") -> Rule:
    """A key that ends in ".?" may lack its point. One in lower case may also have a capital."""
    words, patterns = {}, []
    for key in sorted(listed, key=len, reverse=True):
        bare = key.rstrip(".?")
        words[_normal(bare)] = listed[key]
        first = f"[{bare[0]}{bare[0].upper()}]" if bare[0].islower() else re.escape(bare[0])
        rest = re.escape(bare[1:]).replace(r"\ ", " ?")
        ending = {"": "", ".": "(?=\\.)", ".?": ""}[key[len(bare) :]]
        patterns.append((first + rest + ending, key != bare))

    def read(match: Match) -> str | None:
        if is_in_address(match):
            return None
        key = _normal(match[0])
        return words.get(key) or words[key[0].lower() + key[1:]]

    dotted, bare = (
        "|".join(pattern for pattern, has_point in patterns if has_point == wanted) or "(?!)"
        for wanted in (True, False)
    )
    written = rf"(?:{bare}){END_IF_WORD}|(?:{dotted}){END_IF_WORD}(?:{point})?"
    return rule(rf"{condition}(?:{written}){following}", read)


def _normal(written: str) -> str:
    return re.sub("[ .]", "", written)
