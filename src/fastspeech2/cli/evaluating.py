"""The commands that measure a voice. They import the `evaluate` extra only when they run."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from fastspeech2.cli.learning import CORPUS
from fastspeech2.errors import InputError
from fastspeech2.storage import check_writable, replacing

log = logging.getLogger(__name__)

VOICE = "a bundled voice's name, or a voice file"
FIGURES, REPORT = "evaluation.json", "report.html"


def evaluate(args: Namespace) -> None:
    """Measure a voice beside the recordings of clips that it never learned from."""
    from fastspeech2.evaluation.evaluate import evaluate

    folder = args.output or Path(f"{Path(args.voice).stem}-evaluation")
    names = [FIGURES] if args.no_report else [FIGURES, REPORT]
    names = [] if args.json and not args.output else names
    _check_outputs([folder / name for name in names], args)
    if REPORT in names:
        from fastspeech2.evaluation.report import report

    found = evaluate(args.voice, args.corpus, args.clips, args.speaker, not args.no_judges)
    if args.json:
        print(found.to_json(), end="")
    else:
        _print_table(found.table(), found.notes())
    for name in names:
        _write(folder / name, report(found) if name == REPORT else found.to_json().encode())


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


def _clip_options(parser: ArgumentParser, clips: int, folder: str) -> None:
    parser.add_argument("corpus", type=Path, help=CORPUS)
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


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(data)
    log.info("wrote %s", path)


def _print_table(rows: Sequence[Sequence[str]], notes: list[str]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    print(*lines, "", *notes, sep="\n")


COMMANDS = [(evaluate, _evaluate_options)]
