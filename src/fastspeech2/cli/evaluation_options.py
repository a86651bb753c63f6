"""What `evaluate`, `listen` and `ratings` share: options, output files and printed tables."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from fastspeech2.cli.corpus_options import add_corpus
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, identity, replacing, together

if TYPE_CHECKING:
    from fastspeech2.evaluation.evaluate import Evaluation
    from fastspeech2.evaluation.opinion_scores import OpinionScores

log = logging.getLogger(__name__)

VOICE_HELP = "a bundled voice's name, or a voice file"
KEY_FILE = "key.json"


def add_clip_options(parser: ArgumentParser, clips: int, folder: str) -> None:
    add_corpus(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help=f"default: {folder}")
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")
    parser.add_argument(
        "--clips", type=int, default=clips, metavar="N", help=f"at most; default: {clips}"
    )
    parser.add_argument(
        "--speaker", help="who speaks; if the corpus has a namesake, only their clips are used"
    )


def check_outputs(paths: list[Path], args: Namespace) -> None:
    """Checks that the files can be written before the work begins, since that takes a while."""
    for path in paths:
        if identity(args.corpus) in map(identity, path.resolve().parents):
            raise InputError(f"{path} would be in the corpus: choose another folder with -o")
        if path.exists() and not args.overwrite:
            raise InputError(f"{path} exists already: add --overwrite to replace it")
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        if not nearest.is_dir():
            raise InputError(f"cannot write {path}: {nearest} is not a folder")
        if path.exists():
            check_writable(path)


def write_files(files: dict[Path, bytes]) -> None:
    """Writes all the files before replacing any, since they belong together."""
    with together():
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(data)
    for path in files:
        log.info("wrote %s", path)


def print_result(result: "Evaluation | OpinionScores", as_json: bool) -> None:
    if as_json:
        print(result.to_json(), end="")
        return
    rows, notes = result.table(), result.notes()
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    print(*lines, *(["", *notes] if notes else []), sep="\n")
