"""The `record` command. It imports the `record` extra only when it runs."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.cli.speech_options import add_encoding
from fastspeech2.errors import InputError
from fastspeech2.text.languages import code_for_training


def record(args: Namespace) -> None:
    """Read sentences aloud on a local page, to make a corpus. The same command resumes."""
    from fastspeech2.recorder import app, prompts, serving
    from fastspeech2.recorder.takes import Takes

    takes = Takes(args.corpus, args.language)
    language = code_for_training(takes.language)
    if args.sentences and args.sentences.resolve().is_relative_to(args.corpus.resolve()):
        raise InputError(
            f"training would take {args.sentences} for a transcript: "
            "record into a folder that does not hold it"
        )
    path = args.sentences or prompts.bundled(language)
    to_read = prompts.read_prompts(path, language, args.sentences and args.encoding)
    with serving.listen(args.port) as sock:
        args.corpus.mkdir(parents=True, exist_ok=True)
        if not os.access(args.corpus, os.W_OK):
            raise InputError(f"cannot record into {args.corpus}: it is read-only")
        serving.serve(app.build(takes, to_read), sock, opens_browser=not args.no_browser)
    if clips := len(takes.seconds):
        minutes = sum(takes.seconds.values()) / 60
        print(f"{clips} clip{'s' * (clips != 1)}, {minutes:.1f} minutes. To make the voice:")
        print(f"  {takes.train_command()}")


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="?", type=Path, default="my-corpus", help="a folder; default: %(default)s")
    add("--language", help="as for train; default: that of the earlier recordings, or en")
    add("--sentences", type=Path, metavar="FILE", help="your own text to read")
    add_encoding(parser)
    add("--port", type=int, metavar="N", help="default: 8010, or any that is free")
    add("--no-browser", action="store_true", help="only print the page's address")
