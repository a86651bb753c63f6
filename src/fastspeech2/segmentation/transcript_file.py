"""A long recording's transcript, as people save one: prose, subtitles, or a meeting's minutes.

The search passes over text that is not said, such as a heading, but only at a cost. Times, labels
and remarks are seldom said, so they are optional words, and the sentences are read without them.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import decode, read_bytes
from fastspeech2.segmentation.script import ASIDE, Script, read_words
from fastspeech2.text import TextWord
from fastspeech2.text.annotations import BARRIER
from fastspeech2.text.markup import formats, subtitles

MAX_TRANSCRIPT_BYTES = 20_000_000  # a file, or the XML in a Word document
MAX_TRANSCRIPT_CHARACTERS = 1_000_000  # about 20 hours of speech
WORD_XML = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OTHER_DOCUMENTS = (b"%PDF", rb"{\rtf", b"\xd0\xcf\x11\xe0")  # the last is Word's older format

TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
STAMP = rf"[(\[<#]?{TIME}(?: ?(?:-+>|[-–]) ?{TIME})?[)\]>#]?"
NAME = r"[^\W\d_][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3}"
# These are matched at the start of a line, after any that were blanked out before them.
LEADING_STAMP = re.compile(rf"(?m)^ *+{STAMP}(?: ?[-–—|:])?(?= |$)")
BULLET = re.compile(r"(?m)^ *+(?:#{1,6}|[-*•–—>]|\d{1,4}[.)])(?= )")
LABEL = re.compile(rf"(?m)^ *+\**({NAME})(?: ?{STAMP})? ?\**:\**(?= |$)")
HEADER = re.compile(rf"(?m)^ *+({NAME}) {STAMP}:?$")  # above what the person says
BRACKETED_STAMP = re.compile(rf"[(<#]{TIME}[)>#]")
EMPTY_LINES = re.compile(r"\n *+\n\s*+([a-zà-ÿ]?)")
LINK = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^\s()]{1,2000}\)")  # as in Markdown
REMARK = re.compile(
    r"(?i)[(*](?:laugh|cough|sigh|music|applau|paus|inaudible|unintelligible|crosstalk|clears)"
    r"[\w :]{0,30}[)*]"
)


def read_transcripts(paths: Iterable[Path], language: str, encoding: str | None) -> Script:
    words: list[TextWord] = []
    optional = {}
    for path in paths:
        text, asides = _without_asides(_plain(_text_of(path, encoding), path))
        parts = [(start, [word], False) for start, word in _sentence_words(text, language)]
        if not parts:
            raise InputError(f"{path} has no words that can be read with --language {language}")
        parts += [(start, _aside_words(aside, language), True) for start, aside in asides]
        for _, own, is_optional in sorted(parts, key=lambda part: part[0]):
            if own and is_optional:
                optional[len(words)] = len(words) + len(own)
            words += own
    return Script(words, optional=optional)


def _plain(text: str, name: object) -> str:
    """Its lines, with single spaces, and without the markup of links or subtitles."""
    if len(text) > MAX_TRANSCRIPT_CHARACTERS:
        raise InputError(f"{name} has more than {MAX_TRANSCRIPT_CHARACTERS:,} characters")
    text = formats.tidy(text)
    if formats.format_of(text, "auto") == "subtitles":
        try:
            text = _cues(text)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    return LINK.sub(r"\1", "\n".join(" ".join(line.split()) for line in text.split("\n")))


def _without_asides(text: str) -> tuple[str, list[tuple[int, str]]]:
    """The text with blanks for its times, labels and remarks; and each of those, with its start."""
    asides = []

    def blank(found: re.Match[str]) -> str:
        asides.append((found.start(), found[0]))
        return " " * len(found[0])

    def blank_label(found: re.Match[str]) -> str:
        """A name recurs, or has capitals or a number. "Here is why:" is surely speech."""
        if names[found[1]] < 2 and any(word[0].islower() for word in found[1].split()):
            return found[0]
        return "\n" + blank(found)[1:]

    text = BULLET.sub(blank, LEADING_STAMP.sub(blank, text))
    names = Counter(LABEL.findall(text) + HEADER.findall(text))
    text = HEADER.sub(blank_label, LABEL.sub(blank_label, text))
    for pattern in (LEADING_STAMP, BRACKETED_STAMP, ASIDE, REMARK):
        text = pattern.sub(blank, text)
    return text, asides


def _sentence_words(text: str, language: str) -> Iterator[tuple[int, TextWord]]:
    """Each with its start in the text."""
    # A sentence may run over an empty line, as it does where a time was.
    starts = [found.end() for found in EMPTY_LINES.finditer(text) if not found[1]]
    for start, end in pairwise([0, *starts, len(text)]):
        yield from ((start + one.span[0], one) for one in read_words(text[start:end], language))


def _aside_words(aside: str, language: str) -> list[TextWord]:
    """It ends a sentence only if it has a full stop."""
    words = read_words(aside, language) if any(map(str.isalnum, aside)) else []
    if words and not aside.endswith("."):
        words[-1] = words[-1]._replace(symbols=(*words[-1].symbols[:-1], ","))
    return words


def _cues(text: str) -> str:
    """The text of each, on a line."""
    parts, position = [], 0
    for edit in sorted(subtitles.parse(text).edits, key=lambda edit: (edit.start, edit.end)):
        parts += [text[position : edit.start], "\n" if edit.text == BARRIER else edit.text]
        position = max(position, edit.end)
    return re.sub(r"\n+", "\n", "".join(parts))


def _text_of(path: Path, encoding: str | None) -> str:
    data = read_bytes(path, MAX_TRANSCRIPT_BYTES)
    refusal = InputError(f"{path} is not text, subtitles or a .docx: save it as plain text")
    if data.startswith(OTHER_DOCUMENTS):
        raise refusal
    if not data.startswith(b"PK\x03\x04"):
        return decode(data, path, encoding)
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive, archive.open("word/document.xml") as file:
            document = ElementTree.fromstring(file.read(MAX_TRANSCRIPT_BYTES))
    except (zipfile.BadZipFile, KeyError, ElementTree.ParseError) as error:
        raise refusal from error
    breaks = {f"{WORD_XML}p": "\n", f"{WORD_XML}br": "\n", f"{WORD_XML}tab": " "}
    return "".join(
        one.text or "" if one.tag == f"{WORD_XML}t" else breaks.get(one.tag, "")
        for one in document.iter()
    )
