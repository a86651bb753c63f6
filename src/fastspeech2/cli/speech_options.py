"""The flags that `say` and `plan` share: what to say, and how. Other commands borrow two."""

import io
import os
import re
import stat
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast, get_args

from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import identity
from fastspeech2.fileio.text import decode, decode_blocks, read_text, read_unicode
from fastspeech2.score.controls import RANGES
from fastspeech2.score.score import MAX_SCORE_BYTES, Score
from fastspeech2.speech.options import Keywords
from fastspeech2.text import Lexicon
from fastspeech2.text.options import InputFormat, Unreadable
from fastspeech2.text.tokens import MAX_TEXT_CHARACTERS
from fastspeech2.voices.catalog import DEFAULT

STDIN, STDOUT = 0, 1  # descriptors
FORMATS_BY_EXTENSION = dict.fromkeys(["srt", "vtt", "ass", "ssa", "sbv"], "subtitles") | {
    "ssml": "ssml"
}


def add_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument("-i", "--input", metavar="FILE", help="text, Markdown, SSML or subtitles")
    source.add_argument("--score", metavar="FILE", help="a score that `plan` wrote")
    parser.add_argument(
        "--input-format", choices=get_args(InputFormat), help="default: auto, which guesses"
    )
    add_encoding(parser)
    parser.add_argument("--voice", default=DEFAULT, help="a bundled voice's name, or a voice file")
    parser.add_argument("--speaker", help="one of the voice's speakers")
    parser.add_argument("--lexicon", metavar="FILE", help="words and their pronunciations")
    add_unreadable(parser, "error")
    how = parser.add_argument_group("directing")
    for name in ("speed", "pitch", "pitch_range", "energy", "variation"):
        low, high, unit = RANGES[name]
        flag = "--" + name.replace("_", "-")
        how.add_argument(flag, type=float, metavar="X", help=f"{low} to {high} {unit}")
    how.add_argument("--seed", type=int, metavar="N", help="which delivery --variation gives")
    how.add_argument("--like", metavar="RECORDING", help="copy its timing, melody and stress")
    how.add_argument("--duration", type=float, metavar="SECONDS", help="make it last this long")
    how.add_argument("--sentence-pause", type=float, metavar="SECONDS", help="between sentences")


def add_unreadable(parser: ArgumentParser, default: Unreadable) -> None:
    parser.add_argument(
        "--unreadable",
        choices=get_args(Unreadable),
        default=default,
        help='what a voice cannot say is an error, is left out, or is named ("Chinese text"); '
        "default: %(default)s",
    )


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="of the text files, such as cp1252; default: UTF-8"
    )


def options(args: Namespace, language: str) -> Keywords:
    if args.seed is not None and args.variation is None:
        raise InputError("--seed chooses among variations: add --variation 1")
    given = {name: getattr(args, name) for name in Keywords.__annotations__}
    if args.input_format in (None, "auto") and args.input:
        given["input_format"] = FORMATS_BY_EXTENSION.get(Path(args.input).suffix.lower()[1:])
    if args.lexicon is not None:
        given["lexicon"] = Lexicon.load(args.lexicon, language, args.encoding)
    return cast(Keywords, {name: value for name, value in given.items() if value is not None})


def text(args: Namespace) -> str | Score:
    if args.text not in (None, "-"):
        if re.search("[\udc80-\udcff]", args.text):  # bytes that Python could not decode
            return decode(os.fsencode(args.text), "the argument", args.encoding)
        return str(args.text)
    if args.score is not None:
        name = "standard input" if args.score == "-" else args.score
        return Score.from_json(read_unicode(_source(args.score), MAX_SCORE_BYTES), name)
    if args.text is None and args.input is None and os.isatty(0):
        raise InputError("give the text as an argument, with -i FILE, or on standard input")
    max_bytes = 4 * MAX_TEXT_CHARACTERS + 8  # more is too long in any encoding
    return read_text(_source(args.input or "-"), max_bytes, encoding=args.encoding)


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

    return decode_blocks(blocks(), "standard input" if name == "-" else name, args.encoding)


def _source(name: str) -> Path | BinaryIO:
    return sys.stdin.buffer if name == "-" else Path(name)


def check_apart(args: Namespace, outputs: list[str | None]) -> None:
    """No output may take the place of an input, or of another output."""
    names = ("input", "score", "lexicon", "like", "voice", "vocoder")
    inputs = [*filter(None, map(vars(args).get, names)), STDIN]
    taken = {identity(path) for path in inputs if os.path.isfile(path)}
    for path in filter(None, outputs):
        if (file := identity(STDOUT if path == "-" else path)) in taken:
            name = "standard output" if path == "-" else path
            raise InputError(f"cannot write {name}: this command uses it for something else")
        taken.add(file)
