"""What `train`, `check` and `align` share: the corpus, its language, and the base voice."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from fastspeech2.cli.speech_options import add_encoding
from fastspeech2.corpus.option_files import LANGUAGE_FILE, read_option
from fastspeech2.fileio.atomic import on_full_disk
from fastspeech2.text.languages import ENGLISH, code_for_training
from fastspeech2.voices.catalog import DEFAULT, default_for
from fastspeech2.voices.file import VoiceFile

if TYPE_CHECKING:
    from fastspeech2.corpus.prepare import Prepared
    from fastspeech2.corpus.traits import Traits

CORPUS_HELP = "a folder of recordings and their transcripts"


def add_corpus(parser: ArgumentParser, what: str = CORPUS_HELP) -> None:
    parser.add_argument("corpus", type=Path, help=what)
    add_encoding(parser)


def add_corpus_options(parser: ArgumentParser, what: str = CORPUS_HELP) -> None:
    add_corpus(parser, what)
    parser.add_argument(
        "--language",
        help="en, an espeak-ng code such as de, or characters; default: that of --from, or the one "
        "that the corpus was recorded or cut in, or en",
    )
    parser.add_argument(
        "--accent",
        action="append",
        default=[],
        metavar="[NAME=]ACCENT",
        help="en-us or en-gb, of all speakers or of those named; default: the one that the corpus "
        "was cut in, or that of --from",
    )
    parser.add_argument(
        "--from",
        dest="base",
        metavar="VOICE",
        help="a voice to start from, or scratch; default: the language's bundled one, or else en",
    )


def base_and_language(args: Namespace) -> tuple[VoiceFile | None, str]:
    """The voice to start from, and the corpus's language."""
    given = args.language
    if not given and args.base in (None, "scratch"):
        given = read_option(args.corpus / LANGUAGE_FILE)
    name = args.base or (given and default_for(code_for_training(given))) or DEFAULT
    base = None if name == "scratch" else VoiceFile.load(name)
    earlier = base.language if base else ENGLISH
    return base, code_for_training(given, earlier) if given else earlier


def traits_of(args: Namespace, base: VoiceFile | None) -> "Traits":
    from fastspeech2.corpus.traits import Traits

    return Traits(args.accent, getattr(args, "sex", ()), base.speakers if base else ())


@contextmanager
def prepared_corpus(args: Namespace) -> Iterator["Prepared"]:
    """The aligned corpus. Its features are kept in a temporary folder until the block ends."""
    from fastspeech2.corpus.prepare import aligner_of, prepare

    base, language = base_and_language(args)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        aligner = aligner_of(base, language)
        with on_full_disk(f"{Path(cache).parent} is full: make room, or set TMPDIR"):
            corpus = prepare(
                args.corpus,
                Path(cache),
                language=language,
                aligner=aligner,
                encoding=args.encoding,
                traits=traits_of(args, base),
            )
        yield corpus
