"""A book in any format, as one text with its structure, and the chapters that it divides into."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from fastspeech2.books.numbering import numbering
from fastspeech2.errors import InputError
from fastspeech2.text.options import InputFormat

MAX_BOOK_CHARACTERS = 20_000_000  # about 350 hours
MAX_TITLE_CHARACTERS = 150
MAX_TITLE_PAGE_WORDS = 50  # so little text before the first chapter is spoken as its beginning
VISIBLE = re.compile(r"\S")
PARAGRAPH = re.compile(r"\S.*+(?:\n[^\S\n]*+\S.*+)*+")
ORNAMENTS = re.compile(r"[\s*·•◆◇❦⁂§#~=_—–-]++")  # such as "* * *"


class Span(NamedTuple):
    start: int
    end: int


class Passage(NamedTuple):
    """A part of the text that its layout sets apart."""

    start: int
    end: int
    kind: Literal["heading", "italics", "scene break", "line break"]
    level: int = 0  # of a heading, from 1


class Start(NamedTuple):
    """Where a chapter begins."""

    offset: int
    title: str


@dataclass(frozen=True)
class Chapter:
    number: int  # its place in the book, from 1
    title: str
    text: str
    offset: int  # in the book's text
    input_format: InputFormat
    passages: tuple[Passage, ...]  # with offsets into its own text


@dataclass
class Book:
    text: str
    input_format: InputFormat = "text"
    passages: list[Passage] = field(default_factory=list)
    starts: list[Start] = field(default_factory=list)
    title: str = ""
    author: str = ""
    language: str = ""  # its BCP 47 tag, if it gives one
    cover: bytes = b""  # a JPEG or a PNG
    omitted: list[str] = field(default_factory=list)  # what is not spoken, to tell the user

    def omit(self, spans: Iterable[Span], what: str = "") -> None:
        """Turn spans into spaces, so that no offset moves. They are in order and apart."""
        pieces, position = [], 0
        for start, end in spans:
            pieces += [self.text[position:start], re.sub(r"\S", " ", self.text[start:end])]
            position = end
        if pieces and (text := "".join([*pieces, self.text[position:]])) != self.text:
            self.text = text
            self.note_omitted(what)

    def note_omitted(self, what: str) -> None:
        if what and what not in self.omitted:
            self.omitted.append(what)

    def mark_scene_breaks(self) -> None:
        paragraphs = PARAGRAPH.finditer(self.text)
        spans = [Span(*one.span()) for one in paragraphs if ORNAMENTS.fullmatch(one[0])]
        self.passages += [Passage(*span, "scene break") for span in spans]
        self.omit(spans)

    def has_words(self, start: int, end: int) -> bool:
        return bool(re.compile(r"[^\W_]").search(self.text, start, end))

    def join_bare_headings(self, kept: Container[int] = ()) -> None:
        """Join each chapter that is only headings to the next, unless its offset is in `kept`.

        So a part's heading opens its first chapter, and a number takes the title below it.
        """
        ends = {one.start: one.end for one in self.passages if one.kind == "heading"}
        starts = [Start(*one) for one in sorted(dict(self.starts).items())]
        self.starts = []
        for i, ((at, _), following) in enumerate(pairwise([*starts]), 1):
            start = starts[i - 1]  # with any that were joined to it
            while (
                word := VISIBLE.search(self.text, at, following.offset)
            ) and word.start() in ends:
                at = ends[word.start()]
            if word or start.offset in kept:
                self.starts.append(start)
                continue
            is_numbered = numbering(following.title, is_sure=True)
            title = following.title if is_numbered else joined(start.title, following.title)
            starts[i] = Start(start.offset, title)
        self.starts += starts[-1:]

    def join_title_page(self) -> None:
        """Let the first chapter begin with the text before it, if that is short."""
        if self.starts:
            first = min(self.starts)
            words = self.text[: first.offset].split(maxsplit=MAX_TITLE_PAGE_WORDS)
            if len(words) <= MAX_TITLE_PAGE_WORDS:
                self.starts[self.starts.index(first)] = first._replace(offset=0)

    def chapters(self) -> list[Chapter]:
        """Those that have words. Of two that start at one place, the later gives the title."""
        titles = {0: self.title or "Opening"} | dict(self.starts)
        passages = sorted(one for one in self.passages if _is_left(one, self))
        chapters: list[Chapter] = []
        for start, end in pairwise([*sorted(titles), len(self.text)]):
            if not self.has_words(start, end):
                continue
            inside = passages[bisect_left(passages, (start,)) : bisect_left(passages, (end,))]
            own = [p._replace(start=p.start - start, end=min(p.end, end) - start) for p in inside]
            number, text = len(chapters) + 1, self.text[start:end]
            title = one_line(titles[start]) or str(number)
            chapters.append(Chapter(number, title, text, start, self.input_format, tuple(own)))
        return chapters


def _is_left(passage: Passage, book: Book) -> bool:
    return "break" in passage.kind or book.has_words(*passage[:2])


def joined(title: str, subtitle: str) -> str:
    return one_line(f"{title.rstrip('. ')}. {subtitle}")


def one_line(text: str) -> str:
    """A title as it may be printed or stored in a tag."""
    line = " ".join(re.sub(r"[\u00ad\u2060\ufeff]", "", text).split())
    return "".join(filter(str.isprintable, line[:MAX_TITLE_CHARACTERS]))


def check_size(characters: int) -> None:
    if characters > MAX_BOOK_CHARACTERS:
        raise InputError(f"the book is longer than {MAX_BOOK_CHARACTERS:,} characters")


def select(chapters: list[Chapter], wanted: str) -> list[Chapter]:
    """wanted: numbers and ranges, such as "3-7", "1,4" or "12-"."""
    numbers: set[int] = set()
    for part in wanted.strip(", ").split(","):
        match = re.fullmatch(r" *(\d{1,6})? *(?:([-–]) *(\d{1,6})? *)?", part)
        if not match or not (match[1] or match[3]):
            raise InputError(f"--chapters takes numbers such as 3-7 or 1,4, not {wanted!r}")
        first = int(match[1] or 1)
        last = int(match[3] or len(chapters)) if match[2] else first
        if not 1 <= first <= last <= len(chapters):
            raise InputError(
                f"no chapters {part.strip()}: the book has 1 to {len(chapters)}, as --dry-run lists"
            )
        numbers.update(range(first, last + 1))
    return [chapter for chapter in chapters if chapter.number in numbers]
