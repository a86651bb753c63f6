"""Reading a text that is whole, or that arrives in fragments."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import chain

from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.language import ENGLISH, front_end
from fastspeech2.text.markup import is_document, markdown, parse_transcript, tidy
from fastspeech2.text.sentences import LONGEST, sentences
from fastspeech2.text.source import Source, check_length
from fastspeech2.text.user_lexicon import Lexicon
from fastspeech2.text.words import TextWord, words

STOPS = "。！？，、"  # of scripts that leave no space, even after these
OPEN = 8  # links, codes or tags in a row; past that a stream waits, as each costs a search
ENDS = rf"[.?!\n<‽{STOPS}।॥؟۔։።፧។။།]"


class Signal(Enum):
    FLUSH = "flush"


FLUSH = Signal.FLUSH
"""Among fragments: speak what is pending, as if the text ended here."""


@dataclass(frozen=True)
class Excerpt:
    """Read as a text of its own, but its spans and omissions count from the start of the whole."""

    text: str
    offset: int


Text = str | Excerpt | Iterable[str | Signal | None]


def read(text: str, language: str = ENGLISH) -> list[TextWord]:
    """Every word of a transcript. Raises InputError if the language cannot read some of it."""
    source = Source(text, front_end(language), parse=parse_transcript)
    return list(chain.from_iterable(map(source.language.in_context, sentences(words(source)))))


def read_sentences(
    text: Text,
    lexicon: Lexicon | None = None,
    skip: bool = False,
    language: str = ENGLISH,
    symbols: Collection[str] | None = None,
) -> Iterator[list[TextWord]]:
    """Fragments give the sentences of the whole, each as soon as more text cannot change it.

    With `skip`, what cannot be read is logged, and is no error. symbols: all that the voice has.
    """
    front = front_end(language, symbols)
    if isinstance(text, str):
        text = Excerpt(text, 0)
    if isinstance(text, Excerpt):
        yield from Reader(front, lexicon, skip, text.offset).finish(text.text)
        return
    if isinstance(text, bytes) or not isinstance(text, Iterable):
        raise TypeError(f"expected a string, or strings, not {type(text).__name__}")
    reader = Reader(front, lexicon, skip)
    for fragment in text:
        if isinstance(fragment, Signal):
            yield from reader.finish()
            reader = Reader(front, lexicon, skip, reader.offset + len(reader.pending))
        elif fragment:  # a language model's stream has None among its texts
            yield from reader.add(fragment)
    yield from reader.finish()


class Reader:
    """Holds the text not yet spoken, and enough before it to read it in context."""

    def __init__(self, language: FrontEnd, lexicon: Lexicon | None, skip: bool, offset: int = 0):
        self.language, self.lexicon, self.skip = language, lexicon, skip
        self.offset, self.pending = offset, ""
        # Places in `pending`: the first word not yet given, the last word that was read, and the
        # end of the omissions that were reported.
        self.start = self.seen = self.reported = 0

    def add(self, fragment: str) -> Iterator[list[TextWord]]:
        self.pending += fragment
        check_length(self.pending)
        if not any(map(_parts_words, fragment)) or (self.start == 0 and is_document(self.pending)):
            return
        complete = _complete(self.pending)
        news = complete[self.seen :]
        if len(news) < LONGEST and not re.search(rf"{ENDS}\W*+\w", news):
            return  # no sentence can have ended, which spares most fragments a reading
        *settled, last = [*self._read(complete)] or [[]]
        newest = last[-1].span[0] - self.offset if last else 0
        self.seen = max(newest, len(complete) - LONGEST // 2)
        if settled and not settled[-1][-1].after.ends:
            last = settled.pop()  # a better place to break may still come
        if settled:
            start = last[0].span[0] - self.offset
            past = markdown.context(tidy(self.pending), start)
            self.pending, self.offset = self.pending[past:], self.offset + past
            self.start, self.seen = start - past, self.seen - past
            self.reported -= past
            yield from map(self.language.in_context, settled)

    def finish(self, rest: str = "") -> Iterator[list[TextWord]]:
        self.pending += rest
        return map(self.language.in_context, self._read(self.pending))

    def _read(self, text: str) -> Iterator[list[TextWord]]:
        source = Source(text, self.language, self.lexicon, self.skip, self.start)
        source.report(self.offset, self.reported)
        self.reported = len(text)
        found, n = words(source), self.offset
        if n:
            found = (w._replace(span=(w.span[0] + n, w.span[1] + n)) for w in found)
        parts = sentences(found)
        if source.markup.styles[-1][1].cue:  # files do not always list their cues in order
            return iter(sorted(parts, key=lambda part: (part[0].style.cue or (0, 0))[1]))
        return parts


def _parts_words(character: str) -> bool:
    return character.isspace() or character in STOPS


def _complete(text: str) -> str:
    """Up to the last space that is outside any link, code or tag."""
    for _ in range(OPEN):
        text = text[: next((n for n in range(len(text), 0, -1) if _parts_words(text[n - 1])), 0)]
        if (end := markdown.settled(text)) == len(text):
            return text
        text = text[:end]
    return ""
