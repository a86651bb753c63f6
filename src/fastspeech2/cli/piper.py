"""The command that takes the flags of Piper: of its C++ program, and of its Python packages."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from fastspeech2.cli import add_version
from fastspeech2.cli.speech_options import add_encoding
from fastspeech2.errors import InputError
from fastspeech2.integrations.piper import lines
from fastspeech2.integrations.piper.models import Model
from fastspeech2.integrations.piper.writing import Destination, Writer
from fastspeech2.score.controls import RANGES
from fastspeech2.speech.options import Keywords
from fastspeech2.voices.catalog import DEFAULT

log = logging.getLogger(__name__)

# The flags that have no effect: how many values each takes, and why.
IGNORED = {
    "noise-scale": (1, "this model draws no random noise"),
    "noise-w noise-w-scale": (1, "this model's durations are not random"),
    "phoneme-silence": (2, "pauses follow the punctuation"),
    "cuda use-cuda": (0, "the voice runs on the CPU"),
    "espeak-data": (1, "the voice brings its own pronunciations"),
    "tashkeel-model": (1, "the voice brings its own pronunciations"),
    "download-dir": (1, "nothing is downloaded"),
    "update-voices": (0, "nothing is downloaded"),
    "debug": (0, "there is no more to log"),
}
MAX_VOLUME = 100  # times


def piper(args: Namespace) -> None:
    """Speak each line of a text, with the flags of Piper."""
    if args.quiet:
        logging.getLogger("fastspeech2").setLevel(logging.ERROR)
    for names, (_, reason) in IGNORED.items():
        if getattr(args, names) is not None:
            log.warning("--%s has no effect: %s", names.split()[0], reason)
    if args.text and args.input_file:
        raise InputError("give the text as arguments or with --input-file, not both")
    model, destination = Model.find(args.model, args.config, args.data_dir), _destination(args)
    inputs = [*(args.input_file or []), *filter(None, [args.config]), args.model]
    writer = Writer(model, _options(args, model), args.volume, not args.no_normalize, inputs)
    texts = [[" ".join(args.text)]] if args.text else lines.texts(args.input_file, args.encoding)
    writer.write(lines.parse(texts, args.json_input), destination, _report)


def add_options(parser: ArgumentParser) -> None:
    def add(names: str, *short: str, **details: Any) -> None:
        spellings = (f"--{one}" for name in names.split() for one in (name, name.replace("-", "_")))
        parser.add_argument(*short, *dict.fromkeys(spellings), **details)

    parser.add_argument("text", nargs="*", metavar="TEXT", help="default: standard input")
    add("model", "-m", default=DEFAULT, help="a Piper voice's name or path, a voice, or a speaker")
    add("config", "-c", metavar="FILE", help="a Piper voice's config, for its language and rate")
    add("data-dir", action="append", default=[], metavar="DIR", help="where to look for that")
    add("input-file", "-i", action="append", metavar="FILE", help="a text file to speak")
    add("json-input", action="store_true", help="lines of JSON: text, speaker_id, output_file")
    add_encoding(parser)
    add("output-file", "-f", metavar="FILE", help="one WAV file, or - for standard output")
    add("output-dir", "-d", metavar="DIR", help="a WAV file for each line")
    add("output-dir-naming", choices=["timestamp", "text"], help="default: timestamp")
    add("output-raw", action="store_true", help="16-bit samples to standard output, line by line")
    add("speaker", "-s", help="a number, from 0, or a name")
    add("length-scale", type=float, default=1.0, metavar="X", help="2 takes twice as long")
    add("sentence-silence", type=float, metavar="SECONDS", help="between sentences")
    add("volume", type=float, default=1.0, metavar="X", help="multiplies the samples")
    add("no-normalize", action="store_true", help="do not raise each sentence to full scale")
    add("quiet", "-q", action="store_true", help="print no warnings")
    add_version(parser)
    for names, (count, reason) in IGNORED.items():
        kind = {"nargs": count, "metavar": "X"} if count else {"action": "store_const", "const": 1}
        add(names, dest=names, help=f"has no effect: {reason}", **kind)


def _options(args: Namespace, model: Model) -> Keywords:
    slowest, fastest, _ = RANGES["speed"]
    if not 1 / fastest <= args.length_scale <= 1 / slowest:
        limits = f"from {1 / fastest:g} to {1 / slowest:g}"
        raise InputError(f"--length-scale must be {limits}, not {args.length_scale:g}")
    if not 0 <= args.volume <= MAX_VOLUME:
        raise InputError(f"--volume must be from 0 to {MAX_VOLUME}, not {args.volume:g}")
    return {
        "speaker": model.speaker(args.speaker),
        "speed": 1 / args.length_scale,
        "sentence_pause": args.sentence_silence,
        "unreadable": "describe",  # Piper refuses no text
    }


def _destination(args: Namespace) -> Destination:
    if args.output_raw:
        found = Destination("raw", "-")
    elif args.output_dir or (args.json_input and not args.output_file):  # as in the C++ program
        found = Destination("folder", args.output_dir or ".", args.output_dir_naming == "text")
    elif args.output_file or not sys.stdout.isatty():
        found = Destination("wav", args.output_file or "-")
    else:
        found = Destination("play")
    if found.path == "-" and sys.stdout.isatty():
        raise InputError("this writes sound to standard output: send it to a pipe or a file")
    return found


def _report(path: str, is_stdout_free: bool) -> None:
    """Piper's C++ program prints each file's path, and its Python packages log it."""
    if is_stdout_free:
        print(path, flush=True)
    log.info("Wrote %s", path)
