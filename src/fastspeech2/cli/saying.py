"""The command that speaks."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from fastspeech2.audio import files, playback
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.cli import inputs
from fastspeech2.errors import InputError
from fastspeech2.speech import timestamps
from fastspeech2.speech.options import Keywords
from fastspeech2.speech.result import Speech
from fastspeech2.speech.score import Score
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Lexicon, parts
from fastspeech2.text.markup import tidy
from fastspeech2.text.source import Source

LONG = 10_000  # characters, from which a progress bar is shown
SPLITS = {"line": parts.lines, "chapter": parts.chapters}


class Job(NamedTuple):
    text: str | Score
    offset: int  # in the whole text
    output: str | None
    timestamps: str | None


def say(args: Namespace) -> None:
    """Speak a text."""
    if args.output == "-" and sys.stdout.isatty():
        raise InputError("-o - writes sound: send it to a pipe or a file")
    if args.timestamps is not None:
        timestamps.check(args.timestamps)
    rate, options = _rate(args), inputs.options(args)
    voice, text = Voice.load(args.voice), inputs.text(args)
    jobs = (
        _split(text, args, options) if args.split else [Job(text, 0, args.output, args.timestamps)]
    )
    inputs.check_apart(args, [path for job in jobs for path in (job.output, job.timestamps)])

    size = len(text) if isinstance(text, str) else max((w.span[1] for w in text.words), default=0)
    with _progress(size if args.output else 0) as reached:
        for job in jobs:
            speech = voice.stream(job.text, sample_rate=rate, **options)
            timeline = timestamps.Timeline()
            # The first sentence is made first, so bad text is reported before anything is opened.
            chunks = _watch(chain([next(speech)], speech), job, timeline, reached)
            _deliver(chunks, rate, job.output, args.format)
            if job.timestamps:
                timestamps.save(timeline, job.timestamps)
        reached(size)


def _say_options(parser: ArgumentParser) -> None:
    inputs.add_options(parser)
    out = parser.add_argument_group("output")
    out.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f".{', .'.join(files.FORMATS)}, or - for standard output; default: play it",
    )
    out.add_argument("--format", choices=files.FORMATS, help="default: the extension's, or wav")
    out.add_argument("--sample-rate", type=int, metavar="HZ", help=f"default: {RATE}")
    out.add_argument("--timestamps", metavar="FILE", help=".json, .srt, .vtt or .TextGrid")
    out.add_argument("--split", choices=SPLITS, help="a numbered file for each")


def _is_pipe(output: str) -> bool:
    return output in ("-", "/dev/stdout") or Path(output).is_fifo() or Path(output).is_char_device()


def _rate(args: Namespace) -> int:
    if args.output is None and args.format:
        raise InputError("--format needs -o FILE, or -o - for a pipe")
    path = None if args.output is None or _is_pipe(args.output) else args.output
    if files.choose(args.format, path).encoding != "ULAW":
        return RATE if args.sample_rate is None else int(args.sample_rate)
    if args.sample_rate not in (None, files.TELEPHONE):
        raise InputError(f"µ-law is for telephones, and always {files.TELEPHONE} Hz")
    return files.TELEPHONE


def _split(text: str | Score, args: Namespace, options: Keywords) -> list[Job]:
    """Every part is read before the first is spoken, so that none can fail later."""
    if args.output is None or _is_pipe(args.output) or not Path(args.output).suffix:
        raise InputError("--split needs -o FILE, such as part.wav, to which it adds numbers")
    if isinstance(text, Score) or args.like or args.duration is not None:
        raise InputError("--split does not go with --score, --like or --duration")
    lexicon, spans = options.get("lexicon"), []
    assert lexicon is None or isinstance(lexicon, Lexicon)
    for start, end in SPLITS[args.split](text):
        try:
            source = Source(text[start:end], lexicon, args.unreadable == "skip")
        except InputError as error:
            line = tidy(text).count("\n", 0, start) + 1
            raise InputError(f"in the {args.split} at line {line}: {error}") from error
        if source.tokens:
            spans.append((start, end))
        else:
            source.report(start)
    if not spans:
        return [Job(text[:0], 0, args.output, None)]  # which is the usual error

    def numbered(name: str | None, number: int) -> str | None:
        digits = max(len(str(len(spans))), 3)
        return name and str(Path(name).with_stem(f"{Path(name).stem}-{number:0{digits}}"))

    return [
        Job(text[start:end], start, numbered(args.output, n), numbered(args.timestamps, n))
        for n, (start, end) in enumerate(spans, 1)
    ]


def _watch(
    speech: Iterator[Speech],
    job: Job,
    timeline: timestamps.Timeline,
    reached: Callable[[int], None],
) -> Iterator[Floats]:
    for chunk in speech:
        n = job.offset
        if job.timestamps:
            words = [replace(w, span=(w.span[0] + n, w.span[1] + n)) for w in chunk.words]
            timeline.add(replace(chunk, words=words))
        if chunk.words:
            reached(chunk.words[-1].span[1] + n)
        yield chunk.samples


def _deliver(chunks: Iterator[Floats], rate: int, output: str | None, kind: str | None) -> None:
    if output is None:
        playback.play(chunks, rate)
    elif output in ("-", "/dev/stdout"):
        files.pipe(chunks, rate, sys.stdout.buffer, kind or "wav")
    elif _is_pipe(output):
        with open(output, "wb") as out:
            files.pipe(chunks, rate, out, kind or "wav")
    else:
        files.save(chunks, rate, output, kind)


@contextmanager
def _progress(size: int) -> Iterator[Callable[[int], None]]:
    if size < LONG:
        yield lambda offset: None
        return
    from tqdm.contrib.logging import tqdm_logging_redirect  # slow to import

    layout = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} to go"
    interval = 0.2 if sys.stderr.isatty() else 10  # seconds; a log needs few
    with tqdm_logging_redirect(total=size, bar_format=layout, mininterval=interval) as bar:
        yield lambda offset: bar.update(offset - bar.n)


COMMANDS = [(say, _say_options)]
