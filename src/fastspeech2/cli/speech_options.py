"""The flags that `say` and `plan` share: what to say, and how. Other commands borrow two."""

import io
import os
import re
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast, get_args

from fastspeech2.errors import InputError
from fastspeech2.fileio import atomic
from fastspeech2.fileio.text import decode, decode_blocks, read_text, read_unicode
from fastspeech2.score import project_file
from fastspeech2.score.controls import RANGES
from fastspeech2.score.score import MAX_SCORE_BYTES, Score
from fastspeech2.speech.options import Keywords
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Excerpt, Lexicon
from fastspeech2.text.options import InputFormat, Unreadable
from fastspeech2.text.tokens import MAX_TEXT_CHARACTERS
from fastspeech2.voices.catalog import DEFAULT

if TYPE_CHECKING:
    from fastspeech2.books.cast import Cast

EPUB_SIGNATURE = b"mimetypeapplication/epub+zip"
HTML_START = r"(?i)\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html)[\s>]"
FORMATS_BY_EXTENSION: dict[str, InputFormat] = {"ssml": "ssml"}
FORMATS_BY_EXTENSION |= dict.fromkeys(["srt", "vtt", "ass", "ssa", "sbv"], "subtitles")


def add_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument(
        "-i", "--input", metavar="FILE", help="text, Markdown, SSML, subtitles, EPUB or HTML"
    )
    source.add_argument("--score", metavar="FILE", help="a score that `plan` wrote, or a project")
    parser.add_argument(
        "--input-format", choices=get_args(InputFormat), help="default: auto, which guesses"
    )
    add_encoding(parser)
    parser.add_argument("--voice", default=DEFAULT, help="a bundled voice's name, or a voice file")
    parser.add_argument("--speaker", help="one of the voice's speakers")
    parser.add_argument("--lexicon", metavar="FILE", help="words and their pronunciations")
    parser.add_argument(
        "--cast", metavar="FILE", help="the speakers of the narrator and characters"
    )
    add_unreadable(parser, None)
    how = parser.add_argument_group("directing")
    for name in ("speed", "pitch", "pitch_range", "energy", "variation"):
        low, high, unit = RANGES[name]
        flag = "--" + name.replace("_", "-")
        how.add_argument(flag, type=float, metavar="X", help=f"{low} to {high} {unit}")
    how.add_argument("--seed", type=int, metavar="N", help="which delivery --variation gives")
    how.add_argument("--like", metavar="RECORDING", help="copy its timing, melody and stress")
    how.add_argument("--duration", type=float, metavar="SECONDS", help="make it last this long")
    how.add_argument("--sentence-pause", type=float, metavar="SECONDS", help="between sentences")


def add_unreadable(parser: ArgumentParser, default: Unreadable | None) -> None:
    parser.add_argument(
        "--unreadable",
        choices=get_args(Unreadable),
        default=default,
        help='what a voice cannot say is an error, is left out, or is named ("Chinese text"); '
        f"default: {default or 'error, and describe for a book'}",
    )


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="of the text files, such as cp1252; default: UTF-8"
    )


def options(args: Namespace, language: str, characters: "Cast | None" = None) -> Keywords:
    if args.seed is not None and args.variation is None:
        raise InputError("--seed chooses among variations: add --variation 1")
    given = {name: getattr(args, name) for name in Keywords.__annotations__}
    given["input_format"] = input_format(args)
    if characters:
        given["speaker"] = characters.narrator
    if args.lexicon is not None:
        given["lexicon"] = Lexicon.load(args.lexicon, language, args.encoding)
    return cast(Keywords, {name: value for name, value in given.items() if value is not None})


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


def cast_of(args: Namespace, voice: Voice) -> "Cast | None":
    if args.cast is None:
        return None
    from fastspeech2.books.cast import Cast

    found = Cast.load(Path(args.cast), voice.models.backend.speakers.find, args.encoding)
    return found if args.speaker is None else replace(found, narrator=args.speaker)


def with_cast(
    text: str | Score, args: Namespace, characters: "Cast | None"
) -> str | Excerpt | Score:
    if characters is None:
        return text
    if isinstance(text, Score):
        raise InputError("a score has its speakers already: plan it with the cast")
    from fastspeech2.books import delivery

    return delivery.of_text(text, input_format(args), characters)


def text(args: Namespace) -> str | Score:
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


def piped_text(args: Namespace) -> Iterator[str] | None:
    """The text in fragments as it arrives, if it comes through a pipe."""
    if args.text not in (None, "-") or args.score is not None:
        return None
    name = args.input or "-"
    try:
        source = sys.stdin.fileno() if name == "-" else name
        mode = os.stat(source).st_mode
    except (AttributeError, OSError):  # `text` reports it, or reads a stand-in for standard input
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


def check_apart(args: Namespace, outputs: list[str | None]) -> None:
    names = ("input", "score", "lexicon", "cast", "like", "voice", "vocoder")
    atomic.check_apart(filter(None, map(vars(args).get, names)), filter(None, outputs))
