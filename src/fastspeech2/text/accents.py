"""A text whose speakers differ in accent or language. Each one's front end reads it once."""

import heapq
import threading
from collections.abc import Callable, Collection, Iterator
from itertools import groupby, pairwise
from logging import LogRecord

from fastspeech2.errors import input_log
from fastspeech2.text.annotations import LanguageOf, Style
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.languages import front_end
from fastspeech2.text.pauses import CLAUSE, merge
from fastspeech2.text.sentences import sentences
from fastspeech2.text.tokens import TokenisedText
from fastspeech2.text.types import TextWord
from fastspeech2.text.words import words


def sentences_by_accent(
    source: TokenisedText,
    language_of: LanguageOf,
    symbols_of: Callable[[Style], Collection[str]] | None,
    tokenise: Callable[[FrontEnd], TokenisedText],
) -> Iterator[list[TextWord]]:
    """Each sentence, as the front end of its own style reads it."""
    first = source.language
    readings = {first.name: source}
    for _, style in source.markup.styles:
        if (code := language_of(style)) not in readings:
            symbols = symbols_of(style) if symbols_of else first.voice_symbols
            readings[code] = _quietly(tokenise, front_end(code, symbols))
            if not first.speaks(code):  # the first reading passed over these words
                readings[code].report(0)
    own = (_own_words(reading, code, language_of) for code, reading in readings.items())
    merged = heapq.merge(*own, key=lambda word: word.span)
    for code, run in groupby(merged, lambda word: language_of(word.style)):
        language = readings[code].language
        yield from map(language.in_context, sentences(run, language))


def _own_words(source: TokenisedText, code: str, language_of: LanguageOf) -> Iterator[TextWord]:
    for word, following in pairwise([*words(source), None]):
        if word and language_of(word.style) == code:
            if following and not word.after.ends and language_of(following.style) != code:
                after = merge(word.after, CLAUSE)
                word = word._replace(symbols=(*word.symbols[:-1], after.gap), after=after)
            yield word


def _quietly(tokenise: Callable[[FrontEnd], TokenisedText], language: FrontEnd) -> TokenisedText:
    """The first reading has given every warning. Other threads' texts must still give theirs."""
    thread = threading.get_ident()

    def is_anothers(record: LogRecord) -> bool:
        return threading.get_ident() != thread

    input_log.addFilter(is_anothers)
    try:
        return tokenise(language)
    finally:
        input_log.removeFilter(is_anothers)
