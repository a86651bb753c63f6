"""The `listen` command. It imports the `evaluate` extra only when it runs."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.cli.evaluation_options import (
    KEY_FILE,
    VOICE_HELP,
    add_clip_options,
    check_outputs,
    write_files,
)

log = logging.getLogger(__name__)

PAGE_FILE = "for-raters/listening-test.html"


def listen(args: Namespace) -> None:
    """Write a blind listening test: one page for people to rate, and its key for you to keep."""
    from fastspeech2.evaluation.listening import listening_test

    folder = args.output or Path(f"{args.test}-test")
    check_outputs([folder / KEY_FILE, folder / PAGE_FILE], args)
    page, key = listening_test(
        args.voices,
        args.corpus,
        args.test,
        args.clips,
        args.speaker,
        not args.no_recordings,
        args.encoding,
        args.vocoder,
    )
    write_files(
        {folder / KEY_FILE: key.model_dump_json(indent=1).encode(), folder / PAGE_FILE: page}
    )
    log.info("send raters only the page, and give their files to `ratings` with the key")


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("voices", nargs="+", metavar="voice", help=VOICE_HELP)
    add_clip_options(parser, 20, "mos-test or cmos-test")
    parser.add_argument(
        "--test",
        choices=["mos", "cmos"],
        default="mos",
        help="rate each sample alone (the default), or compare pairs",
    )
    parser.add_argument(
        "--vocoder", type=Path, metavar="FILE", help="for the voices that have none of their own"
    )
    parser.add_argument("--no-recordings", action="store_true", help="test only the voices")
