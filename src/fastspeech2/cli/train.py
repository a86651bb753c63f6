"""The commands that learn from a corpus. They import the `train` extra only when they run."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from fastspeech2.cli.inputs import add_encoding
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import on_full_disk
from fastspeech2.model.config import PRESETS, Config, stored
from fastspeech2.text.languages import ENGLISH, language_named
from fastspeech2.voices.catalog import DEFAULT
from fastspeech2.voices.file import VoiceFile

if TYPE_CHECKING:
    from fastspeech2.corpus.prepare import Prepared

CORPUS = "a folder of recordings and their transcripts"
PASSED_ON = ("minutes", "steps", "about", "licence", "device", "overwrite", "encoding")


def train(args: Namespace) -> None:
    """Learn a voice from recordings. After an interruption, the same command resumes."""
    if not all(0 < x < 1e9 for x in (args.minutes, args.steps) if x is not None):
        raise InputError("--minutes and --steps must be above 0")
    base, language = _start(args)

    from fastspeech2.corpus.external_alignments import Alignments
    from fastspeech2.training.job import TrainingJob
    from fastspeech2.training.settings import KEYS, read_changes
    from fastspeech2.training.train import train

    changes = read_changes(args.config, args.set, args.encoding)
    config = _config(args, base if args.base else None, changes)
    if not args.base and not config.is_light:  # the paper's presets start from nothing
        base = None
    job = TrainingJob(
        args.corpus,
        args.output,
        config,
        base=base,
        is_base_chosen=bool(args.base),
        language=language,
        alignments=args.alignments and Alignments(args.alignments, args.encoding),
        default_keys=frozenset(KEYS.keys() - changes),
        **{name: getattr(args, name) for name in PASSED_ON},
    )
    train(job)


def _start(args: Namespace) -> tuple[VoiceFile | None, str]:
    """The voice to start from, and the corpus's language."""
    base = None if args.base == "scratch" else VoiceFile.load(args.base or DEFAULT)
    return base, language_named(args.language or (base.language if base else ENGLISH))


def _config(args: Namespace, base: VoiceFile | None, changes: dict[str, Any]) -> Config:
    from fastspeech2.training.base import is_whole, misfits
    from fastspeech2.training.settings import configure

    if base and not is_whole(base):
        raise InputError(f"{args.base} is damaged: a weight is missing, or has the wrong shape")
    own = stored(base.config) if base else PRESETS["fast"]
    config = configure(PRESETS.get(args.preset, own), changes)
    if base and (keys := misfits(base, config)):
        has = f"{keys[0]} = {getattr(own, keys[0])}"
        raise InputError(f"{args.base} has {has}, and another model must start --from scratch")
    return config


def _corpus_options(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help=CORPUS)
    add_encoding(parser)
    parser.add_argument(
        "--language",
        help="en, an espeak-ng code such as ru, or characters; default: that of --from",
    )
    parser.add_argument(
        "--from",
        dest="base",
        metavar="VOICE",
        help="a voice to start from, or scratch; default: the bundled one, wherever it fits",
    )


def _train_options(parser: ArgumentParser) -> None:
    _corpus_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    parser.add_argument("--preset", choices=PRESETS, help="default: fast, or that of --from")
    parser.add_argument("--config", type=Path, metavar="FILE", help="changes to it, in TOML")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="a change to it"
    )
    parser.add_argument("--device", choices=["cuda", "mps", "cpu"], help="default: the best")
    parser.add_argument("--alignments", type=Path, metavar="FOLDER", help="MFA's TextGrids")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, help="for the whole run; default: 30")
    length.add_argument("--steps", type=int, help="train this many steps, however long they take")
    parser.add_argument("--about", help="a description, kept in the voice's card")
    parser.add_argument("--licence", help="kept in the voice's card")


def check(args: Namespace) -> None:
    """Name each row and clip of a corpus that `train` would leave out, and describe the rest."""
    from fastspeech2.corpus.summary import profiles, summary

    with _prepared(args) as corpus:
        print(summary(corpus.faults, profiles(corpus.utterances)), flush=True)
    if corpus.faults:
        raise InputError(f"{len(corpus.faults)} left out: mend them, or train on the rest")


@contextmanager
def _prepared(args: Namespace) -> Iterator["Prepared"]:
    from fastspeech2.alignment.aligner import Aligner
    from fastspeech2.corpus.prepare import prepare

    base, language = _start(args)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        aligner = Aligner(**base.aligner) if base and base.language == language else None
        with on_full_disk(f"{Path(cache).parent} is full: make room, or set TMPDIR"):
            corpus = prepare(
                args.corpus, Path(cache), language=language, aligner=aligner, encoding=args.encoding
            )
        yield corpus


def align(args: Namespace) -> None:
    """Find when each word and phoneme of a corpus is said, and write a TextGrid for each clip."""
    from fastspeech2.corpus.external_alignments import Alignments
    from fastspeech2.corpus.skipped import warn_of
    from fastspeech2.corpus.textgrid import write_textgrid

    if args.output is None and args.against is None:
        raise InputError("align needs -o FOLDER, or --against FOLDER")
    reference = args.against and Alignments(args.against, args.encoding)
    if args.output and args.against and args.output.resolve() == args.against.resolve():
        raise InputError("-o would replace the TextGrids that --against reads")
    if args.output and not args.overwrite and any(args.output.rglob("*.TextGrid")):
        raise InputError(f"{args.output} has TextGrids already: add --overwrite to replace them")
    with _prepared(args) as corpus:
        utterances = corpus.utterances
    warn_of(corpus.faults)
    if args.output:
        several = len({utterance.clip.speaker for utterance in utterances}) > 1
        for utterance in utterances:
            folder = args.output / utterance.clip.speaker if several else args.output
            folder.mkdir(parents=True, exist_ok=True)
            path = folder / f"{utterance.clip.name}.TextGrid"
            write_textgrid(utterance, path, marked=bool(args.encoding))
    if reference:
        errors = 1000 * np.abs(reference.differences(utterances))
        if not len(errors):
            raise InputError(f"no word has the same number of phones in {args.against}")
        print(
            f"{len(errors)} onsets: mean {errors.mean():.1f} ms, median {np.median(errors):.1f} ms"
        )


def _align_options(parser: ArgumentParser) -> None:
    _corpus_options(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="TextGrids to compare with")
    parser.add_argument("--overwrite", action="store_true", help="replace TextGrids that exist")


COMMANDS = [(train, _train_options), (check, _corpus_options), (align, _align_options)]
