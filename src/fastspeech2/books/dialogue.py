"""Which character says each quotation of a story."""

import re
from itertools import chain, pairwise
from typing import NamedTuple

from fastspeech2.books import quotations
from fastspeech2.books.book import Span
from fastspeech2.books.cast import Cast
from fastspeech2.books.speech_tags import VERB, Tags

MAX_MENTION_WORDS = 5  # of a title or a term in quotation marks, which nobody says
DEFINED = re.compile(r"\s(?:is|was|means|meant)\s")


class Quote(NamedTuple):
    span: Span
    character: str | None  # None if the text names nobody of the cast


def quotes(text: str, cast: Cast) -> list[Quote]:
    """All the speech of a paragraph is one character's, until a tag names another."""
    tags, found = Tags(cast), list[Quote]()
    previous, is_open = [""], False  # the last paragraph's narration; whether its speech goes on
    for paragraph, spans in quotations.find(text):
        spans = [span for span in spans if _is_speech(text, span, paragraph)]
        edges = [paragraph.start, *chain(*spans), paragraph.end]
        narration = [" ".join(text[a:b].split()) for a, b in [*pairwise(edges)][::2]]
        if spans:
            goes_on = is_open and not narration[0]
            own = tags.of([text[slice(*span)] for span in spans], narration, previous)
            for span, tag in zip(spans, own, strict=True):
                is_same = goes_on and not tag.is_explicit
                found.append(Quote(span, found[-1].character if is_same else tag.character))
        is_open = bool(spans) and not quotations.is_closed(text[slice(*spans[-1])])
        previous = narration
    return found


def _is_speech(text: str, span: Span, paragraph: Span) -> bool:
    """A few words within a sentence are a title or a term, unless they follow a verb of saying."""
    before = text[max(span.start - 20, paragraph.start) : span.start].rstrip()
    inner = text[span.start + 1 : span.end - 1]
    if len(inner.split()) > MAX_MENTION_WORDS or re.search(r"[!?]", inner):
        return True
    if before[-1:].isalnum():
        return bool(re.search(rf"\b(?!called){VERB}\Z", before))
    return not (inner[-1:].isalnum() and DEFINED.match(text, span.end))
