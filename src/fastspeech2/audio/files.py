"""Reading and writing audio files and pipes."""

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
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing


def read(path: str | os.PathLike[str], max_seconds: int, rate: int = RATE) -> Floats:
    """Return a file's audio as mono, at `rate`."""
    sound = decode(path, max_seconds)
    return resample(sound.mono(), sound.rate, rate)


def save(
    chunks: Iterable[Floats], rate: int, path: str | os.PathLike[str], name: str | None = None
) -> None:
    """Write the named format, or else the extension's. An older file survives any failure."""
    format = formats.choose(name, path)
    with replacing(path) as file:
        _write(chunks, rate, file, format, path)


def encode(samples: Floats, rate: int, name: str) -> bytes:
    """Return the bytes that `save` would write."""
    return encoding.encode(samples, rate, formats.choose(name))


def pipe(
    chunks: Iterable[Floats], rate: int, out: BinaryIO, name: str, is_live: bool = False
) -> None:
    """Write each chunk as it comes, unless the encoder must rewind, which a pipe cannot.

    is_live: the end may be far off, so a WAV is sent at once, with no length in its header.
    """
    format = formats.choose(name)
    is_endless_wav = is_live and name == "wav" and not out.seekable()
    if isinstance(format.encoder, FFmpeg) or format.encoder.container == "RAW" or is_endless_wav:
        _write_in_order(chunks, rate, out, format)
        return
    with TemporaryFile() as file:
        _write(chunks, rate, file, format, "the sound")
        file.seek(0)
        shutil.copyfileobj(file, out)
    out.flush()


def _write(
    chunks: Iterable[Floats], rate: int, file: IO[bytes], format: Format, name: object
) -> None:
    if isinstance(format.encoder, FFmpeg):
        _write_in_order(chunks, rate, file, format)
        return
    try:
        encoding.write_seekable(chunks, rate, format, file.fileno())
    except soundfile.LibsndfileError as error:
        raise InputError(f"cannot write {name}: {error.error_string} Is the disk full?") from error
    # libsndfile hides a failure of its last write. What stopped that write also stops this one.
    size = os.lseek(file.fileno(), 0, os.SEEK_END)
    os.write(file.fileno(), b"\0")
    os.ftruncate(file.fileno(), size)


def _write_in_order(chunks: Iterable[Floats], rate: int, out: IO[bytes], format: Format) -> None:
    with closing(encoding.stream(chunks, rate, format)) as pieces:
        for data in pieces:
            out.write(data)
            out.flush()
