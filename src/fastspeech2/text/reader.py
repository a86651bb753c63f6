"""Reading a text that is whole, or that arrives in fragments."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import partial
from itertools import chain

from fastspeech2.text import unreadable
from fastspeech2.text.front_end import FrontEnd
from fastspeech2.text.languages import ENGLISH, front_end
from fastspeech2.text.markup import Parser, hidden, links, lookalikes, markdown, parse_transcript
from fastspeech2.text.markup.formats import may_be_document, tidy
from fastspeech2.text.options import DEFAULTS, TextOptions
from fastspeech2.text.sentences import MAX_QUESTION_WORDS, MAX_SENTENCE_SYMBOLS, sentences
from fastspeech2.text.tokens import TokenisedText, check_length
from fastspeech2.text.types import TextWord
from fastspeech2.text.words import words

UNSPACED_STOPS = "。！？，、"  # of scripts that leave no space, even after these
# Unclosed links, code spans or tags. Each costs a search, so past this many a stream waits.
MAX_OPEN_MARKUP = 8
SENTENCE_END = rf"[.?!\n<‽{UNSPACED_STOPS}।॥؟۔։።፧។။།]"
WORD_END = re.compile(rf"\S\s|[{UNSPACED_STOPS}]")
# Pending text up to this size is scanned whenever a word ends. Longer text, which is rare, is
# scanned only as often as a budget allows, so that the time stays linear.
MAX_EAGER_SCAN_CHARACTERS = 2500
SCANS_PER_CHARACTER = 8  # the budget that each new character adds


class Signal(Enum):
    FLUSH = "flush"


FLUSH = Signal.FLUSH
"""Among fragments: speak what is pending, as if the text ended here."""


@dataclass(frozen=True)
class Excerpt:
    """A part of a longer text. It is read alone, but its offsets count from the whole's start."""

    text: str
    offset: int
    parse: Parser | None = None  # gives its annotations, in place of its format's parser


Text = str | Excerpt | Iterable[str | Signal | None]


def read(text: str, language: str = ENGLISH) -> list[TextWord]:
    """Every word of a transcript. Raises InputError if the language cannot read some of it."""
    front = front_end(language)
    source = TokenisedText(text, front, parse=parse_transcript)
    return list(chain.from_iterable(map(front.in_context, sentences(words(source), front))))


def read_sentences(
    text: Text,
    options: TextOptions = DEFAULTS,
    language: str = ENGLISH,
    symbols: Collection[str] | None = None,
) -> Iterator[list[TextWord]]:
    """Yield each sentence of a text or a stream, as soon as more text cannot change it.

    Fragments give the same sentences as the whole text. `symbols` are those of the voice.
    """
    front = front_end(language, symbols)
    if isinstance(text, str):
        text = Excerpt(text, 0)
    if isinstance(text, Excerpt):
        yield from Reader(front, options, text.offset, text.parse).finish(text.text)
        return
    if isinstance(text, bytes) or not isinstance(text, Iterable):
        raise TypeError(f"expected a string, or strings, not {type(text).__name__}")
    reader = Reader(front, options)
    for fragment in text:
        if isinstance(fragment, Signal):
            yield from reader.finish()
            reader = reader.following()
        elif fragment:  # a language model's stream has None among its texts
            yield from reader.add(fragment)
    yield from reader.finish()


class Reader:
    """Holds the text not yet spoken, and enough before it to read it in context."""

    def __init__(
        self, language: FrontEnd, options: TextOptions, offset: int = 0, parse: Parser | None = None
    ):
        self.language, self.options, self.offset, self._parse = language, options, offset, parse
        self._pending, self.size = [""], 0  # in fragments, and their characters
        self._start = 0  # the offset in the pending text of the first word not yet yielded
        self._seen = 0  # the offset of the last word that was scanned
        self._scan_budget = 0  # characters that may still be scanned
        self._labels: set[str] = set()  # that links have used, for their definitions to come
        self._earlier: list[TextWord] = []  # the last words that were yielded
        self._is_due = False  # whether a word has ended since the last scan
        self._awaited = ""  # what would close a hidden block that is open
        self._tail = ""  # the last few characters, in which that may have begun
        self._hidden_size = 0  # characters in hidden blocks, which cost little to scan

    def following(self) -> "Reader":
        """A reader for the text that comes after this one has finished."""
        return Reader(self.language, self.options, self.offset + self.size)

    def add(self, fragment: str) -> Iterator[list[TextWord]]:
        if not fragment:
            return
        self._is_due |= bool(WORD_END.search(self._pending[-1][-1:] + fragment))
        self._pending.append(fragment)
        self.size += len(fragment)
        check_length(self.size)
        self._scan_budget += SCANS_PER_CHARACTER * len(fragment)
        tail, self._tail = (
            self._tail + fragment,
            (self._tail + fragment)[-hidden.MAX_CLOSER_CHARACTERS :],
        )
        if self._awaited:
            if self._awaited not in tail.lower():
                return
            self._awaited, self._hidden_size = "", self.size
        is_long = self.size - self._hidden_size > MAX_EAGER_SCAN_CHARACTERS
        cost = self.size if is_long else 0
        if self._is_due and cost <= self._scan_budget:
            self._is_due, self._scan_budget = False, self._scan_budget - cost
            self._pending = ["".join(self._pending)]
            yield from map(self.language.in_context, self._settle(self._pending[0]))
            self._note_hidden(self._pending[0])

    def _note_hidden(self, pending: str) -> None:
        """A model may reason at length, and that must not use up its answer's budget."""
        is_prose = self.options.input_format in ("auto", "markdown")
        blocks = [*hidden.blocks(tidy(pending))] if is_prose and hidden.may_be_in(pending) else []
        self._hidden_size = sum(block.end - block.start for block in blocks[-1:])
        self._awaited = blocks[-1].closer if blocks and not blocks[-1].is_closed else ""

    def finish(self, rest: str = "") -> Iterator[list[TextWord]]:
        self.size += len(rest)
        text = "".join([*self._pending, rest])
        source = self._tokenise(text, self.language)
        self._report(source, len(text))
        language_of, styles = self.options.language_of, {style for _, style in source.markup.styles}
        if language_of and any(language_of(style) != self.language.name for style in styles):
            from fastspeech2.text.accents import sentences_by_accent  # few texts have two

            tokenise = partial(self._tokenise, text)
            parts = sentences_by_accent(source, language_of, self.options.symbols_of, tokenise)
            return self._placed(parts, source)
        parts = self._sentences(source)
        return map(self.language.in_context, parts)

    def _settle(self, pending: str) -> list[list[TextWord]]:
        """Return the sentences that more text cannot change, and drop the text that they used."""
        if self._start == 0 and may_be_document(pending, self.options.input_format):
            return []
        if not self._may_have_ended(pending):  # which spares most fragments all the rest
            return []
        if not self._may_have_ended(complete := self._complete(pending)):
            return []
        if lookalikes.is_undecided(tidy(complete), self.language.keywords):
            return []
        source = self._tokenise(complete, self.language)
        *settled, last = [*self._sentences(source)] or [[]]
        newest = last[-1].span[0] - self.offset if last else 0
        self._seen = max(newest, len(complete) - MAX_SENTENCE_SYMBOLS // 2)
        if settled and not settled[-1][-1].after.ends:
            last = settled.pop()  # a better place to break may still come
        if settled:
            start = last[0].span[0] - self.offset
            self._report(source, start)
            self._earlier = [*chain(self._earlier, *settled)][-MAX_QUESTION_WORDS:]
            self._labels.update(label for label, at in links.uses(pending).items() if at < start)
            past, fence = markdown.context(tidy(pending), start)
            self._pending, gone = [fence + pending[past:]], past - len(fence)
            self.offset, self.size = self.offset + gone, self.size - gone
            self._start, self._seen = start - gone, self._seen - gone
        return settled

    def _report(self, source: TokenisedText, end: int) -> None:
        """Warn of what is not spoken as it was written, from the last report up to `end`."""
        source.report(self.offset, end)
        for at, skipped, reason in source.markup.skipped:
            if self._start <= at < end:
                unreadable.report(skipped, self.offset + at, reason, "")

    def _may_have_ended(self, text: str) -> bool:
        """Whether a sentence can have ended since the last scan."""
        stop = re.compile(SENTENCE_END).search(text, self._seen)
        is_long = len(text) - self._seen >= MAX_SENTENCE_SYMBOLS
        return is_long or bool(stop and re.compile(r"\w").search(text, stop.end()))

    def _tokenise(self, text: str, language: FrontEnd) -> TokenisedText:
        options = self.options
        if not self.language.speaks(language.name):  # the lexicon is in the text's own language
            options = options._replace(lexicon=None)
        source = TokenisedText(text, language, options, self._start, self._parse, self._labels)
        if self._start:  # the breaks before it have been spoken, and must not delay its first word
            source.markup.breaks = [one for one in source.markup.breaks if one[0] >= self._start]
        return source

    def _sentences(self, source: TokenisedText) -> Iterator[list[TextWord]]:
        return self._placed(sentences(words(source), self.language, self._earlier), source)

    def _placed(
        self, parts: Iterator[list[TextWord]], source: TokenisedText
    ) -> Iterator[list[TextWord]]:
        """The sentences in the order of their times, with offsets from the whole text's start."""
        if n := self.offset:
            parts = ([w._replace(span=(w.span[0] + n, w.span[1] + n)) for w in p] for p in parts)
        if source.markup.styles[-1][1].cue:  # files do not always list their cues in order
            return iter(sorted(parts, key=lambda part: (part[0].style.cue or (0, 0))[1]))
        return parts

    def _complete(self, text: str) -> str:
        """The text up to the last space that is outside any link, code or tag."""
        format, size = self.options.input_format, len(text)
        unpaired = markdown.unpaired(text, self._labels) if format == "auto" else {}
        decided = {at for at, limit in unpaired.items() if limit < size}
        for _ in range(MAX_OPEN_MARKUP):
            ends = (n for n in range(len(text), 0, -1) if _separates_words(text[n - 1]))
            text = text[: next(ends, 0)]
            doubts = markdown.unpaired(text, self._labels) if format == "auto" else {}
            waiting = (at for at in doubts.keys() - decided if at >= self._start)
            if (end := min([markdown.settled(text, format == "text"), *waiting])) == len(text):
                return text
            text = text[:end]
        return ""


def _separates_words(character: str) -> bool:
    return character.isspace() or character in UNSPACED_STOPS
