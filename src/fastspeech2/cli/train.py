"""The `train` command. It imports the `train` extra only when it runs."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from fastspeech2.cli.corpus_options import add_corpus_options, base_and_language, traits_of
from fastspeech2.cli.cut import add_cutting_options, corpus_for_training
from fastspeech2.errors import InputError
from fastspeech2.model.config import FAST, PRESETS, Config, stored
from fastspeech2.voices.file import VoiceFile

JOB_OPTIONS = ("minutes", "steps", "about", "licence", "device", "overwrite", "encoding")
# These depend on this run's corpus, aim and machine, and not on those of the starting voice.
NOT_INHERITED: dict[str, Any] = {"cleaning": True, "wavenet_only": False, "compile": False}


def train(args: Namespace) -> None:
    """Learn a voice from recordings. After an interruption, the same command resumes."""
    if not all(0 < x < 1e9 for x in (args.minutes, args.steps) if x is not None):
        raise InputError("--minutes and --steps must be above 0")
    base, language = base_and_language(args)

    from fastspeech2.corpus.external_alignments import Alignments
    from fastspeech2.training.job import TrainingJob
    from fastspeech2.training.settings import KEYS, read_changes
    from fastspeech2.training.train import train

    changes = read_changes(args.config, args.set)
    config = _config(args, base, changes)
    if not args.base and not config.is_light:  # the paper's presets start from nothing
        base = None
    job = TrainingJob(
        args.corpus,
        args.output,
        config,
        base=base,
        is_base_chosen=bool(args.base),
        language=language,
        traits=traits_of(args, base),
        alignments=args.alignments and Alignments(args.alignments, args.encoding),
        default_keys=frozenset(KEYS.keys() - changes),
        **{name: getattr(args, name) for name in JOB_OPTIONS},
    )
    job.check_output()
    train(replace(job, corpus=corpus_for_training(args, base, language)))


def _config(args: Namespace, base: VoiceFile | None, changes: dict[str, Any]) -> Config:
    from fastspeech2.training.settings import configure
    from fastspeech2.training.warm_start import has_same_parts, is_whole, misfits, with_blocks_of

    if base and args.base and not is_whole(base):
        raise InputError(f"{args.base} is damaged: a weight is missing, or has the wrong shape")
    own = replace(stored(base.config), **NOT_INHERITED) if base else FAST
    preset = PRESETS.get(args.preset, own if args.base else FAST)
    config = configure(with_blocks_of(preset, own) if base else preset, changes)
    if config.wavenet_only and not (args.base and has_same_parts(own, config)):
        raise InputError("wavenet_only needs --from a voice that has the rest of this model")
    if base and args.base and (keys := misfits(base, config)):
        has = f"{keys[0]} = {getattr(own, keys[0])}"
        raise InputError(f"{args.base} has {has}, and another model must start --from scratch")
    return config


def add_options(parser: ArgumentParser) -> None:
    add_corpus_options(parser, "a long recording, a folder of them, or a corpus of clips")
    add_cutting_options(parser)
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
    length.add_argument(
        "--minutes", type=float, help="for the whole run; default: 30, or a few for a little speech"
    )
    length.add_argument("--steps", type=int, help="train this many steps, however long they take")
    parser.add_argument("--about", help="a description, kept in the voice's card")
    parser.add_argument(
        "--sex",
        action="append",
        default=[],
        metavar="[NAME=]SEX",
        help="female or male: shown with the speaker, and used for SSML's gender",
    )
    parser.add_argument("--licence", help="kept in the voice's card")
