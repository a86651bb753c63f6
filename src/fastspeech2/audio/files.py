"""Sound in files and pipes."""

import io
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, BinaryIO, NamedTuple

import soundfile

from fastspeech2.audio.decoding import decode
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing


class Format(NamedTuple):
    container: str
    encoding: str


FORMATS = {
    "wav": Format("WAV", "PCM_16"),
    "flac": Format("FLAC", "PCM_16"),
    "ogg": Format("OGG", "VORBIS"),
    "mp3": Format("MP3", "MPEG_LAYER_III"),
    "pcm": Format("RAW", "PCM_16"),
    "ulaw": Format("RAW", "ULAW"),
}
TELEPHONE_RATE = 8000  # Hz, which is what µ-law means to all who take it
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
LONGEST_WAV = 24 * 3600 * RATE  # samples; its header cannot count much further


def read(path: str | os.PathLike[str], longest: int, rate: int = RATE) -> Floats:
    """Mono, at `rate`. longest: in seconds."""
    sound = decode(path, longest)
    return resample(sound.mono(), sound.rate, rate)


def choose(name: str | None, path: str | os.PathLike[str] | None = None) -> Format:
    """By name, or by a file's extension. µ-law in a .wav file gets that header."""
    if name is not None and name not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {name!r}")
    suffix = Path(path or "").suffix.lower()[1:].replace("raw", name or "pcm")
    if (name, suffix) == ("ulaw", "wav"):
        return Format("WAV", "ULAW")
    if name and suffix in FORMATS and name != suffix:
        raise InputError(f"cannot write {path}: that is no name for {name}")
    if path and not name and suffix not in FORMATS:
        raise InputError(f"cannot write {path}: its name must end in .{', .'.join(FORMATS)}")
    return FORMATS[name or suffix or "wav"]


def save(
    chunks: Iterable[Floats], rate: int, path: str | os.PathLike[str], name: str | None = None
) -> None:
    """An older file survives any failure."""
    kind = choose(name, path)
    with replacing(path) as file:
        _write_to_disk(chunks, rate, file, kind, path)


def encode(samples: Floats, rate: int, name: str) -> bytes:
    data = io.BytesIO()
    _write([samples], rate, data, choose(name), "the sound")
    return data.getvalue()


def pipe(chunks: Iterable[Floats], rate: int, out: BinaryIO, name: str) -> None:
    """Raw sound goes out as it comes. A header needs the length, and a pipe cannot be rewound."""
    kind = choose(name)
    if kind.container == "RAW":
        for chunk in chunks:
            out.write(encode(chunk, rate, name))
            out.flush()
        return
    with TemporaryFile() as file:
        _write_to_disk(chunks, rate, file, kind, "the sound")
        file.seek(0)
        shutil.copyfileobj(file, out)
    out.flush()


def _write_to_disk(
    chunks: Iterable[Floats], rate: int, file: IO[bytes], kind: Format, name: object
) -> None:
    _write(chunks, rate, file.fileno(), kind, name)
    # libsndfile hides a failure of its last write. What stopped that write also stops this one.
    size = os.lseek(file.fileno(), 0, os.SEEK_END)
    os.write(file.fileno(), b"\0")
    os.ftruncate(file.fileno(), size)


def _write(
    chunks: Iterable[Floats], rate: int, file: int | BinaryIO, kind: Format, name: object
) -> None:
    if kind.container == "MP3" and rate not in MP3_RATES:
        raise InputError(f"an MP3's sample rate is one of {', '.join(map(str, MP3_RATES))}")
    new = TELEPHONE_RATE if kind.encoding == "ULAW" else rate
    endian = "LITTLE" if kind.container == "RAW" else None
    try:
        with soundfile.SoundFile(
            file, "w", new, 1, kind.encoding, endian, kind.container, closefd=False
        ) as sound:
            for chunk in chunks:
                chunk = resample(chunk, rate, new).clip(-1, 1)
                if kind.container == "WAV" and sound.frames + len(chunk) > LONGEST_WAV:
                    raise InputError("a WAV file holds 4 GB at most: write FLAC instead")
                for start in range(0, len(chunk), RATE):  # Vorbis crashes on very long writes
                    sound.write(chunk[start : start + RATE])
    except soundfile.LibsndfileError as error:
        raise InputError(f"cannot write {name}: {error.error_string} Is the disk full?") from error
