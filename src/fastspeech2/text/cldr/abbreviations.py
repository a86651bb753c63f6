"""Abbreviations, and whether their points end a sentence."""

import re

from fastspeech2.text.cldr.rule import (
    END_IF_WORD,
    INNER_POINT,
    Match,
    Rule,
    any_of,
    open_point,
    rule,
)
from fastspeech2.text.cldr.table import Pairs, Table

INITIALS = r"(?:[^\W\d_]\.){1,7}[^\W\d_](?!\w)"  # U.S.A., S.p.A.


def rules(table: Table) -> list[Rule]:
    endings = table.compound_abbreviations
    return [
        _rule(table.labels, r"\.", r"(?= ?(?:\d|[IVX]+\b))"),
        _rule(table.titles, r"\.", "(?= [A-ZÀ-Þ])"),
        _rule(table.final_abbreviations, rf"(?:{INNER_POINT}|(?=\.))"),
        _rule(table.abbreviations, r"\."),
        rule(
            rf"([^\W\d]{{2,30}}?)({any_of(key[:-1] for key in endings)})"
            rf"(?:{INNER_POINT}|\.(?= ?\d)|(?=\.))",
            lambda match: match[1] + endings[match[2] + "."],
        ),
        rule(
            rf"{INITIALS}(?:{open_point(table)})?(?!\.\w)",
            lambda match: " ".join(letter + "." for letter in match[0].split(".") if letter),
        ),
    ]


def _rule(listed: Pairs, point: str, following: str = "") -> Rule:
    """A key that ends in ".?" may lack its point. One in lower case may also have a capital."""
    words, patterns = {}, []
    for key in sorted(listed, key=len, reverse=True):
        bare = key.rstrip(".?")
        words[_normal(bare)] = listed[key]
        first = f"[{bare[0]}{bare[0].upper()}]" if bare[0].islower() else re.escape(bare[0])
        rest = re.escape(bare[1:]).replace(r"\ ", " ?")
        ending = {"": "", ".": "(?=\\.)", ".?": ""}[key[len(bare) :]]
        patterns.append((first + rest + ending, key != bare))

    def read(match: Match) -> str:
        key = _normal(match[0])
        return words.get(key) or words[key[0].lower() + key[1:]]

    dotted, bare = (
        "|".join(pattern for pattern, has_point in patterns if has_point == wanted) or "(?!)"
        for wanted in (True, False)
    )
    return rule(
        rf"(?:(?:{bare}){END_IF_WORD}|(?:{dotted}){END_IF_WORD}(?:{point})?){following}", read
    )


def _normal(written: str) -> str:
    return re.sub("[ .]", "", written)
