"""The command that speaks."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from fastspeech2.audio import files, formats, playback
from fastspeech2.audio.spectra import Floats
from fastspeech2.books import chapters
from fastspeech2.cli import inputs
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable
from fastspeech2.inference import mels
from fastspeech2.inference.runtime import DEVICES
from fastspeech2.score.score import Score
from fastspeech2.speech import timestamps
from fastspeech2.speech.options import Keywords
from fastspeech2.speech.result import Speech
from fastspeech2.speech.voice import Voice
from fastspeech2.text import Choices, Excerpt, Lexicon
from fastspeech2.text.languages import front_end
from fastspeech2.text.markup import tidy
from fastspeech2.text.source import Source

LONG = 10_000  # characters, from which a progress bar is shown


class OutputPart(NamedTuple):
    text: str | Excerpt | Score
    output: str | None
    timestamps: str | None
    mel: str | None


def say(args: Namespace) -> None:
    """Speak a text."""
    if args.output == "-" and sys.stdout.isatty():
        raise InputError("-o - writes sound: send it to a pipe or a file")
    if args.timestamps is not None:
        timestamps.check(args.timestamps)
    if args.mel is not None:
        mels.check(args.mel)
    rate = _rate(args)
    voice = Voice.load(args.voice, args.threads, device=args.device, vocoder=args.vocoder)
    options, text = inputs.options(args, voice.language), inputs.text(args)
    whole = OutputPart(text, args.output, args.timestamps, args.mel)
    jobs = _split(whole, voice, args, options) if args.split else [whole]
    inputs.check_apart(args, [path for job in jobs for path in job[1:]])
    if args.split:
        for names in zip(*(job[1:] for job in jobs), strict=True):
            _check_no_other_parts([Path(name) for name in names if name])

    mel = args.mel is not None
    sound = args.output is not None or not mel
    size = len(text) if isinstance(text, str) else max((w.span[1] for w in text.words), default=0)
    with _progress(size if args.output or mel else 0) as reached:
        for job in jobs:
            speech = voice.stream(job.text, sample_rate=rate, mel=mel, sound=sound, **options)
            _write(speech, job, args.format, reached)
        reached(size)


def add_options(parser: ArgumentParser) -> None:
    inputs.add_options(parser)
    out = parser.add_argument_group("output")
    out.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help=f".{', .'.join(formats.FORMATS)}, or - for standard output; default: play it",
    )
    out.add_argument("--format", choices=formats.FORMATS, help="default: the extension's, or wav")
    out.add_argument("--sample-rate", type=int, metavar="HZ", help="default: the voice's own")
    out.add_argument("--timestamps", metavar="FILE", help=".json, .srt, .vtt or .TextGrid")
    out.add_argument("--mel", metavar="FILE", help="the log mel as .npy; without -o, only that")
    out.add_argument("--vocoder", metavar="FILE", help="speak through this ONNX mel vocoder")
    out.add_argument("--split", choices=chapters.UNITS, help="a numbered file for each")
    where = parser.add_argument_group("hardware")
    where.add_argument("--threads", type=int, default=1, metavar="N", help="default: 1")
    where.add_argument("--device", choices=DEVICES, default="cpu", help="default: cpu")


def _is_pipe(output: str) -> bool:
    return output in ("-", "/dev/stdout") or Path(output).is_fifo() or Path(output).is_char_device()


def _rate(args: Namespace) -> int | None:
    if args.output is None and args.format:
        raise InputError("--format needs -o FILE, or -o - for a pipe")
    path = None if args.output is None or _is_pipe(args.output) else args.output
    if formats.choose(args.format, path).name != "ulaw":
        return None if args.sample_rate is None else int(args.sample_rate)
    if args.sample_rate not in (None, formats.TELEPHONE_RATE):
        raise InputError(f"µ-law is for telephones, and always {formats.TELEPHONE_RATE} Hz")
    return formats.TELEPHONE_RATE


def _split(whole: OutputPart, voice: Voice, args: Namespace, options: Keywords) -> list[OutputPart]:
    """Every part is read before the first is spoken, so that none can fail later."""
    text, name = whole.text, whole.mel if whole.output is None else whole.output
    if name is None or _is_pipe(name) or not Path(name).suffix:
        raise InputError("--split needs -o FILE, such as part.wav, to which it adds numbers")
    if not isinstance(text, str) or args.like or args.duration is not None:
        raise InputError("--split does not go with --score, --like or --duration")
    lexicon, spans = options.get("lexicon"), []
    assert lexicon is None or isinstance(lexicon, Lexicon)
    language = front_end(voice.language, voice.symbols)
    choices = Choices(lexicon, args.unreadable, options.get("input_format", "auto"))
    for start, end in chapters.split(text, args.split, language, choices.input_format):
        try:
            source = Source(text[start:end], language, choices)
        except InputError as error:
            line = tidy(text).count("\n", 0, start) + 1
            raise InputError(f"in the {args.split} at line {line}: {error}") from error
        if source.tokens:
            spans.append((start, end))
        else:
            source.report(start)
    if not spans:
        return [whole._replace(text="")]  # which is the usual error

    def numbered(name: str | None, number: int) -> str | None:
        digits = max(len(str(len(spans))), 3)
        return name and str(Path(name).with_stem(f"{Path(name).stem}-{number:0{digits}}"))

    return [
        OutputPart(Excerpt(text[start:end], start), *(numbered(name, n) for name in whole[1:]))
        for n, (start, end) in enumerate(spans, 1)
    ]


def _check_no_other_parts(parts: list[Path]) -> None:
    """Parts left by a longer text would pass for the end of this one. Only the user may delete."""
    if not parts:
        return
    stem, _, digits = parts[0].stem.rpartition("-")
    number = rf"\d{{3}}|0\d{{3,}}|\d{{{len(digits)}}}"  # but not the year in talk-2031.wav
    pattern = re.compile(rf"{re.escape(stem)}-(?:{number}){re.escape(parts[0].suffix)}")
    check_writable(parts[0])
    found = {path for path in parts[0].parent.iterdir() if pattern.fullmatch(path.name)}
    if others := sorted(found - set(parts)):
        more = f" and {len(others) - 1} more" * (len(others) > 1)
        raise InputError(
            f"{others[0]}{more} would pass for a part of this text, which has {len(parts)}: "
            "remove the old parts, or choose another name"
        )


def _write(
    speech: Iterator[Speech], job: OutputPart, kind: str | None, reached: Callable[[int], None]
) -> None:
    first = next(speech)  # so that bad text is reported before anything is opened
    timeline, mel = timestamps.Timeline(), []

    def samples() -> Iterator[Floats]:
        for chunk in chain([first], speech):
            if job.timestamps:
                timeline.add(chunk)
            if chunk.mel is not None:
                mel.append(chunk.mel)
            if chunk.words:
                reached(chunk.words[-1].span[1])
            yield chunk.samples

    if job.mel and job.output is None:
        deque(samples(), 0)  # they are silence
    else:
        _deliver(samples(), first.sample_rate, job.output, kind)
    if job.mel:
        mels.save(mel, job.mel)
    if job.timestamps:
        timestamps.save(timeline, job.timestamps)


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
