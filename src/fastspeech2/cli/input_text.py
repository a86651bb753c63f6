"""The text that `say` or `plan` is given: its source, its kind, and reading it."""

import io
import os
import re
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import decode, decode_blocks, read_text, read_unicode
from fastspeech2.score import project_file
from fastspeech2.score.score import MAX_SCORE_BYTES, Score
from fastspeech2.text.options import InputFormat
from fastspeech2.text.tokens import MAX_TEXT_CHARACTERS

EPUB_SIGNATURE = b"mimetypeapplication/epub+zip"
HTML_START = r"(?i)\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html)[\s>]"
FORMATS_BY_EXTENSION: dict[str, InputFormat] = {"ssml": "ssml"}
FORMATS_BY_EXTENSION |= dict.fromkeys(["srt", "vtt", "ass", "ssa", "sbv"], "subtitles")


def input_format(args: Namespace) -> InputFormat:
    given: InputFormat = args.input_format or "auto"
    return FORMATS_BY_EXTENSION.get(_extension(args), given) if given == "auto" else given


def is_epub(args: Namespace) -> bool:
    if _extension(args) == "epub" or not os.path.isfile(args.input or ""):
        return _extension(args) == "epub"
    with open(args.input, "rb") as file:
        return EPUB_SIGNATURE in file.read(100)


def is_html_file(args: Namespace) -> bool:
    is_free = input_format(args) == "auto" and vars(args).get("split") != "line"
    return is_free and _extension(args) in ("html", "htm", "xhtml")


def is_html(text: str, args: Namespace) -> bool:
    """Whether it is a whole page. A few tags in a text are read as Markdown's are."""
    return "<" in text[:9] and input_format(args) == "auto" and bool(re.match(HTML_START, text))


def read(args: Namespace) -> str | Score:
    if args.text not in (None, "-"):
        if re.search("[\udc80-\udcff]", args.text):  # bytes that Python could not decode
            return decode(os.fsencode(args.text), "the argument", args.encoding)
        return str(args.text)
    if args.score is not None:
        written = read_unicode(_source(args.score), MAX_SCORE_BYTES)
        parse = project_file.read_score if project_file.is_project(written) else Score.from_json
        return parse(written, _name(args.score))
    if args.text is None and args.input is None and os.isatty(0):
        raise InputError("give the text as an argument, with -i FILE, or on standard input")
    max_bytes = 4 * MAX_TEXT_CHARACTERS + 8  # more is too long in any encoding
    written = read_text(_source(args.input or "-"), max_bytes, encoding=args.encoding)
    return text_or_project(written, args)


def text_or_project(written: str, args: Namespace) -> str | Score:
    if project_file.is_project(written):
        return project_file.read_score(written, _name(args.input or "-"))
    return written


def piped(args: Namespace) -> Iterator[str] | None:
    """The text in fragments as it arrives, if it comes through a pipe."""
    if args.text not in (None, "-") or args.score is not None:
        return None
    name = args.input or "-"
    try:
        source = sys.stdin.fileno() if name == "-" else name
        mode = os.stat(source).st_mode
    except (AttributeError, OSError):  # `read` reports it, or reads a stand-in for standard input
        return None
    if not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)):
        return None

    def blocks() -> Iterator[bytes]:
        # Unbuffered: Python cannot exit while a thread waits in a buffered read.
        with open(source, "rb", buffering=0, closefd=name != "-") as pipe:
            yield from iter(lambda: pipe.read(io.DEFAULT_BUFFER_SIZE), b"")

    return decode_blocks(blocks(), _name(name), args.encoding)


def _extension(args: Namespace) -> str:
    return Path(args.input or "").suffix.lower()[1:]


def _name(source: str) -> str:
    return "standard input" if source == "-" else source


def _source(name: str) -> Path | BinaryIO:
    return sys.stdin.buffer if name == "-" else Path(name)
