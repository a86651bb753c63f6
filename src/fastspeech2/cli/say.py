"""The command that speaks."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from fastspeech2.audio import formats
from fastspeech2.audio.mastering import MAX_LUFS, MIN_LUFS, Mastering
from fastspeech2.books import chapters, parts
from fastspeech2.cli import speech_options
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import together
from fastspeech2.inference.runtime import DEVICES
from fastspeech2.score.score import Score
from fastspeech2.speech import output
from fastspeech2.speech.options import Options
from fastspeech2.speech.output import OutputPaths
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import Session
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Excerpt, Text
from fastspeech2.text.options import InputFormat

MIN_PROGRESS_CHARACTERS = 10_000  # a shorter text shows no progress bar


def say(args: Namespace) -> None:
    """Speak a text."""
    if args.output == "-" and sys.stdout.isatty():
        raise InputError("-o - writes sound: send it to a pipe or a file")
    paths = OutputPaths(args.output, args.timestamps, args.mel)
    output.check(paths)
    if args.output is None and args.format:
        raise InputError("--format needs -o FILE, or -o - for a pipe")
    mastering = Mastering(args.loudness, args.bitrate)
    format = output.format_for(args.output, args.format, mastering)
    rate = output.sample_rate_for(format, args.sample_rate)
    voice = Voice.load(args.voice, args.threads, device=args.device, vocoder=args.vocoder)
    options = speech_options.options(args, voice.language)
    is_heard = output.is_pipe(args.output) if args.output else not args.mel
    if is_heard and not args.split and (fragments := speech_options.piped_text(args)):
        from fastspeech2.speech import live

        rest = live.LiveText(fragments)
        text: str | Score = (beginning := rest.beginning())
        if not rest.has_ended:
            speech_options.check_apart(args, [*paths])
            session = Session(voice.models, Options(**options), rate, args.mel is not None)
            output.write(
                live.speak(session, beginning, rest), paths, args.format, mastering, is_live=True
            )
            return
    else:
        text = speech_options.text(args)
    texts: Sequence[tuple[Text | Score, InputFormat | None]] = [(text, None)]
    outputs = [paths]
    if args.split:
        texts = _split(text, args, Session(voice.models, Options(**options)))
        outputs = parts.numbered(paths, len(texts))
    speech_options.check_apart(args, [*chain(*outputs)])
    if args.split:
        parts.check_no_old_parts(outputs)

    mel = args.mel is not None
    sound = args.output is not None or not mel
    size = len(text) if isinstance(text, str) else max((w.span[1] for w in text.words), default=0)
    is_rerun = any(map(os.path.exists, filter(None, chain(*outputs))))
    with _progress(size if args.output or mel else 0) as reached, together() as drafts:
        for (part, input_format), paths in zip(texts, outputs, strict=True):
            if input_format:
                options["input_format"] = input_format
            chunks = voice.stream(part, sample_rate=rate, mel=mel, sound=sound, **options)
            output.write(_reporting(chunks, reached), paths, args.format, mastering)
            if not is_rerun:  # with no old parts to mix with, each can be heard at once
                drafts.move_in()
        reached(size)


def add_options(parser: ArgumentParser) -> None:
    speech_options.add_options(parser)
    out = parser.add_argument_group("output")
    out.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f".{', .'.join(formats.FORMATS)}, or - for standard output; default: play it",
    )
    out.add_argument("--format", choices=formats.FORMATS, help="default: the extension's, or wav")
    out.add_argument("--sample-rate", type=int, metavar="HZ", help="default: the voice's own")
    out.add_argument("--loudness", type=float, metavar="LUFS", help=f"{MIN_LUFS} to {MAX_LUFS}")
    out.add_argument("--bitrate", type=bitrate, metavar="N", help="in kbit/s, such as 64")
    out.add_argument("--timestamps", metavar="FILE", help=".json, .srt, .vtt or .TextGrid")
    out.add_argument("--mel", metavar="FILE", help="the log mel as .npy; without -o, only that")
    out.add_argument("--vocoder", metavar="FILE", help="speak through this ONNX mel vocoder")
    out.add_argument("--split", choices=chapters.UNITS, help="a numbered file for each")
    where = parser.add_argument_group("hardware")
    where.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    where.add_argument("--device", choices=DEVICES, default="cpu", help="default: cpu")


def bitrate(written: str) -> int:
    """Takes 64, 64k and 64000 alike."""
    number = int(re.sub(r"(?i) ?k(?:bps|bit/s)?$", "", written))
    return number // 1000 if number % 1000 == 0 else number


def _split(
    text: str | Score, args: Namespace, session: Session
) -> list[tuple[Excerpt, InputFormat]]:
    name = args.mel if args.output is None else args.output
    if name is None or output.is_pipe(name) or not Path(name).suffix:
        raise InputError("--split needs -o FILE, such as part.wav, to which it adds numbers")
    if not isinstance(text, str) or args.like or args.duration is not None:
        raise InputError("--split does not go with --score, --like or --duration")
    return parts.split(text, args.split, session)


def _reporting(chunks: Iterator[Speech], reached: Callable[[int], None]) -> Iterator[Speech]:
    for chunk in chunks:
        if chunk.words:
            reached(chunk.words[-1].span[1])
        yield chunk


@contextmanager
def _progress(size: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that moves the progress bar to an offset in the text."""
    if size < MIN_PROGRESS_CHARACTERS:
        yield lambda offset: None
        return
    from tqdm.contrib.logging import tqdm_logging_redirect  # slow to import

    layout = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} to go"
    interval = 0.2 if sys.stderr.isatty() else 10  # seconds; a log needs few
    with tqdm_logging_redirect(total=size, bar_format=layout, mininterval=interval) as bar:
        yield lambda offset: bar.update(offset - bar.n)
