"""The flags that `say` and `plan` share: what to say, and how. Other commands borrow two."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from fastspeech2.cli import input_text
from fastspeech2.errors import InputError
from fastspeech2.fileio import atomic
from fastspeech2.score.controls import RANGES
from fastspeech2.score.score import Score
from fastspeech2.speech.options import Keywords
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Excerpt, Lexicon
from fastspeech2.text.options import InputFormat, Unreadable
from fastspeech2.voices.catalog import DEFAULT

if TYPE_CHECKING:
    from fastspeech2.books.cast import Cast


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
    given["input_format"] = input_text.input_format(args)
    if characters:
        given["speaker"] = characters.narrator
    if args.lexicon is not None:
        given["lexicon"] = Lexicon.load(args.lexicon, language, args.encoding)
    return cast(Keywords, {name: value for name, value in given.items() if value is not None})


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

    return delivery.of_text(text, input_text.input_format(args), characters)


def check_apart(args: Namespace, outputs: list[str | None]) -> None:
    names = ("input", "score", "lexicon", "cast", "like", "voice", "vocoder")
    atomic.check_apart(filter(None, map(vars(args).get, names)), filter(None, outputs))
