"""What a reading rule is, and the pieces that its patterns share."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

Match = re.Match[str]

# Keys for what no single word or sign stands for.
DIGIT, WORD, SIGN = "<digit>", "<word>", "<sign>"
LOOKBEHIND_CHARACTERS = 80
BLANK = r"[^\S\n\u2029]*+"
SPACE = rf"(?:(?=\s){BLANK}\n?+{BLANK}(?!\s))"  # a line break is a space, but a blank line is not

IN_SENTENCE = r"(?:[^.?!\s]| ){1,50}?"  # from a nearby word to the match
END = r"(?![A-Za-z\d]|'[a-z])"
# Bounded, so that one number is never too long to say. Further digits are read one by one.
WHOLE = (
    r"(?:(?!0,)\d{1,3}(?:(?:,\d{3}){0,3}(?:,000){1,8}(?!,\d)|(?:,\d{3}){1,6})(?!\d)"
    r"|\d\d?(?:,\d\d){1,3},\d{3}(?!\d)|(?:\d{1,15}+|[1-9]\d{0,2}0{13,33})(?!\d))"
)
NUMBER = rf"(?:(?:\d{{1,6}}|(?<![\w.]))\.\d{{1,12}}+|{WHOLE}(?>(?:\.\d{{1,3}}+)?))"
CLOSERS = r"""[)\]"'”]{0,3}"""
# An abbreviation takes its full stop along, unless a new sentence seems to follow.
GOES_ON = rf"{CLOSERS}(?:[,;:?!/–—-]|(?-i:s\b| [a-z\d(&$£€§–—-]))"
STOP = rf"(?:\.(?={GOES_ON}))?"


class Rule(NamedTuple):
    """Text that matches `pattern`, just after text that matches `left`, is read as `say`."""

    keys: Iterable[str]  # the words, in lower case, or signs at which the rule is tried
    pattern: str
    say: str | Callable[[Match], str | None]  # None leaves the text to later rules
    left: str = ""
    unless: str = ""  # what must not come just before

    def read(self, match: Match) -> str | None:
        if self.left and not behind(match, self.left):
            return None
        if self.unless and behind(match, self.unless):
            return None
        return self.say if isinstance(self.say, str) else self.say(match)


Index = dict[str, list[Rule]]  # the rules to try at each key


def index_of(kinds: Iterable[list[Rule]]) -> Index:
    index: Index = {}
    for rules in kinds:
        for rule in rules:
            for key in rule.keys:
                index.setdefault(key, []).append(rule)
    return index


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Patterns are compiled on first use. A space in one stands for any gap between words."""
    return re.compile(pattern.replace(" ", SPACE))


def behind(match: Match, pattern: str) -> Match | None:
    """The pattern, if it ends where the match starts."""
    start = match.start()
    return compiled(rf"(?:{pattern})\Z").search(
        match.string, max(start - LOOKBEHIND_CHARACTERS, 0), start
    )


def ahead(match: Match, pattern: str) -> Match | None:
    """The pattern, if it starts where the match ends."""
    return compiled(pattern).match(match.string, match.end())


def any_of(words: Iterable[str]) -> str:
    """A pattern for any one of some words, the longest first."""
    escaped = (word if word.isalpha() else re.escape(word) for word in words)
    return f"(?:{'|'.join(sorted(escaped, key=len, reverse=True))})".replace("\\ ", " ")


def keys_of(words: Iterable[str]) -> set[str]:
    return {key_at(word, 0) for word in words}


def key_at(text: str, position: int) -> str:
    """The leading letters, or else the first sign.

    "US$" and "i.e" keep their mark, which spares "us" and "I" the rules for those.
    """
    if letters := compiled(r"(?ai)[a-z]{1,2}\$|[a-z]\.(?=[a-z])|[a-z]{1,20}").match(text, position):
        return letters[0].lower()
    return DIGIT if text[position].isdecimal() else text[position]


def table(entries: str) -> dict[str, str]:
    """Entries such as "kg kilogram", apart by commas: the first word of each, to the rest."""
    return {key: " ".join(rest) for key, *rest in map(str.split, entries.split(","))}
