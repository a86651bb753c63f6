"""Turning pages of HTML into one text, with its headings, italics and breaks."""

import html
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from lxml import etree

from fastspeech2.books import css, elements
from fastspeech2.books.book import Book, Passage, Span, check_size
from fastspeech2.errors import InputError

GAPS = ("", " ", "\n", "\n\n")  # between two pieces of text: the widest that is asked for stands
LINE, PARAGRAPH = GAPS[2:]
INVISIBLE = re.compile(r"[\u00ad\u200b\u2060\ufeff]")
INITIAL = re.compile(r"\W?\w|\S")  # a first letter, with any quotation mark
CONTEXT_CHARACTERS = 8


class Paragraph(NamedTuple):
    start: int
    end: int
    level: int  # if it is a heading
    linked: int  # of its characters, how many link to a place in the book


class _Context(NamedTuple):
    """What an element hands down to those within it."""

    is_italic: bool = False
    level: int = 0
    is_link: bool = False
    is_preformatted: bool = False
    closing: str = ""  # is written at its end, and not handed down


def parse(source: str, name: str) -> Any:
    """Parse HTML or XHTML as a browser would, however untidy. It loads no entity and no file."""
    source = re.sub(r"(?s)<!\[CDATA\[(.*?)(?:\]\]>|\Z)", lambda m: html.escape(m[1]), source)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # A browser also reads on after the end of the body.
    source = re.sub(r"(?i)</(?:body|html)\s*>", "", source)
    root = etree.fromstring(b"<html>" + source.encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"{name} is damaged: {fatal[0].message.split(',')[0].strip()}")
    return root


class Pages:
    """Gathers the text of pages, in the order in which they are added."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.anchors: dict[tuple[str, str], int] = {}  # offsets, by page and id. "" is the top
        self.size = 0
        self._book, self._pieces = Book(""), list[str]()
        self._gap, self._waiting = "", list[tuple[str, str]]()  # for the next text

    def add(self, name: str, root: Any, linked_rules: Callable[[str], css.Rules]) -> None:
        """linked_rules: gives the rules of the style sheet at an address."""
        rules: css.Rules = {}
        for sheet in root.iter("link", "style"):
            if sheet.tag == "style":
                rules |= css.parse(sheet.text or "")
            elif sheet.get("rel", "").lower() == "stylesheet":
                rules |= linked_rules(sheet.get("href", ""))
        self._waiting.append((name, ""))
        contexts, walk = [_Context()], etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._write(contexts[-1].closing, contexts.pop())
                self._widen(PARAGRAPH * (element.tag in elements.BLOCKS))
                self._write(element.tail, contexts[-1])
                continue
            context = self._open(element, contexts[-1]._replace(closing=""), rules)
            for one in [element] if context else element.iter():
                self._waiting += [(name, one.get(key)) for key in ("id", "name") if one.get(key)]
            contexts.append(context or _Context())
            if context:
                self._write(element.text, context)
            else:
                walk.skip_subtree()

    def book(self) -> Book:
        book = self._book
        book.text = "".join(self._pieces)
        self.anchors = dict.fromkeys(self._waiting, self.size) | self.anchors
        headings = (one for one in self.paragraphs if one.level)
        book.passages += [Passage(one.start, one.end, "heading", one.level) for one in headings]
        return book

    def span(self, page: str, following: str | None) -> Span:
        return Span(self.anchors[page, ""], self.anchors.get((following or "", ""), self.size))

    def _open(self, element: Any, context: _Context, rules: css.Rules) -> _Context | None:
        """Write what comes before an element's text. Return None if it is not to be spoken."""
        tag, meant, classes = element.tag, elements.meanings(element), element.get("class", "")
        style = css.style(tag, classes.split(), element.get("style"), rules)
        if not self._is_spoken(element, meant, style):
            return None
        self._widen(
            PARAGRAPH if tag in elements.BLOCKS else LINE if tag in ("br", "td", "th") else ""
        )
        if tag == "hr" or elements.SCENE_BREAK_CLASS.search(classes):
            self._book.passages.append(Passage(self.size, self.size, "scene break"))
        elif tag == "img" and (context.level or INITIAL.fullmatch(element.get("alt", ""))):
            self._write(element.get("alt"), context)  # a heading or a first letter, as a picture
        elif tag == "math" and element.get("alttext"):
            self._write(element.get("alttext"), context)
            return None
        elif tag == "sup" and re.match(r"[-−]?\d", element.text or ""):
            self._write("^", context)

        if tag == "hgroup" or tag in elements.HEADING_LEVELS:
            heading = next(element.iter(*elements.HEADING_LEVELS), element)
            context = context._replace(level=elements.HEADING_LEVELS.get(heading.tag, 1))
        if "stage-direction" in meant:
            self._write("[", context)
            return context._replace(closing="]")
        if "persona" in meant:
            return context._replace(closing=":" * (tag in ("td", "th")))
        slant = style.get("font-style") if tag not in elements.BLOCKS else None
        return context._replace(
            is_italic=slant != "normal" if slant else context.is_italic or tag in elements.STRESSED,
            is_link=context.is_link or elements.is_internal_link(element),
            is_preformatted=context.is_preformatted or tag == "pre",
        )

    def _is_spoken(self, element: Any, meant: set[str], style: css.Declarations) -> bool:
        if element.tag in elements.NOT_TEXT:
            return False
        omitted = [elements.OMITTED[one] for one in meant & elements.OMITTED.keys()]
        if omitted or element.tag == "nav":
            self._book.note_omitted(max(omitted, default="the contents"))
            return False
        before = "".join(self._pieces[-2:])[-CONTEXT_CHARACTERS:] + self._gap
        if elements.is_page_number(element, meant):
            self._book.note_omitted("page numbers" * ("pagebreak" not in meant))
            return False
        if elements.is_note_mark(element, before):
            self._book.note_omitted("the marks of notes")
            return False
        is_hidden = element.tag in elements.HIDDEN or element.get("hidden") is not None
        if is_hidden or style.get("display") == "none":
            self._book.note_omitted("hidden text" * (elements.short_text(element) != ""))
            return False
        return True

    def _widen(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=GAPS.index)

    def _write(self, text: str | None, context: _Context) -> None:
        if not text:
            return
        if not context.is_preformatted:
            self._write_line(text, context)
            return
        for i, line in enumerate(text.split("\n")):
            if i:
                self._widen(PARAGRAPH if self._gap == LINE else LINE)
            self._write_line(line, context)

    def _write_line(self, text: str, context: _Context) -> None:
        text = INVISIBLE.sub("", text)
        self._widen(" " * text[:1].isspace())
        if not (words := " ".join(text.split())):
            return
        gap, passages = self._gap if self.size else "", self._book.passages
        start, end = self.size + len(gap), self.size + len(gap) + len(words)
        if gap == PARAGRAPH or not self.size:
            self.paragraphs.append(Paragraph(start, end, context.level, 0))
        elif gap == LINE:
            passages.append(Passage(self.size, start, "line break"))
        last = self.paragraphs[-1]
        self.paragraphs[-1] = last._replace(
            end=end, linked=last.linked + len(words) * context.is_link
        )
        if context.is_italic and not context.level:
            goes_on = passages and passages[-1][1:3] == (self.size, "italics") and gap != PARAGRAPH
            passages.append(Passage(passages.pop().start if goes_on else start, end, "italics"))
        for anchor in self._waiting:
            self.anchors.setdefault(anchor, start)
        self._pieces.append(gap + words)
        self.size, self._gap, self._waiting = end, " " * text[-1].isspace(), []
        check_size(end)
