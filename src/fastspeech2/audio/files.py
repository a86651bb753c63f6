"""Reading and writing audio files and pipes."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import closing
from tempfile import TemporaryFile
from typing import IO, BinaryIO

import soundfile

from fastspeech2.audio import encoding, formats
from fastspeech2.audio.decoding import decode
from fastspeech2.audio.formats import FFmpeg, Format
from fastspeech2.audio.mastering import (
    AS_SPOKEN,
    MAX_SECTION_SECONDS,
    MAX_STREAM_SECTION_SECONDS,
    Mastering,
)
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing


def read(path: str | os.PathLike[str], max_seconds: int, rate: int = RATE) -> Floats:
    """Return a file's audio as mono, at `rate`."""
    sound = decode(path, max_seconds)
    return resample(sound.mono(), sound.rate, rate)


def save(
    chunks: Iterable[Floats],
    rate: int,
    path: str | os.PathLike[str],
    name: str | None = None,
    mastering: Mastering = AS_SPOKEN,
) -> None:
    """Write the named format, or else the extension's. An older file survives any failure."""
    format = mastering.check(formats.choose(name, path))
    try:
        with replacing(path) as file:
            write(chunks, rate, file, format, mastering, path)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def encode(samples: Floats, rate: int, name: str, mastering: Mastering = AS_SPOKEN) -> bytes:
    """Return the bytes that `save` would write."""
    format = mastering.check(formats.choose(name))
    (samples,), rate = _mastered([samples], rate, format, mastering, MAX_SECTION_SECONDS)
    return encoding.encode(samples, rate, format)


def pipe(
    chunks: Iterable[Floats],
    rate: int,
    out: BinaryIO,
    name: str,
    mastering: Mastering = AS_SPOKEN,
    is_live: bool = False,
) -> None:
    """Write each chunk as it comes, unless the encoder must rewind, which a pipe cannot.

    is_live: the end may be far off. So no chunk waits for the next to set its loudness, and a WAV
    is sent at once, with no length in its header.
    """
    format = mastering.check(formats.choose(name))
    is_endless_wav = is_live and name == "wav" and not out.seekable()
    if isinstance(format.encoder, FFmpeg) or format.encoder.container == "RAW" or is_endless_wav:
        section = 0 if is_live else MAX_STREAM_SECTION_SECONDS
        chunks, rate = _mastered(chunks, rate, format, mastering, section)
        with closing(encoding.stream(chunks, rate, format)) as pieces:
            for data in pieces:
                out.write(data)
                out.flush()
        return
    with TemporaryFile() as file:
        write(chunks, rate, file, format, mastering, "the sound")
        file.seek(0)
        shutil.copyfileobj(file, out)
    out.flush()


def write(
    chunks: Iterable[Floats],
    rate: int,
    file: IO[bytes],
    format: Format,
    mastering: Mastering,
    name: object,
) -> None:
    """Write to an open file on a disk. `name` is for errors."""
    chunks, rate = _mastered(chunks, rate, format, mastering, MAX_SECTION_SECONDS)
    try:
        encoding.write_seekable(chunks, rate, format, file, mastering.tags)
    except soundfile.LibsndfileError as error:
        raise InputError(f"cannot write {name}: {error.error_string} Is the disk full?") from error
    file.flush()
    # libsndfile hides a failure of its last write. What stopped that write also stops this one.
    size = os.lseek(file.fileno(), 0, os.SEEK_END)
    os.write(file.fileno(), b"\0")
    os.ftruncate(file.fileno(), size)


def _mastered(
    chunks: Iterable[Floats], rate: int, format: Format, mastering: Mastering, section: float
) -> tuple[Iterable[Floats], int]:
    """A lower rate comes first, because it changes the loudness."""
    lower = min(rate, format.file_rate(rate))
    chunks = (resample(chunk, rate, lower) for chunk in chunks)
    return mastering.apply(chunks, lower, format, section), lower
