"""What an element of a book's HTML is for, by its tag, its `epub:type`, its role or its class."""

import re
from typing import Any

from fastspeech2.text.english.normalise.roman import NUMERAL

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt figcaption
    figure footer h1 h2 h3 h4 h5 h6 header hgroup hr li main ol p pre section summary
    table text tr ul""".split()
)
HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
STRESSED = frozenset("b cite dfn em i strong".split())
# Not `head`: where a page has no <body> tag, the parser leaves <main> and its like in there.
NOT_TEXT = frozenset(
    "annotation annotation-xml desc epub:case metadata rp rt script style title".split()
)
HIDDEN = frozenset("audio canvas noscript select template video".split())
# By their meaning: how the user is told that they are left out. Declared marks go unsaid.
OMITTED = {
    **dict.fromkeys("toc landmarks page-list pagelist loi lot".split(), "the contents"),
    **dict.fromkeys(["footnote", "footnotes"], "the footnotes"),
    **dict.fromkeys(["noteref", "backlink", "referrer"], ""),
}
SCENE_BREAK_CLASS = re.compile(r"(?i)(?:scene|space|section)[-_]?break")
PAGE_CLASS = re.compile(r"(?i)(?:page|pg|line|\bl)[-_]?(?:num|no\b|break|marker)|\bpage\b")
PAGE_NUMBER = re.compile(rf"(?i)\W*(?:p(?:age|g)?\.?\s*)?(?:\d{{1,4}}|{NUMERAL})\W*")
PAGE_LABEL = re.compile(r"(?:\S+\s+)?\S*\d\S*|\W*")  # such as "Seite 12" or "A-3"
NOTE_CLASS = re.compile(r"(?i)note|fn")
NOTE_MARK = re.compile(r"([\[({])?(?:\d{1,4}|[*†‡§↩\ufe0e]{1,3}|[a-zA-Z])[\])}]?")
# A note's mark follows a word or closes a phrase, unlike the number in "(3)", "§3" or "Fig.3".
BEFORE_MARK = re.compile(r"""(?:[\w\[{]|\S[.,;:?!"'”’»)\]…—])(?<![Ff]ig\.)(?<!\bp\.)\Z""")
MAX_MARK_CHARACTERS = 30


def meanings(element: Any) -> set[str]:
    words = f"{element.get('epub:type', '')} {element.get('role', '')}".split()
    return {word.removeprefix("doc-").rpartition(":")[2] for word in words}


def is_internal_link(element: Any) -> bool:
    href = element.get("href")
    return element.tag == "a" and href is not None and not re.match(r"\w+:|//", href)


def short_text(element: Any) -> str | None:
    """Its text, unless that is too long for a mark."""
    text = ""
    for piece in element.itertext():
        if len(text := (text + piece).strip()) > MAX_MARK_CHARACTERS:
            return None
    return text


def is_page_number(element: Any, meant: set[str]) -> bool:
    """Or the number of a line of verse."""
    is_declared = "pagebreak" in meant
    if not (is_declared or PAGE_CLASS.search(element.get("class", ""))):
        return False
    if (text := short_text(element)) is None or next(
        element.iter(*HEADING_LEVELS), None
    ) is not None:
        return False
    if is_declared:
        return bool(PAGE_NUMBER.fullmatch(text) or PAGE_LABEL.fullmatch(text))
    is_chapter_number = element.tag in BLOCKS and re.fullmatch(r"[IVXLC]+\.?", text)
    return bool(text and PAGE_NUMBER.fullmatch(text)) and not is_chapter_number


def is_note_mark(element: Any, before: str) -> bool:
    """before: the last characters of its paragraph. A raised number may also be an exponent."""
    is_link = is_internal_link(element)
    if not (is_link or element.tag == "sup"):
        return False
    if not (mark := NOTE_MARK.fullmatch(short_text(element) or "")):
        return False
    if not is_link:
        is_after_word = re.search(r"""(?:[^\W\d]{4}|[.,;:?!"”’])\Z""", before)
        return bool(mark[1] or element.find("a") is not None or is_after_word)
    is_attached = BEFORE_MARK.search(before) or element.find("sup") is not None
    return bool(mark[1] or is_attached or NOTE_CLASS.search(element.get("class", "")))
