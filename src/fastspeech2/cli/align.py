"""The `align` command. It imports the `train` extra only when it runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from fastspeech2.cli.corpus_options import add_corpus_options, prepared_corpus
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import identity


def align(args: Namespace) -> None:
    """Find when each word and phoneme of a corpus is said, and write a TextGrid for each clip."""
    from fastspeech2.corpus.external_alignments import Alignments
    from fastspeech2.corpus.skipped import warn_skipped
    from fastspeech2.corpus.textgrid import write_textgrids

    if args.output is None and args.against is None:
        raise InputError("align needs -o FOLDER, or --against FOLDER")
    reference = args.against and Alignments(args.against, args.encoding)
    if args.output and args.against and identity(args.output) == identity(args.against):
        raise InputError("-o would replace the TextGrids that --against reads")
    if args.output and not args.overwrite and any(args.output.rglob("*.TextGrid")):
        raise InputError(f"{args.output} has TextGrids already: add --overwrite to replace them")
    with prepared_corpus(args) as corpus:
        utterances = corpus.utterances
    warn_skipped(corpus.skipped)
    if args.output:
        write_textgrids(utterances, args.output, marked=bool(args.encoding))
    if reference:
        errors = 1000 * np.abs(reference.differences(utterances))
        if not len(errors):
            raise InputError(f"no word has the same number of phones in {args.against}")
        print(
            f"{len(errors)} onsets: mean {errors.mean():.1f} ms, median {np.median(errors):.1f} ms"
        )


def add_options(parser: ArgumentParser) -> None:
    add_corpus_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="TextGrids to compare with")
    parser.add_argument("--overwrite", action="store_true", help="replace TextGrids that exist")
