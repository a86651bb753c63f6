"""Reading a book in plain text or Markdown."""

import re
from collections import defaultdict
from itertools import pairwise

from fastspeech2.books import chapters, contents, fences, gutenberg
from fastspeech2.books.book import PARAGRAPH, Book, Passage, Span, Start, joined
from fastspeech2.books.numbering import Numbering, numbering
from fastspeech2.text.front_end import Keywords
from fastspeech2.text.markup.formats import tidy
from fastspeech2.text.options import InputFormat

SHORT = re.compile(r".{1,100}+(?:\n.{1,140}+)?")  # a paragraph that may be a heading
SECTION = re.compile(
    r"(?i)[*_]*(?:preface|foreword|introduction|prologue|epilogue|afterword|conclusion|appendix"
    r"(?: [A-Z]{1,3})?)[.:*_\s]*"
)
PARTS = ("part", "book", "volume")
MAX_SUBTITLE_WORDS = 14


def read(text: str, input_format: InputFormat, keywords: Keywords) -> Book:
    book = Book(tidy(text), input_format)
    is_gutenberg = gutenberg.strip(book)
    keys: set[str] = set()
    if found := contents.find(fences.masked(book.text, input_format)):
        book.omit([found.span], "the contents")
        keys = found.keys
    masked = fences.masked(book.text, input_format)
    starts = chapters.starts(masked, keywords, "text" if is_gutenberg else input_format)
    is_marked = not chapters.markdown_headings(masked).keys().isdisjoint(starts)
    headings = (
        [_line(masked, at) for at in starts] if is_marked else _headings(masked, starts, keys)
    )
    book.passages += [Passage(*span, "heading") for span in headings]
    for span, following in pairwise([*headings, Span(len(masked), 0)]):
        book.starts.append(_start(book, span, following.start))
    if not is_marked:
        book.join_bare_headings()
    book.mark_scene_breaks()
    if is_gutenberg:
        book.join_title_page()
    return book


def _headings(text: str, named: list[int], keys: set[str]) -> list[Span]:
    """named: the offsets of lines such as "Chapter 3". keys: those of the contents' entries."""
    short = [Span(*one.span()) for one in PARAGRAPH.finditer(text) if SHORT.fullmatch(one[0])]
    by_start = {span.start: span for span in short}
    found = {by_start.get(span.start, span) for span in (_line(text, at) for at in named)}
    if 2 * len(apart := found.intersection(short)) > len(found):
        found = apart  # the others are wrapped lines of prose that happen to begin so
    series = _series(text, short)
    found.update(span for (label, _), spans in series.items() if label for span in spans)
    if sum(not _is_part(text[slice(*span)]) for span in found) < 2:
        found.update(_outermost([spans for (label, _), spans in series.items() if not label]))
    listed: dict[str, Span] = {}
    for span in reversed(short):
        line = text[slice(*span)]
        if (key := contents.key(line)) in keys and not line.startswith(("“", '"')):
            listed[key] = span
        elif found and SECTION.fullmatch(line) and line[:1] != line[:1].lower():
            found.add(span)
    return sorted(found.union(listed.values()))


def _series(text: str, paragraphs: list[Span]) -> dict[tuple[object, object], list[Span]]:
    """The paragraphs that count up alike, by their label and by the kind of their number."""
    alike = defaultdict[tuple[object, object], list[tuple[Span, Numbering]]](list)
    for span in paragraphs:
        line = text[slice(*span)]
        found = numbering(line, is_sure=line.isupper())
        if found and found.label != "scene" and not found.title[:1].islower():
            is_titled = bool(found.title) and "\n" not in line
            alike[found.label, (found.kind, is_titled)].append((span, found))
    # A label that only some of the headings have, as in "ADVENTURE VI." and then "VII."
    for label, kind in [*alike]:
        rest = alike.get(("", kind))
        if label and rest and rest[0][1].value == alike[label, kind][-1][1].value + 1:
            alike[label, kind] += alike.pop(("", kind))
    counted = {kind: _counting(text, found) for kind, found in alike.items()}
    return {kind: spans for kind, spans in counted.items() if len(spans) > 1}


def _counting(text: str, found: list[tuple[Span, Numbering]]) -> list[Span]:
    """Those that go up from 1, by 1 or 2. The items of a list have no text between them."""
    spans, last = list[Span](), 0
    for span, number in found:
        if number.value == 1 or (last and number.value - last in (1, 2)):
            spans.append(span)
            last = number.value
    is_list = sum(not text[a.end : b.start].strip() for a, b in pairwise(spans)) > len(spans) / 3
    return [] if is_list else spans


def _outermost(series: list[list[Span]]) -> list[Span]:
    """The first to begin, of the series that run through much of the book."""
    reaches = [spans[-1].start - spans[0].start for spans in series]
    wide = (one for one, reach in zip(series, reaches, strict=True) if 2 * reach >= max(reaches))
    return min(wide, default=[])


def _start(book: Book, heading: Span, end: int) -> Start:
    """A bare number may have its title in the next paragraph, which is then a heading too."""
    title = book.text[slice(*heading)].strip(" #*_")
    number = numbering(title)
    below = PARAGRAPH.search(book.text, heading.end, end)
    is_apart = below and book.text.count("\n", heading.end, below.start()) > 1
    if (
        number
        and not number.title
        and below
        and is_apart
        and _is_subtitle(below[0])
        and book.has_words(below.end(), end)
    ):
        book.passages.append(Passage(*below.span(), "heading"))
        title = joined(title, below[0])
    return Start(heading.start, title.replace("_", ""))


def _is_subtitle(line: str) -> bool:
    words = line.split()
    is_title = line.isupper() or not re.search(r"[.?!,;:]\W*\Z", line)
    is_short = bool(SHORT.fullmatch(line)) and any(map(str.isalpha, line))
    return is_title and is_short and len(words) <= MAX_SUBTITLE_WORDS and not numbering(line)


def _is_part(heading: str) -> bool:
    return heading.lower().startswith(PARTS)


def _line(text: str, start: int) -> Span:
    match = re.compile(r"\S.*").search(text, start)
    return Span(*match.span()) if match else Span(start, start)
