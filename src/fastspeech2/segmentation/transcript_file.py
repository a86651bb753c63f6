"""A long recording's transcript, as people save one: prose, subtitles, or a meeting's minutes.

The search passes over text that is not said, such as a heading. But a short label could be forced
onto a breath, so times, names and remarks are taken out first.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import decode, read_bytes
from fastspeech2.segmentation.script import ASIDE, Script, read_words
from fastspeech2.text.annotations import BARRIER
from fastspeech2.text.markup import formats, subtitles

MAX_TRANSCRIPT_BYTES = 20_000_000  # a file, or the XML in a Word document
MAX_TRANSCRIPT_CHARACTERS = 1_000_000  # about 20 hours of speech
WORD_XML = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OTHER_DOCUMENTS = (b"%PDF", rb"{\rtf", b"\xd0\xcf\x11\xe0")  # the last is Word's older format

TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d{1,3})?"
STAMP = rf"[(\[<#]?{TIME}(?: ?(?:-+>|[-–]) ?{TIME})?[)\]>#]?"
NAME = r"[^\W\d_][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,3}"
LEADING_STAMP = re.compile(rf"^{STAMP}(?: ?[-–—|:])?(?: |$)")
BRACKETED_STAMP = re.compile(rf"[(<#]{TIME}[)>#]")
HEADER = re.compile(rf"({NAME}) {STAMP}:?")  # on a line of its own, above what the person says
LABEL = re.compile(rf"^\**({NAME})(?: ?{STAMP})? ?\**:\**(?: |$)")
BULLET = re.compile(r"^(?:#{1,6}|[-*•–—>]|\d{1,4}[.)]) ")
LINK = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^\s()]{1,2000}\)")  # as in Markdown
REMARK = re.compile(
    r"(?i)[(*](?:laugh|cough|sigh|music|applau|paus|inaudible|unintelligible|crosstalk|clears)"
    r"[\w :]{0,30}[)*]"
)


def read_transcripts(paths: Iterable[Path], language: str, encoding: str | None) -> Script:
    words = []
    for path in paths:
        paragraphs = spoken_paragraphs(_text_of(path, encoding), path)
        if not (found := [word for one in paragraphs for word in read_words(one, language)]):
            raise InputError(f"{path} has no words that can be read with --language {language}")
        words += found
    return Script(words)


def spoken_paragraphs(text: str, name: object) -> list[str]:
    if len(text) > MAX_TRANSCRIPT_CHARACTERS:
        raise InputError(f"{name} has more than {MAX_TRANSCRIPT_CHARACTERS:,} characters")
    text = formats.tidy(text)
    if formats.format_of(text, "auto") == "subtitles":
        try:
            text = _cues(text)
        except InputError as error:
            raise InputError(f"{name}: {error}") from error
    lines = [" ".join(line.split()) for line in text.split("\n")]
    lines = [BULLET.sub("", LEADING_STAMP.sub("", line)) for line in lines]
    names = Counter(found[1] for x in lines if (found := LABEL.match(x) or HEADER.fullmatch(x)))
    spoken = LINK.sub(r"\1", "\n".join(_without_label(line, names) for line in lines))
    for pattern in (BRACKETED_STAMP, ASIDE, REMARK):
        spoken = pattern.sub(" ", spoken)
    # A sentence may run over an empty line, as it does where a time was.
    paragraphs = re.split(r"\n\n++(?=[^a-zà-ÿ])", spoken)
    return [" ".join(one.split()) for one in paragraphs if one.strip()]


def _without_label(line: str, names: Counter[str]) -> str:
    """A name recurs, or has capitals or a number. "Here is why:" is speech."""
    found = LABEL.match(line) or HEADER.fullmatch(line)
    if not found or (names[found[1]] < 2 and any(x[0].islower() for x in found[1].split())):
        return line
    return "\n" + LEADING_STAMP.sub("", line[found.end() :])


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
