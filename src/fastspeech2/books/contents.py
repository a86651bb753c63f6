"""Finding the list of contents in a plain text, by how its entries come again as headings."""

import re
from collections import Counter
from typing import NamedTuple

from fastspeech2.books.book import Span
from fastspeech2.books.numbering import numbering

TITLE = re.compile(r"(?i)[\s#*_]*+(?:table of )?contents(?: of [\w .]{1,30})?[\s.:*_]*+")
PAGE_NUMBER = re.compile(r"(?:(?: ?\.){3}|\s\s|\t)\s*+(?:\d{1,4}|[ivxl]{1,6})\s*+\Z")
MAX_ENTRY_CHARACTERS = 200
MAX_FIRST_LINE = 400  # of a list: it lies near the start of the book
MAX_MISSES = 3  # lines in a row that are no entries, such as "CHAPTER    PAGE"
MIN_UNTITLED_ENTRIES = 3  # of a list that has no "Contents" above it
ENDING_BLANK_LINES = 3


class Contents(NamedTuple):
    span: Span
    keys: set[str]  # of its entries


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    key: str
    blanks: int  # lines before it


def key(line: str) -> str:
    """What an entry and its heading share: their title, or else their number."""
    if len(line := line.strip()) > MAX_ENTRY_CHARACTERS:
        return ""
    line = PAGE_NUMBER.sub("", re.sub(r"\]\(#[^()]*+\)", "", line))
    found = numbering(line, is_sure=True)
    if found and not found.title:
        return f"{found.label} {found.value}"
    return re.sub(r"[\W_]+", "", (found.title if found else line).casefold())


def find(text: str) -> Contents | None:
    lines, end = [], 0
    for match in re.finditer(r"\S.*", text):
        blanks = text.count("\n", end, match.start()) - 1
        lines.append(_Line(*match.span(), match[0], key(match[0]), blanks))
        end = match.end()
    later = Counter(line.key for line in lines)
    last = {line.key: (i, line.start) for i, line in enumerate(lines)}
    tried = 0  # the offset up to which numbered lines have proved to be no list
    for i, line in enumerate(lines[:MAX_FIRST_LINE]):
        is_titled = bool(TITLE.fullmatch(line.text))
        if is_titled or (
            line.start >= tried and later[line.key] > 1 and numbering(line.text, is_sure=True)
        ):
            entries = _entries(lines, i + is_titled, later, MAX_MISSES * is_titled)
            if len(entries) > 1 and (is_titled or _are_headings(entries, last)):
                return Contents(Span(line.start, entries[-1].end), {one.key for one in entries})
            tried = entries[-1].end if entries else tried
        later[line.key] -= 1
    return None


def _entries(lines: list[_Line], first: int, later: Counter[str], max_misses: int) -> list[_Line]:
    """`later` counts the keys from the first line on."""
    entries: list[_Line] = []
    seen, misses = Counter[str](), 0
    for line in (lines[i] for i in range(first, len(lines))):
        seen[line.key] += 1
        recurs = bool(line.key) and later[line.key] >= 2 * seen[line.key]
        is_paged = bool(line.key and PAGE_NUMBER.search(line.text))
        is_heading = seen[line.key] > 1 and line.blanks and not (recurs or is_paged)
        if is_heading or (len(entries) > 1 and line.blanks >= ENDING_BLANK_LINES):
            break
        goes_on = bool(entries) and not line.blanks and not misses
        if recurs or is_paged or (goes_on and numbering(line.text, is_sure=True)):
            entries.append(line)
            misses = 0
        elif (misses := misses + 1) > max_misses or _is_prose(line.text):
            break
    return entries


def _are_headings(entries: list[_Line], last: dict[str, tuple[int, int]]) -> bool:
    """Whether most are numbered, and come again with text between them, unlike a repeated list.

    last: the number and the offset of each key's last line.
    """
    numbered = (one for one in entries if numbering(one.text, is_sure=True))
    places = {last[one.key][0] for one in numbered if last[one.key][1] > entries[-1].end}
    apart = sum(place + 1 not in places for place in places)
    return apart >= MIN_UNTITLED_ENTRIES and 3 * apart >= 2 * len({one.key for one in entries})


def _is_prose(line: str) -> bool:
    words = line.split()
    return (
        not numbering(line) and len(words) > 2 and sum(map(str.islower, words)) > 0.7 * len(words)
    )
