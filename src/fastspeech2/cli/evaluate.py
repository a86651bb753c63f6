"""The commands that measure a voice. They import the `evaluate` extra only when they run."""

import logging
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from fastspeech2.cli.inputs import add_encoding
from fastspeech2.cli.train import CORPUS
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, replacing

if TYPE_CHECKING:
    from fastspeech2.evaluation.evaluate import Evaluation
    from fastspeech2.evaluation.opinion_scores import Opinions

log = logging.getLogger(__name__)

VOICE = "a bundled voice's name, or a voice file"
FIGURES, REPORT = "evaluation.json", "report.html"
PAGE, KEY = "for-raters/listening-test.html", "key.json"


def evaluate(args: Namespace) -> None:
    """Measure a voice beside the recordings of clips that it never learned from."""
    from fastspeech2.evaluation.evaluate import evaluate

    folder = args.output or Path(f"{Path(args.voice).stem}-evaluation")
    names = [FIGURES] if args.no_report else [FIGURES, REPORT]
    names = [] if args.json and not args.output else names
    _check_outputs([folder / name for name in names], args)
    if REPORT in names:
        from fastspeech2.evaluation.report import report

    found = evaluate(
        args.voice, args.corpus, args.clips, args.speaker, not args.no_judges, args.encoding
    )
    _print(found, args.json)
    _write({folder / n: report(found) if n == REPORT else found.to_json().encode() for n in names})


def _evaluate_options(parser: ArgumentParser) -> None:
    parser.add_argument("voice", help=VOICE)
    _clip_options(parser, 50, "NAME-evaluation, after the voice")
    parser.add_argument(
        "--json",
        action="store_true",
        help="print JSON instead, and write files only with -o",
    )
    parser.add_argument("--no-report", action="store_true", help="write no HTML report")
    parser.add_argument(
        "--no-judges", action="store_true", help="leave out word errors and predicted MOS"
    )


def listen(args: Namespace) -> None:
    """Write a blind listening test: one page for people to rate, and its key for you to keep."""
    from fastspeech2.evaluation.listening import listening_test

    folder = args.output or Path(f"{args.test}-test")
    _check_outputs([folder / KEY, folder / PAGE], args)
    page, key = listening_test(
        args.voices,
        args.corpus,
        args.test,
        args.clips,
        args.speaker,
        not args.no_recordings,
        args.encoding,
    )
    _write({folder / KEY: key.model_dump_json(indent=1).encode(), folder / PAGE: page})
    log.info("send raters only the page, and give their files to `ratings` with the key")


def _listen_options(parser: ArgumentParser) -> None:
    parser.add_argument("voices", nargs="+", metavar="voice", help=VOICE)
    _clip_options(parser, 20, "mos-test or cmos-test")
    parser.add_argument(
        "--test",
        choices=["mos", "cmos"],
        default="mos",
        help="rate each sample alone (the default), or compare pairs",
    )
    parser.add_argument("--no-recordings", action="store_true", help="test only the voices")


def ratings(args: Namespace) -> None:
    """Score the files that the raters of a listening test sent back, with their intervals."""
    from fastspeech2.evaluation.listening_key import Key
    from fastspeech2.evaluation.opinion_scores import Opinions
    from fastspeech2.evaluation.ratings import read_ratings

    key = Key.load(args.key)
    _print(Opinions.of(read_ratings(args.files, key, args.encoding), key), args.json)


def _ratings_options(parser: ArgumentParser) -> None:
    parser.add_argument("key", type=Path, help=f"the test's {KEY}")
    parser.add_argument("files", nargs="+", type=Path, metavar="file", help="a rater's CSV file")
    add_encoding(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of the table")


def _clip_options(parser: ArgumentParser, clips: int, folder: str) -> None:
    parser.add_argument("corpus", type=Path, help=CORPUS)
    add_encoding(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help=f"default: {folder}")
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")
    parser.add_argument(
        "--clips", type=int, default=clips, metavar="N", help=f"at most; default: {clips}"
    )
    parser.add_argument(
        "--speaker", help="who speaks; if the corpus has a namesake, only their clips are used"
    )


def _check_outputs(paths: list[Path], args: Namespace) -> None:
    """Before the work, which takes a while."""
    for path in paths:
        if path.resolve().is_relative_to(args.corpus.resolve()):
            raise InputError(f"{path} would be in the corpus: choose another folder with -o")
        if path.exists() and not args.overwrite:
            raise InputError(f"{path} exists already: add --overwrite to replace it")
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        if not nearest.is_dir():
            raise InputError(f"cannot write {path}: {nearest} is not a folder")
        if path.exists():
            check_writable(path)


def _write(files: dict[Path, bytes]) -> None:
    """They belong together, so all are written before any is replaced. The first goes in last."""
    with ExitStack() as stack:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context(replacing(path))
            file.write(data)
            file.flush()
    for path in files:
        log.info("wrote %s", path)


def _print(result: "Evaluation | Opinions", as_json: bool) -> None:
    if as_json:
        print(result.to_json(), end="")
        return
    rows, notes = result.table(), result.notes()
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    print(*lines, *(["", *notes] if notes else []), sep="\n")


COMMANDS = [(evaluate, _evaluate_options), (listen, _listen_options), (ratings, _ratings_options)]
