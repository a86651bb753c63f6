"""The command that speaks."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from fastspeech2.audio import formats
from fastspeech2.audio.mastering import MAX_LUFS, MIN_LUFS, Mastering
from fastspeech2.cli import input_text, progress, speech_options
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import together
from fastspeech2.inference.runtime import DEVICES
from fastspeech2.score import project_file
from fastspeech2.score.score import Score
from fastspeech2.speech import output
from fastspeech2.speech.options import Options
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.session import Session
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Text
from fastspeech2.text.markup.formats import DOCUMENTS, HEAD_CHARACTERS, format_of
from fastspeech2.text.options import InputFormat


def say(args: Namespace) -> None:
    """Speak a text or a book."""
    _check(args)
    format = output.format_for(args.output, args.format, _mastering(args))
    rate = output.sample_rate_for(format, args.sample_rate)
    threads = 1 if args.threads is None else args.threads
    voice = Voice.load(args.voice, threads, device=args.device, vocoder=args.vocoder)
    text: str | Score | None
    if input_text.is_epub(args) or input_text.is_html_file(args):
        text = None
    elif _may_be_live(args) and (fragments := input_text.piped(args)):
        from fastspeech2.speech import live

        rest = live.LiveText(fragments)
        text = rest.beginning()
        if not (rest.has_ended or project_file.is_project(text) or _is_book(text, args, format)):
            speech_options.check_apart(args, [*_paths(args)])
            options = Options(**speech_options.options(args, voice.language))
            chunks = live.speak(Session(voice.models, options, rate, bool(args.mel)), text, rest)
            output.write(chunks, _paths(args), args.format, _mastering(args), is_live=True)
            return
        text = input_text.text_or_project(text + rest.remainder(), args)
    else:
        text = input_text.read(args)
    if isinstance(text, Score) and (args.split or args.dry_run or args.chapters is not None):
        raise InputError("--split, --dry-run and --chapters do not go with --score or a project")
    if text is None or (isinstance(text, str) and _is_book(text, args, format)):
        from fastspeech2.cli import book

        book.narrate(args, text, voice, format, rate)
    else:
        _speak(args, text, voice, rate)


def add_options(parser: ArgumentParser) -> None:
    speech_options.add_options(parser)
    out = parser.add_argument_group("output")
    out.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f".{', .'.join(formats.FORMATS)}, or - for standard output; default: play it",
    )
    out.add_argument("--format", choices=formats.FORMATS, help="default: the extension's, or wav")
    out.add_argument("--sample-rate", type=int, metavar="HZ", help="default: the voice's own")
    out.add_argument("--loudness", type=float, metavar="LUFS", help=f"{MIN_LUFS} to {MAX_LUFS}")
    out.add_argument("--bitrate", type=bitrate, metavar="N", help="in kbit/s, such as 64")
    out.add_argument("--timestamps", metavar="FILE", help=".json, .srt, .vtt or .TextGrid")
    out.add_argument("--mel", metavar="FILE", help="the log mel as .npy; without -o, only that")
    out.add_argument("--vocoder", metavar="FILE", help="speak through this ONNX mel vocoder")
    out.add_argument("--split", choices=("line", "chapter"), help="a numbered file for each")
    books = parser.add_argument_group("books")
    books.add_argument("--chapters", metavar="3-7", help="only these, as --dry-run numbers them")
    books.add_argument(
        "--dry-run", action="store_true", help="list the chapters and the guessed words"
    )
    where = parser.add_argument_group("hardware")
    where.add_argument(
        "--threads", type=int, metavar="N", help="default: 1, and every core for a book"
    )
    where.add_argument("--device", choices=DEVICES, default="cpu", help="default: cpu")


def bitrate(written: str) -> int:
    """Takes 64, 64k and 64000 alike."""
    number = int(re.sub(r"(?i) ?k(?:bps|bit/s)?$", "", written))
    return number // 1000 if number % 1000 == 0 else number


def _paths(args: Namespace) -> OutputPaths:
    return OutputPaths(args.output, args.timestamps, args.mel)


def _mastering(args: Namespace) -> Mastering:
    return Mastering(args.loudness, args.bitrate)


def _check(args: Namespace) -> None:
    if args.output == "-" and sys.stdout.isatty():
        raise InputError("-o - writes sound: send it to a pipe or a file")
    output.check(_paths(args))
    if args.output is None and args.format:
        raise InputError("--format needs -o FILE, or -o - for a pipe")
    name = args.mel if args.output is None else args.output
    if args.split and not args.dry_run:
        if name is None or output.is_pipe(name) or not Path(name).suffix:
            raise InputError("--split needs -o FILE, such as part.wav, to which it adds numbers")
        if args.like or args.duration is not None:
            raise InputError("--split does not go with --like or --duration")
    if args.split == "line" and (
        args.dry_run or args.chapters or args.cast or input_text.is_epub(args)
    ):
        raise InputError("--split line does not go with a book or a cast: use --split chapter")


def _may_be_live(args: Namespace) -> bool:
    """Whether somebody waits for the audio, and no option needs the whole text."""
    is_heard = output.is_pipe(args.output) if args.output else not args.mel
    return is_heard and not (args.split or args.cast or args.dry_run or args.chapters)


def _is_book(text: str, args: Namespace, format: formats.Format) -> bool:
    if args.split or args.dry_run or args.chapters is not None:
        return args.split != "line"
    if args.like or args.duration is not None:
        return False
    if format.name == "m4b":
        return format_of(text, input_text.input_format(args)) not in DOCUMENTS
    if "gutenberg" in text[:HEAD_CHARACTERS].lower():
        from fastspeech2.books import gutenberg

        if gutenberg.START.search(text):
            return True
    return input_text.is_html(text, args)


def _speak(args: Namespace, text: str | Score, voice: Voice, rate: int | None) -> None:
    cast = speech_options.cast_of(args, voice)
    options, outputs = speech_options.options(args, voice.language, cast), [_paths(args)]
    texts: Sequence[tuple[Text | Score, InputFormat | None]]
    if args.split and isinstance(text, str):
        from fastspeech2.books import parts

        texts = parts.split_lines(text, Session(voice.models, Options(**options)))
        outputs = parts.numbered(outputs[0], len(texts))
        speech_options.check_apart(args, [*chain(*outputs)])
        parts.check_no_old_parts(outputs)
    else:
        texts = [(speech_options.with_cast(text, args, cast), None)]
        speech_options.check_apart(args, [*outputs[0]])

    mel = args.mel is not None
    sound = args.output is not None or not mel
    size = len(text) if isinstance(text, str) else max((w.span[1] for w in text.words), default=0)
    is_rerun = any(map(os.path.exists, filter(None, chain(*outputs))))
    with progress.bar(size if args.output or mel else 0) as reached, together() as drafts:
        for (part, input_format), paths in zip(texts, outputs, strict=True):
            if input_format:
                options["input_format"] = input_format
            chunks = voice.stream(part, sample_rate=rate, mel=mel, sound=sound, **options)
            output.write(output.reporting(chunks, reached), paths, args.format, _mastering(args))
            if not is_rerun:  # with no old parts to mix with, each can be heard at once
                drafts.move_in()
        reached(size)
