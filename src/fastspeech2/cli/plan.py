"""The command that shows how a text would be said."""

import sys
from argparse import ArgumentParser, Namespace

from fastspeech2.cli import input_text, speech_options
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, together
from fastspeech2.speech.voice import Voice


def plan(args: Namespace) -> None:
    """Write how a text would be said as JSON, to edit and then `say --score`."""
    speech_options.check_apart(args, [args.output, args.plot])
    if args.output != "-":
        check_writable(args.output)
    if input_text.is_epub(args):
        raise InputError("a book is too long to plan: `say --dry-run` shows how it would be read")
    voice = Voice.load(args.voice)
    cast = speech_options.cast_of(args, voice)
    text = speech_options.with_cast(input_text.read(args), args, cast)
    options = speech_options.options(args, voice.language, cast)
    score = voice.plan(text, **options)
    with together():
        if args.plot is not None:
            from fastspeech2.speech import plot

            plot.check(score, voice.sample_rate, args.plot)
            plot.save(score, voice.speak(score), args.plot)
        if args.output == "-":
            sys.stdout.buffer.write(score.to_json().encode())
            sys.stdout.buffer.flush()
        else:
            score.save(args.output)


def add_options(parser: ArgumentParser) -> None:
    speech_options.add_options(parser)
    parser.add_argument("-o", "--output", default="-", metavar="FILE", help="default: print it")
    parser.add_argument("--plot", metavar="FILE", help="also draw it, as .png, .svg or .pdf")
