"""The commands that speak."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.audio import files, playback
from fastspeech2.errors import InputError
from fastspeech2.speech.score import RANGES
from fastspeech2.speech.voice import Voice
from fastspeech2.speech.voice_file import DEFAULT, VoiceFile, bundled
from fastspeech2.text.words import LONGEST_TEXT


def say(args: Namespace) -> None:
    """Speak a text."""
    if args.output == "-" and sys.stdout.isatty():
        raise InputError("-o - writes WAV data: send it to a pipe or a file")
    controls = {name: getattr(args, name) for name in RANGES}
    speech = Voice.load(args.voice).stream(_text(args), speaker=args.speaker, **controls)
    # The first sentence is made first, so that bad text is reported before anything is opened.
    chunks = (chunk.samples for part in ([next(speech)], speech) for chunk in part)
    if args.output is None:
        playback.play(chunks)
    elif args.output in ("-", "/dev/stdout"):
        files.pipe(chunks, sys.stdout.buffer)
    elif Path(args.output).is_fifo() or Path(args.output).is_char_device():
        with open(args.output, "wb") as out:
            files.pipe(chunks, out)
    else:
        files.save(chunks, args.output)


def _say_options(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="default: standard input")
    source.add_argument("-i", "--input", metavar="FILE", help="a text file to read")
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f"{', '.join(files.FORMATS)}, or - for WAV on standard output; default: play it",
    )
    parser.add_argument("--voice", default=DEFAULT, help="a bundled voice's name, or a voice file")
    parser.add_argument("--speaker", help="one of the voice's speakers")
    for name, (low, high, unit) in RANGES.items():
        default = 1.0 if name == "speed" else 0.0
        parser.add_argument(
            f"--{name}", type=float, default=default, help=f"{low} to {high} {unit}"
        )


def _text(args: Namespace) -> str:
    if args.text not in (None, "-"):
        return str(args.text)
    from fastspeech2.textfile import decode  # not needed for an argument, and slow to import

    most = 4 * LONGEST_TEXT + 8  # bytes; more than that is too long in any encoding
    if args.input not in (None, "-"):
        with open(args.input, "rb") as file:
            data = file.read(most)
    elif args.text is None and args.input is None and os.isatty(0):
        raise InputError("give the text as an argument, with -i FILE, or on standard input")
    else:
        data = sys.stdin.buffer.read(most)
    if len(data) == most:
        raise InputError(f"the text is longer than {LONGEST_TEXT:,} characters: speak it in parts")
    return decode(data, args.input or "standard input")


def voices(args: Namespace) -> None:
    """List the bundled voices and their speakers, or describe voice files."""
    for name in args.files or bundled():
        file = VoiceFile.load(name)
        print(f"{name} (default)" if name == DEFAULT else name)
        for index, speaker in enumerate(file.speakers):
            note = "" if index else ", default"
            print(f"  speaker  {speaker.name} ({speaker.pitch:.0f} Hz{note})")
        for key in ("licence", "about"):
            if file.card.get(key):
                print(f"  {key:8} {file.card[key]}")


def _voices_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE")


COMMANDS = [(say, _say_options), (voices, _voices_options)]
