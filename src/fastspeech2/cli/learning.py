"""The commands that learn from a corpus. They import the `train` extra only when they run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastspeech2.errors import InputError
from fastspeech2.model.config import PRESETS, Architecture, Config
from fastspeech2.speech.voice_file import VoiceFile
from fastspeech2.storage import check_writable

CORPUS = "a folder with metadata.csv and wavs/, or a folder of those, one for each speaker"


def train(args: Namespace) -> None:
    """Learn a voice from recordings. After an interruption, the same command resumes."""
    if not 0 < args.minutes < 1e6 or (args.steps is not None and args.steps < 1):
        raise InputError("--minutes and --steps must be above 0")
    check_writable(args.output)
    if args.output.exists() and not args.overwrite:
        raise InputError(f"{args.output} exists already: add --overwrite to replace it")
    base = None if args.base == "scratch" else VoiceFile.load(args.base)
    config = _config(args, base)

    from fastspeech2.corpus.alignments import Alignments
    from fastspeech2.training.train import Job, train

    alignments = args.alignments and Alignments(args.alignments)
    rest = args.minutes, args.steps, base, alignments, args.about, args.licence, args.device
    train(Job(args.corpus, args.output, config, *rest))


def _config(args: Namespace, base: VoiceFile | None) -> Config:
    from fastspeech2.training.settings import configure, differences

    own = Config(**base.config) if base else PRESETS["fast"]
    config = configure(PRESETS.get(args.preset, own), args.config, args.set)
    if base and (keys := differences(own, config, Architecture)):
        has = f"{keys[0]} = {getattr(own, keys[0])}"
        raise InputError(f"{args.base} has {has}, and another model must start --from scratch")
    return config


def _train_options(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help=CORPUS)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
    parser.add_argument("--preset", choices=PRESETS, help="default: fast, or that of --from")
    parser.add_argument("--config", type=Path, metavar="FILE", help="changes to it, in TOML")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="a change to it"
    )
    parser.add_argument("--device", choices=["cuda", "mps", "cpu"], help="default: the best")
    parser.add_argument(
        "--from", dest="base", default="scratch", metavar="VOICE", help="a voice to start from"
    )
    parser.add_argument("--alignments", type=Path, metavar="FOLDER", help="MFA's TextGrids")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=float, default=30, help="for the whole run; default: 30")
    length.add_argument("--steps", type=int, help="train this many steps, however long they take")
    parser.add_argument("--about", default="", help="a description, kept in the voice's card")
    parser.add_argument("--licence", default="", help="kept in the voice's card")


def align(args: Namespace) -> None:
    """Find when each word and phoneme of a corpus is said, and write a TextGrid for each clip."""
    from fastspeech2.corpus.alignments import Alignments
    from fastspeech2.corpus.prepare import prepare
    from fastspeech2.corpus.recordings import align, learn_aligner
    from fastspeech2.corpus.textgrid import write_textgrid

    if args.output is None and args.against is None:
        raise InputError("align needs -o FOLDER, or --against FOLDER")
    reference = args.against and Alignments(args.against)
    if args.output and args.against and args.output.resolve() == args.against.resolve():
        raise InputError("-o would replace the TextGrids that --against reads")
    if args.output and not args.overwrite and any(args.output.rglob("*.TextGrid")):
        raise InputError(f"{args.output} has TextGrids already: add --overwrite to replace them")
    with TemporaryDirectory() as cache:
        recordings = prepare(args.corpus, Path(cache))
        utterances = align(recordings, learn_aligner(recordings))
    if args.output:
        several = len({utterance.clip.speaker for utterance in utterances}) > 1
        for utterance in utterances:
            folder = args.output / utterance.clip.speaker if several else args.output
            folder.mkdir(parents=True, exist_ok=True)
            write_textgrid(utterance, folder / f"{utterance.clip.name}.TextGrid")
    if reference:
        errors = 1000 * np.abs(reference.differences(utterances))
        if not len(errors):
            raise InputError(f"no word has the same number of phones in {args.against}")
        print(
            f"{len(errors)} onsets: mean {errors.mean():.1f} ms, median {np.median(errors):.1f} ms"
        )


def _align_options(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help=CORPUS)
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="TextGrids to compare with")
    parser.add_argument("--overwrite", action="store_true", help="replace TextGrids that exist")


COMMANDS = [(train, _train_options), (align, _align_options)]
