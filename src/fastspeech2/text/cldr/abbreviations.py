"""Abbreviations, and whether their points end a sentence."""

import re

from fastspeech2.text.cldr.rule import (
    END_IF_WORD,
    INNER_POINT,
    Match,
    Rule,
    any_of,
    before,
    open_point,
    rule,
)
from fastspeech2.text.cldr.table import Pairs, Table, holds

INITIALS = r"(?:[^\W\d_]\.){1,7}[^\W\d_](?!\w)"  # U.S.A., S.p.A.
FINAL_POINT = rf"(?:{INNER_POINT}|\.(?= ?[-€$£]? ?\d)|(?=\.))"  # left if it may end the sentence
NAME = r"(?-i:[A-ZÀ-Þ])(?:\w{2,}| \.)"


def rules(table: Table) -> list[Rule]:
    endings, titles = table.compound_abbreviations, _rule(table.titles, r"\.", "(?= [A-ZÀ-Þ])")

    def title(match: Match) -> str | None:
        is_initial = len(_normal(match[0])) == 1 and holds("before", NAME, before(match))
        return None if is_initial else titles.read(match)

    return [
        _rule(table.labels, r"\.", r"(?= ?(?:\d|[IVX]+\b))"),
        Rule(titles.pattern, title),
        _rule(table.final_abbreviations, FINAL_POINT),
        _rule(table.abbreviations, r"\."),
        rule(
            rf"([^\W\d]{{2,30}}?)({any_of(key[:-1] for key in endings)}){FINAL_POINT}",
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
