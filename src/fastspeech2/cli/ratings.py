"""The `ratings` command. It imports the `evaluate` extra only when it runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.cli.evaluation_options import KEY_FILE, print_result
from fastspeech2.cli.speech_options import add_encoding


def ratings(args: Namespace) -> None:
    """Score the files that the raters of a listening test sent back, with their intervals."""
    from fastspeech2.evaluation.listening_key import ListeningKey
    from fastspeech2.evaluation.opinion_scores import OpinionScores
    from fastspeech2.evaluation.ratings import read_ratings

    key = ListeningKey.load(args.key)
    print_result(OpinionScores.of(read_ratings(args.files, key, args.encoding), key), args.json)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("key", type=Path, help=f"the test's {KEY_FILE}")
    parser.add_argument("files", nargs="+", type=Path, metavar="file", help="a rater's CSV file")
    add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of the table")
