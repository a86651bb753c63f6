"""Writing chunks of speech as audio, timestamps and mels."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

import numpy as np

from fastspeech2.audio import files, formats, playback
from fastspeech2.audio.mastering import AS_SPOKEN, MAX_STREAM_SECTION_SECONDS, Mastering
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, replacing, together
from fastspeech2.speech.options import File
from fastspeech2.speech.timestamps import WRITERS, TimedMark, TimedWord, Timeline

C = TypeVar("C", bound="Chunk")

STANDARD_OUTPUT = ("-", "/dev/stdout")


@dataclass(frozen=True, eq=False)
class Chunk:
    """The data of a Speech, without the methods that write it."""

    samples: Floats  # mono, from -1 to 1
    words: list[TimedWord]
    marks: list[TimedMark] = field(default_factory=list)
    sample_rate: int = RATE
    mel: Floats | None = None  # [1, MELS, frames], if it was asked for

    @property
    def duration(self) -> float:
        return len(self.samples) / self.sample_rate


class OutputPaths(NamedTuple):
    audio: str | None = None  # a file or a pipe. With neither this nor `mel`, the audio is played
    timestamps: str | None = None
    mel: str | None = None


class Collector:
    """Gathers the timestamps and mels of chunks, while their samples go elsewhere."""

    def __init__(self, keeps_times: bool = True):
        self.timeline, self._keeps_times = Timeline(), keeps_times
        self._mels: list[Floats] = []

    def add(self, chunk: Chunk) -> Floats:
        """Return the chunk's samples, and keep the rest."""
        if self._keeps_times:
            self.timeline.add(chunk.words, chunk.marks, chunk.duration)
        if chunk.mel is not None:
            self._mels.append(chunk.mel)
        return chunk.samples

    def timestamps(self, format: str) -> str:
        return "".join(WRITERS[format](self.timeline))

    def save_timestamps(self, path: File) -> None:
        _check_timestamps(path)
        with replacing(path) as file:
            lines = WRITERS[_extension(path)](self.timeline)
            file.writelines(line.encode(errors="replace") for line in lines)

    def save_mel(self, path: File) -> None:
        with replacing(path) as file:
            np.save(file, np.concatenate(self._mels, axis=2))


def check(paths: OutputPaths) -> None:
    """Raise now if the timestamps or the mel could not be written after the audio."""
    if paths.timestamps is not None:
        _check_timestamps(paths.timestamps)
    if paths.mel is not None:
        if _extension(paths.mel) != "npy":
            raise InputError(f"cannot write {paths.mel}: a mel's name must end in .npy")
        check_writable(paths.mel)


def format_for(
    audio: str | None, name: str | None, mastering: Mastering = AS_SPOKEN
) -> formats.Format:
    """The format of a file or a pipe. Raise if it cannot be written so."""
    return mastering.check(formats.choose(name, None if audio is None or is_pipe(audio) else audio))


def sample_rate_for(format: formats.Format, wanted: int | None) -> int | None:
    """Return the rate to speak at. None is the voice's own."""
    if format.name == "ulaw":
        if wanted not in (None, formats.TELEPHONE_RATE):
            raise InputError(f"µ-law is for telephones, and always {formats.TELEPHONE_RATE} Hz")
        return formats.TELEPHONE_RATE
    if wanted is not None:
        format.check_rate(wanted)
        if format.file_rate(wanted) != wanted:
            most = format.max_bitrate(wanted)
            raise InputError(f"at {wanted} Hz, {format.name} has at most {most} kbit/s")
    return wanted


def is_pipe(path: str) -> bool:
    return path in STANDARD_OUTPUT or Path(path).is_fifo() or Path(path).is_char_device()


@together()
def write(
    chunks: Iterator[Chunk],
    paths: OutputPaths,
    format: str | None = None,
    mastering: Mastering = AS_SPOKEN,
    is_live: bool = False,
) -> None:
    """Write the audio as it comes, then the mel and the timestamps, and move them in.

    is_live: the text is still being written, so nothing may wait for its end.
    """
    first = next(chunks)  # so that bad text is reported before anything is opened
    collector = Collector(keeps_times=paths.timestamps is not None)
    samples, rate = map(collector.add, chain([first], chunks)), first.sample_rate
    if paths.audio is None and paths.mel is None:
        section = 0 if is_live else MAX_STREAM_SECTION_SECONDS
        playback.play(mastering.apply(samples, rate, formats.FORMATS["pcm"], section), rate)
    elif paths.audio is None:
        deque(samples, 0)  # only the mel is wanted
    elif is_pipe(paths.audio):
        with open_pipe(paths.audio) as out:
            files.pipe(samples, rate, out, format or "wav", mastering, is_live)
    else:
        files.save(samples, rate, paths.audio, format, mastering)
    if paths.mel is not None:
        collector.save_mel(paths.mel)
    if paths.timestamps is not None:
        collector.save_timestamps(paths.timestamps)


def reporting(chunks: Iterator[C], reached: Callable[[int], None]) -> Iterator[C]:
    """Tell `reached` how far into the text each chunk goes."""
    for chunk in chunks:
        if chunk.words:
            reached(chunk.words[-1].span[1])
        yield chunk


def open_pipe(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdout.buffer) if path in STANDARD_OUTPUT else open(path, "wb")


def _check_timestamps(path: File) -> None:
    if _extension(path) not in WRITERS:
        raise InputError(f"cannot write {path}: timestamps are .json, .srt, .vtt or .TextGrid")
    check_writable(path)


def _extension(path: File) -> str:
    return Path(path).suffix.lower()[1:]
