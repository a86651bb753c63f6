"""What Project Gutenberg adds to a book: its header, its credits and its licence."""

import re
from collections.abc import Iterator

from fastspeech2.books.book import Book, Span

EDITION = r"(?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG(?:'S|’S)?"
START = re.compile(
    rf"(?i)\*\*\* ?START OF {EDITION}[^*]{{0,300}}+\*+|\*END\*? ?THE SMALL PRINT![^\n]*+"
)
END = re.compile(
    rf"(?im)^[ \t]*+(?:\*\*\* ?END OF {EDITION}|End of {EDITION} ?(?:E-?(?:book|text))?)"
)
CREDITS = re.compile(
    r"(?i)\s*+(?:(?:This )?(?:e-?(?:text|book) |file )?(?:was )?(?:produced|prepared|transcribed) "
    r"(?:by|from)\b)(?:[^\n]++\n?+(?![^\S\n]*+\n)){0,8}[^\n]*+"
)
# Within a book, as its plain text writes them.
PAGE_NUMBER = re.compile(r"(?i)[\[{](?:pg|page|p\.) ?[\divxlc]{1,8}[\]}]")
NOTE_MARK = re.compile(r"(?<=\S)\[(?:\d{1,3}|[A-Z*])\](?!\w)")  # unlike "[T]he"
ILLUSTRATION = re.compile(r"\[Illustration(?:[^\[\]]{0,1000}+)\]")


def strip(book: Book) -> bool:
    """Omit all of it, and take the title and author. Return whether the book is Gutenberg's."""
    start = START.search(book.text)
    end = END.search(book.text, start.end() if start else 0)
    if not (start or (end and "***" in end[0])):
        return False
    header = book.text[: start.start()] if start else ""
    book.title = book.title or _field(header, "Title")
    book.author = book.author or _field(header, "Author")
    book.omit([*_additions(book.text)], "Project Gutenberg's header and licence")
    book.omit(_spans(PAGE_NUMBER, book), "page numbers")
    book.omit(_spans(NOTE_MARK, book), "the marks of notes")
    book.omit(_spans(ILLUSTRATION, book), "the illustrations")
    return True


def _additions(text: str) -> Iterator[Span]:
    """All that lies outside the volumes, of which a file may have several."""
    position, start = 0, START.search(text)
    while True:
        if start:
            yield Span(position, position := (CREDITS.match(text, start.end()) or start).end())
        if not (end := END.search(text, position)):
            return
        position, start = end.start(), START.search(text, end.end())
        if not start:
            yield Span(position, len(text))
            return


def _field(header: str, name: str) -> str:
    """A long value goes on in indented lines."""
    match = re.search(rf"(?m)^\s*{name} ?: *(.+(?:\n {{4,}}\S.*)*)", header[:10_000])
    return match[1] if match else ""


def _spans(pattern: re.Pattern[str], book: Book) -> list[Span]:
    return [Span(*match.span()) for match in pattern.finditer(book.text)]
