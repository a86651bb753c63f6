"""The `cut` command, and the cutting that `train` does. They import the `train` extra to run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fastspeech2.cli.corpus_options import add_corpus_options, base_and_language, traits_of
from fastspeech2.errors import InputError
from fastspeech2.segmentation import DEFAULT_RECOGNISER
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import reading_language


def cut(args: Namespace) -> None:
    """Cut long recordings into a corpus of transcribed clips, as `train` does, and stop there."""
    _cut(args, args.output, *base_and_language(args))


def corpus_for_training(args: Namespace, base: VoiceFile | None, language: str) -> Path:
    """The corpus that was given, or else the one that is cut from the recordings, beside -o."""
    from fastspeech2.corpus.layouts.folders import CUT_SUFFIX
    from fastspeech2.segmentation.sources import needs_cutting

    if not needs_cutting(args.corpus, language, args.encoding) and not args.transcript:
        if args.recogniser:
            raise InputError(
                f"{args.corpus} has its transcripts already: leave out --recogniser, or have it "
                "transcribed anew by fastspeech2 cut"
            )
        return args.corpus
    folder: Path = args.output.with_name(args.output.name.removesuffix(".voice") + CUT_SUFFIX)
    _cut(args, folder, base, language)
    return folder


def _cut(args: Namespace, folder: Path, base: VoiceFile | None, language: str) -> None:
    from fastspeech2.corpus.layouts.folders import CUT_SUFFIX
    from fastspeech2.segmentation.cut import cut
    from fastspeech2.segmentation.job import CuttingJob

    if args.transcript and args.recogniser:
        raise InputError("a --transcript needs no --recogniser: give only one of them")
    traits, speaker = traits_of(args, base), folder.name.removesuffix(CUT_SUFFIX)
    traits.check([speaker], language)
    accent = traits.accent(speaker, language)
    job = CuttingJob(
        args.corpus,
        folder,
        reading_language(accent, language),
        transcript=args.transcript,
        recogniser=args.recogniser,
        base=base,
        encoding=args.encoding,
        language_option=args.language,
        accent_option=accent if args.accent else None,
    )
    cut(job)


def add_cutting_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--transcript",
        type=Path,
        metavar="FILE",
        help="what the long recordings say, as text, subtitles or .docx; default: such a file of "
        "the same name, or else Whisper's words",
    )
    parser.add_argument(
        "--recogniser",
        metavar="MODEL",
        help=f"a Whisper model on Hugging Face, or its folder; default: {DEFAULT_RECOGNISER}",
    )


def add_options(parser: ArgumentParser) -> None:
    add_corpus_options(parser, "a long recording, or a folder of them")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    add_cutting_options(parser)
