"""Tokens to words, each with its place in the source, its phonemes and the break after it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import reduce
from itertools import chain, pairwise
from operator import itemgetter
from typing import TypeVar

from fastspeech2.text.annotations import Style
from fastspeech2.text.pauses import CLAUSE, Break, break_for, merge
from fastspeech2.text.symbols import SPACE, START
from fastspeech2.text.tokens import TokenisedText
from fastspeech2.text.types import Mark, TextWord, Token

T = TypeVar("T")

NO_BREAK = Break()
QUOTED = re.compile(r"""[?!]{1,3}["”'] ?\n? ?[a-z]""")  # "Why?" she asked.


def words(source: TokenisedText) -> Iterator[TextWord]:
    tokens, annotations = source.tokens(), source.markup
    if (first := next(tokens, None)) is None:
        return
    breaks = sorted(annotations.breaks, key=itemgetter(0))
    span = source.span(first)
    style, opening = _style(source, span), _split(source.shown(max(span[0] - 99, 0), span[0]))[1]
    named = _between(annotations.marks, 0, span[0])
    marks = [Mark(name, "start", 0 - _pause_seconds(breaks, at, span[0])) for at, name in named]
    leading = _between(breaks, 0, span[0])
    delay = sum((b.pause or b.rest * (not b.ends) for _, b in leading), 0.0)

    annotated = sorted(at for at, _ in (*breaks, *annotations.marks, *annotations.styles[1:]))

    for token, following in pairwise(chain([first], tokens, [None])):
        assert token
        next_span = source.span(following) if following else (len(source.text) + 1,) * 2
        # Most words are followed by a space and nothing else, and are spared the rest.
        text, spoken = source.text[span[0] : span[1]], token.spoken
        if (
            following
            and text.isalpha()
            and source.plain[token.start : following.start] == (caption := text + " ")
            and next_span[0] == span[1] + 1
            and not (marks or opening or token.phonemes)
            and bisect_left(annotated, span[0]) == bisect_right(annotated, next_span[1])
        ):
            said = spoken.replace(" ,", "").lower()
            symbols = source.language.symbols(token, following, SPACE)
            yield TextWord(
                text, span, said, symbols, caption, NO_BREAK, style, (), delay, False, spoken
            )
            span, delay = next_span, 0.0
            continue
        next_style = _style(source, next_span)
        given = _between(breaks, span[0], next_span[0])
        asked = [one for _, one in given]
        if following:
            is_turn = style.turn != next_style.turn
            written = _break_between(source, token, following)
            after = reduce(merge, [CLAUSE] * is_turn + asked, written)
        else:
            after = _final_break(source.plain[token.end :], asked)

        # A mark belongs to the next word, unless a pause comes first.
        last = max((at for at, _ in given), default=-1) if following else next_span[0]
        named = _between(annotations.marks, span[0], next_span[0])
        marks += [
            Mark(name, "end", _pause_seconds(given, 0, at)) for at, name in named if at < last
        ]
        closing, next_opening = _split(source.shown(span[1], next_span[0]))
        caption = opening + source.shown(*span) + closing + ("" if following else next_opening)
        yield TextWord(
            source.text[slice(*span)],
            span,
            token.spoken.replace(" ,", "").lower(),
            source.language.symbols(token, following if after.gap == SPACE else None, after.gap),
            re.sub(r"\s+", " ", caption),
            after,
            style,
            tuple(marks),
            delay,
            bool(token.phonemes),
            token.spoken,
        )
        marks = [Mark(name, "start") for at, name in named if at >= last]
        span, style, opening, delay = next_span, next_style, next_opening, 0.0


def symbols_of(words: list[TextWord]) -> list[str]:
    """The model's input for one sentence."""
    return [START, *(symbol for word in words for symbol in word.symbols)]


def _break_between(source: TokenisedText, token: Token, following: Token) -> Break:
    found = break_for(source.plain[token.end : following.start])
    return found._replace(rest=0.0) if QUOTED.match(source.plain, token.end) else found


def _final_break(punctuation: str, asked: list[Break]) -> Break:
    """A text ends in silence only if a break asks for it."""
    explicit = reduce(merge, (one for one in asked if not one.ends), Break())
    gap = merge(break_for(punctuation), explicit).gap
    return explicit._replace(gap="." if gap == SPACE else gap, ends=True)


def _split(between: str) -> tuple[str, str]:
    """Split the text between two words into what closes the first and what opens the second."""
    closing = between.rstrip("([{“‘„«\"'¿¡「『（《")
    return closing, between[len(closing) :]


def _between(annotations: list[tuple[int, T]], start: int, end: int) -> list[tuple[int, T]]:
    key = itemgetter(0)
    return annotations[
        bisect_left(annotations, start, key=key) : bisect_left(annotations, end, key=key)
    ]


def _pause_seconds(breaks: list[tuple[int, Break]], start: int, end: int) -> float:
    return sum((one.pause or 0 for _, one in _between(breaks, start, end)), 0.0)


def _style(source: TokenisedText, span: tuple[int, int]) -> Style:
    """A style that covers only part of a word, such as a phone number, applies to all of it."""
    styles = source.markup.styles
    if len(styles) == 1:
        return styles[0][1]
    first, last = (bisect_left(styles, at + 1, key=itemgetter(0)) for at in (span[0], span[1] - 1))
    style = styles[first - 1][1]
    inside = (inner for _, inner in styles[first:last])
    return next((inner for inner in inside if inner != style and not inner.is_plain), style)
