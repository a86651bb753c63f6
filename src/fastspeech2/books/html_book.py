"""Reading a book in HTML: a lone file, or the pages of an EPUB."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import webencodings  # type: ignore[import-untyped]

from fastspeech2.books import chapters, contents, gutenberg, pages
from fastspeech2.books.book import Book, Passage, Span, Start, joined
from fastspeech2.books.numbering import numbering
from fastspeech2.books.pages import Pages, Paragraph
from fastspeech2.errors import InputError
from fastspeech2.fileio.text import decode, read_bytes

DECLARED_ENCODING = re.compile(
    rb"""(?i)<(?:\?xml|meta)[^<>]*?(?:encoding|charset) *= *["']?([\w-]+)"""
)
HEAD_BYTES = 4096
MAX_PAGE_BYTES = 100_000_000  # with any pictures that are written into it
MIN_UNTITLED_LINKS = 3  # in a row, to be a list of contents with no "Contents" above them
MAX_UNLINKED_CHARACTERS = 100  # in an entry of the contents


def read(source: str, name: str) -> Book:
    gathered, root = Pages(), pages.parse(source, name)
    gathered.add(name, root, lambda address: {})
    book = gathered.book()
    omit_extras(book, gathered.paragraphs)
    book.title = book.title or root.findtext(".//title") or ""
    book.author = book.author or next(iter(root.xpath("//meta[@name='author']/@content")), "")
    divide_at_headings(book)
    book.join_title_page()
    return book


def read_source(path: Path, encoding: str | None) -> str:
    return decode_page(read_bytes(path, MAX_PAGE_BYTES), str(path), encoding)


def decode_page(data: bytes, name: str, encoding: str | None = None) -> str:
    """As UTF-8 or `encoding`, or else in the encoding that the page declares."""
    try:
        return decode(data, name, encoding)
    except InputError:
        label = DECLARED_ENCODING.search(data, 0, HEAD_BYTES)
        if encoding or not label or not (declared := webencodings.lookup(label[1].decode())):
            raise
        return decode(data, name, declared.codec_info.name)


def omit_extras(book: Book, paragraphs: list[Paragraph]) -> None:
    """Leave out a licence and lists of contents that no element declares, and ornaments."""
    gutenberg.strip(book)
    book.omit([*_link_lists(book.text, paragraphs)], "the contents")
    if "the contents" not in book.omitted and (found := contents.find(book.text)):
        book.omit([found.span], "the contents")
    titles = (Span(p.start, p.end) for p in paragraphs if _is_bare_title(book.text, p))
    book.omit([*titles], "the contents")
    book.mark_scene_breaks()


def divide_at_headings(book: Book) -> None:
    headings = [p for p in book.passages if p.kind == "heading" and book.has_words(p.start, p.end)]
    if not headings:
        return
    titles = [book.text[one.start : one.end] for one in headings]
    level, book.starts = _chapter_level(headings, titles), []
    for i, (one, title) in enumerate(zip(headings, titles, strict=True)):
        number = numbering(title)
        for below in headings[i + 1 : i + 2] if number and not number.title else ():
            if below.level > level and not book.has_words(one.end, below.start):
                title = joined(title, titles[i + 1])
        is_caption = title.startswith(("“", '"')) and any(map(numbering, titles[i + 1 : i + 3]))
        if one.level <= level and not is_caption:
            book.starts.append(Start(one.start, title))
    book.join_bare_headings()
    if len(book.starts) > 2 and headings[0].level < level and not numbering(book.starts[0].title):
        del book.starts[0]  # the book's own title


def _chapter_level(headings: list[Passage], titles: list[str]) -> int:
    """That of most numbered headings, unless they are sections of chapters that have no number."""
    found = [*zip(headings, map(numbering, titles), strict=True)]
    numbered = [(one, number) for one, number in found if number]
    named = [one for one, number in numbered if number.label == "chapter"]
    chosen = named or [one for one, _ in numbered]
    if len(chosen) > 1:
        ((level, _),) = Counter(one.level for one in chosen).most_common(1)
        between = (one for one, number in found if not number and one.level < level)
        if named or sum(chosen[0] < one < chosen[-1] for one in between) < 2:
            return level
    return chapters.top_level(one.level for one in headings)


def _link_lists(text: str, paragraphs: list[Paragraph]) -> Iterator[Span]:
    """Runs of paragraphs that are little but links. One with no link may lie between two."""
    headings = {contents.key(text[one.start : one.end]) for one in paragraphs if one.level}
    headings.discard("")
    runs: list[list[int]] = []
    for i, one in enumerate(paragraphs):
        if _is_entry(text, one):
            if runs and i - runs[-1][-1] <= 1 + _is_label(text, paragraphs[i - 1]):
                runs[-1].append(i)
            else:
                runs.append([i])
    for numbers in runs:
        run, first = [paragraphs[i] for i in numbers], numbers[0]
        before = paragraphs[max(first - 1 - _is_label(text, paragraphs[first - 1]), 0) : first]
        title = next((p for p in before if contents.TITLE.fullmatch(text, p.start, p.end)), None)
        lines = sum(text.count("\n", one.start, one.end) + 1 for one in run)
        if title or (lines >= MIN_UNTITLED_LINKS and _is_like_contents(text, run, headings)):
            yield Span((title or run[0]).start, run[-1].end)


def _is_label(text: str, one: Paragraph) -> bool:
    """Whether it has little text beside any links, and is no sentence."""
    is_sentence = re.search(r"[a-z] [a-z]+[.?!]\W?\Z", text[max(one.end - 20, one.start) : one.end])
    return one.end - one.start - one.linked <= MAX_UNLINKED_CHARACTERS and not is_sentence


def _is_entry(text: str, one: Paragraph) -> bool:
    if not one.linked or one.level:
        return False
    return 2 * one.linked > one.end - one.start or _is_label(text, one)


def _is_like_contents(text: str, run: list[Paragraph], headings: set[str]) -> bool:
    """Whether it is only links, or mostly numbers and names headings, unlike a list of notes."""

    def names_heading(entry: str) -> bool:
        keys = map(contents.key, [entry, *entry.split("\n")])
        return bool(numbering(entry, is_sure=True)) and not headings.isdisjoint(keys)

    named = sum(names_heading(text[one.start : one.end]) for one in run)
    return all(one.linked >= 0.8 * (one.end - one.start) for one in run) or 2 * named > len(run)


def _is_bare_title(text: str, paragraph: Paragraph) -> bool:
    """Whether it is the heading "Contents". Its list may have been an element of its own."""
    return bool(paragraph.level and contents.TITLE.fullmatch(text, paragraph.start, paragraph.end))
