"""Writing sound to a file or a pipe."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

import soundfile

from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.storage import replacing

FORMATS = {".wav": "WAV", ".flac": "FLAC", ".ogg": "OGG", ".mp3": "MP3"}
LONGEST_WAV = 24 * 3600 * RATE  # samples; its header cannot count much further


def save(chunks: Iterable[Floats], path: str | os.PathLike[str]) -> None:
    """In the format that the extension names. An older file survives any failure."""
    kind = FORMATS.get(Path(path).suffix.lower())
    if kind is None:
        raise InputError(f"cannot write {path}: its name must end in {', '.join(FORMATS)}")
    with replacing(path) as file:
        _encode(chunks, file, kind, path)


def pipe(chunks: Iterable[Floats], out: BinaryIO) -> None:
    """A WAV whose header has the true length, which a pipe cannot be rewound to fill in."""
    with TemporaryFile() as file:
        _encode(chunks, file, "WAV", "the sound")
        file.seek(0)
        shutil.copyfileobj(file, out)
    out.flush()


def _encode(chunks: Iterable[Floats], file: BinaryIO, kind: str, name: object) -> None:
    try:
        with soundfile.SoundFile(file.fileno(), "w", RATE, 1, format=kind, closefd=False) as sound:
            for chunk in chunks:
                if kind == "WAV" and sound.frames + len(chunk) > LONGEST_WAV:
                    raise InputError("a WAV file holds 24 hours at most: write FLAC instead")
                for start in range(0, len(chunk), RATE):  # Vorbis crashes on very long writes
                    sound.write(chunk[start : start + RATE])
    except soundfile.LibsndfileError as error:
        raise InputError(f"cannot write {name}: {error.error_string} Is the disk full?") from error
