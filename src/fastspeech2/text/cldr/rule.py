"""What the rules share: pieces of patterns, and the words around a match."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from fastspeech2.text.cldr.table import Table

Match = re.Match[str]

IN_WORD = r"\w\u0300-\u036f\u0900-\u0dff"  # \w lacks accents and the vowel signs of Indic scripts
END = rf"(?![{IN_WORD}])"
END_IF_WORD = rf"(?:(?<![{IN_WORD}])|(?<=[ºª])|{END})"  # a letter may follow a sign
SMALL = r"[^\W\d_A-ZÀ-Þ]"  # any letter but a Latin capital
CAPITAL = "[A-ZÀ-Þ]"
DASH = "[-–−—]"
# A point that the next word shows to end no sentence.
INNER_POINT = rf"\.(?=[,;:?!]|\)? ?\n? ?{SMALL}| ?{DASH}\d)"
CONTEXT_CHARACTERS = 80
WORDS_BEFORE, WORDS_AFTER = 5, 3
PIECE = re.compile(rf"\d+|(?:(?!\d)[{IN_WORD}])+'?|\n\s*\n|\S")


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    read: Callable[[Match], str | None]  # None leaves the text to later rules


def rule(pattern: str, read: Callable[[Match], str | None]) -> Rule:
    return Rule(re.compile(pattern), read)


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of some literal words."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True))) or '(?!)'})"


def open_point(table: Table) -> str:
    """A pattern for a point that a capital may follow, unless that word often opens a sentence."""
    opener = rf"[\"'»«„“(]?(?={CAPITAL}(?!\.))(?i:{table.openers}){END}"
    # "con G. La Pira" has a surname, and "vitamina C. La" a new sentence.
    surname = rf"(?<=\b{CAPITAL}\.)(?<![°º.]..)(?<!\w{{4}} ..)(?= (?:De|L[aeo])\b)"
    return rf"\.(?:{surname}|(?![\"'»«“”)]*+(?:\s*+\Z|\s++{opener})))"


def before(match: Match) -> str:
    """The last words and signs before a match, with a space between each two."""
    start = match.start()
    pieces = PIECE.findall(match.string, max(start - CONTEXT_CHARACTERS, 0), start)
    return " ".join(pieces[-WORDS_BEFORE:])


def after(match: Match) -> str:
    """The first words and signs after a match. A stream may have none past the sentence's end."""
    end = match.end()
    pieces = PIECE.findall(match.string, end, end + CONTEXT_CHARACTERS)[:WORDS_AFTER]
    return re.sub(r"(?s)(?<=[.?!。\n\ufffc]).*", "", " ".join(pieces))


def neighbours(match: Match) -> str:
    """The nearest words of a match's own sentence, with # in its place."""
    return joined(re.sub(r"(?s).*[.?!。\n]", "", before(match)).strip(), "#", after(match))


def joined(*words: str | None) -> str:
    return " ".join(filter(None, words))
