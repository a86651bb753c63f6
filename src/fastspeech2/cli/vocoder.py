"""The `vocoder` command. It imports the `train` extra only when it runs."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, replacing

log = logging.getLogger(__name__)


def vocoder(args: Namespace) -> None:
    """Convert a HiFi-GAN checkpoint (V1, V2 or V3) into a file for --vocoder."""
    if args.output.suffix.lower() != ".onnx":
        raise InputError(f"the output's name must end in .onnx, and is {args.output}")
    check_writable(args.output)
    if args.output.exists() and not args.overwrite:
        raise InputError(f"{args.output} exists already: add --overwrite to replace it")

    from fastspeech2.training.hifigan_conversion import convert

    model = convert(args.checkpoint, args.config or args.checkpoint.parent / "config.json")
    with replacing(args.output) as file:
        file.write(model)
    log.info("wrote %s", args.output)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("checkpoint", type=Path, help="the generator's, such as generator_v2")
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="default: config.json, beside the checkpoint"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.onnx")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")
