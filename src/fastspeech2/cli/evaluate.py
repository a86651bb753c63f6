"""The `evaluate` command. It imports the `evaluate` extra only when it runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.cli.evaluation_options import (
    VOICE_HELP,
    add_clip_options,
    check_outputs,
    print_result,
    write_files,
)

FIGURES_FILE, REPORT_FILE = "evaluation.json", "report.html"


def evaluate(args: Namespace) -> None:
    """Measure a voice beside the recordings of clips that it never learned from."""
    from fastspeech2.evaluation.evaluate import evaluate

    folder = args.output or Path(f"{Path(args.voice).stem}-evaluation")
    names = [FIGURES_FILE] if args.no_report else [FIGURES_FILE, REPORT_FILE]
    names = [] if args.json and not args.output else names
    check_outputs([folder / name for name in names], args)
    if REPORT_FILE in names:
        from fastspeech2.evaluation.report import report

    found = evaluate(
        args.voice,
        args.corpus,
        args.clips,
        args.speaker,
        not args.no_judges,
        args.encoding,
        args.vocoder,
    )
    print_result(found, args.json)
    write_files(
        {folder / n: report(found) if n == REPORT_FILE else found.to_json().encode() for n in names}
    )


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("voice", help=VOICE_HELP)
    add_clip_options(parser, 50, "NAME-evaluation, after the voice")
    parser.add_argument(
        "--json",
        action="store_true",
        help="print JSON instead, and write files only with -o",
    )
    parser.add_argument(
        "--vocoder", type=Path, metavar="FILE", help="an ONNX model to replace the voice's own"
    )
    parser.add_argument("--no-report", action="store_true", help="write no HTML report")
    parser.add_argument(
        "--no-judges", action="store_true", help="leave out word errors and predicted MOS"
    )
