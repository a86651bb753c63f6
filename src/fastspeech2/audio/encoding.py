"""Samples to encoded bytes: as a whole file, or as a stream that is sent while it is made."""

import io
import struct
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Protocol, cast

import numpy as np
import soundfile
from numpy.typing import NDArray

from fastspeech2.audio.formats import FORMATS, NO_TAGS, FFmpeg, Format, Libsndfile, Tags
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE, Floats
from fastspeech2.errors import InputError

if TYPE_CHECKING:
    from fastspeech2.audio.container import Container

MAX_WAV_SAMPLES = 24 * 3600 * RATE  # just under the 4 GB that its header can count
MAX_WRITE_SAMPLES = RATE  # libsndfile's Vorbis encoder crashes on very long writes


class StreamEncoder(Protocol):
    """Encodes one file in order, and never goes back to change a byte."""

    def add(self, samples: Floats) -> bytes:
        """Encode more samples, and return the bytes that are ready."""

    def finish(self) -> bytes:
        """Return the rest of the file."""

    def close(self) -> None:
        """Free the encoder, finished or not. PyAV may crash if the garbage collector does it."""


def open_stream(format: Format, rate: int, length: int = 0) -> StreamEncoder:
    """length: of the whole audio in samples, for a format whose header has it. 0 is unknown."""
    format.check_rate(rate)
    encoder = format.stream_encoder or format.encoder
    if isinstance(encoder, FFmpeg):
        return _FFmpegStream(format, encoder, rate, length)
    if encoder.container == "OGG":
        return _OggStream(encoder, rate)
    if encoder == FORMATS["wav"].encoder:
        return _RawStream(FORMATS["pcm"], rate, _wav_header(rate, length))
    if encoder.container == "RAW":
        return _RawStream(format, rate)
    raise ValueError(f"{format.name} cannot be streamed: its encoder has to rewind")


def stream(chunks: Iterable[Floats], rate: int, format: Format) -> Generator[bytes, None, None]:
    """Yield the bytes of each chunk as it comes. A header gives the length as unknown."""
    with closing(open_stream(format, rate)) as encoder:
        yield from map(encoder.add, chunks)
        yield encoder.finish()


def encode(samples: Floats, rate: int, format: Format) -> bytes:
    """Return a whole file."""
    if format.name == "pcm":
        return _pcm(samples).tobytes()
    write_seekable([samples], rate, format, file := io.BytesIO())
    return file.getvalue()


def write_seekable(
    chunks: Iterable[Floats], rate: int, format: Format, file: IO[bytes], tags: Tags = NO_TAGS
) -> None:
    """Write a file, which the encoder may rewind to complete its header."""
    format.check_rate(rate)
    encoder, file_rate = format.encoder, format.file_rate(rate)
    if format.name == "flac" and tags.cover and format.stream_encoder:  # libsndfile writes none
        encoder = format.stream_encoder
    if isinstance(encoder, FFmpeg):
        with closing(
            open_container(file, replace(format, encoder=encoder), rate, tags)
        ) as container:
            for chunk in chunks:
                container.encode(_pcm(chunk), rate)
            container.finish()
        return
    settings = _constant_bitrate(format, rate) if format.name == "mp3" else {}
    target = file if isinstance(file, io.BytesIO) else file.fileno()
    with _open(target, encoder, file_rate, **settings) as sound:
        for key, text in tags.texts().items() if encoder.container != "RAW" else ():
            setattr(sound, "tracknumber" if key == "track" else key, text)
        for chunk in chunks:
            _append(sound, resample(chunk, rate, file_rate))


def open_container(file: IO[bytes], format: Format, rate: int, tags: Tags = NO_TAGS) -> "Container":
    """For a format whose encoder is FFmpeg's."""
    from fastspeech2.audio.container import Container  # PyAV is optional, and slow to import

    encoder = cast(FFmpeg, format.encoder)
    return Container(file, encoder, format.file_rate(rate), format.file_bitrate(rate), tags)


def _constant_bitrate(format: Format, rate: int) -> dict[str, object]:
    """libsndfile takes an MP3's bitrate as a share of the way from the highest to the lowest."""
    highest = format.max_bitrate(format.file_rate(rate))
    lowest = 32 if highest == max(format.bitrates) else 8
    level = min((highest - format.file_bitrate(rate)) / (highest - lowest), 0.99)
    return {"bitrate_mode": "CONSTANT", "compression_level": level}


def _open(
    file: int | io.BytesIO, encoder: Libsndfile, rate: int, **settings: object
) -> soundfile.SoundFile:
    endian = "LITTLE" if encoder.container == "RAW" else None
    settings.setdefault("compression_level", encoder.compression_level)
    return soundfile.SoundFile(
        file, "w", rate, 1, encoder.subtype, endian, encoder.container, closefd=False, **settings
    )


def _append(sound: soundfile.SoundFile, samples: Floats) -> None:
    if sound.format == "WAV" and sound.frames + len(samples) > MAX_WAV_SAMPLES:
        raise InputError("a WAV file holds 4 GB at most: write FLAC instead")
    for start in range(0, len(samples), MAX_WRITE_SAMPLES):
        sound.write(samples[start : start + MAX_WRITE_SAMPLES].clip(-1, 1))


def _pcm(samples: Floats) -> NDArray[np.int16]:
    """The 16-bit samples that libsndfile would write, which takes several times as long."""
    scaled = samples.clip(-1, 1 - 2**-16)
    scaled *= 2**31
    whole = np.rint(scaled, out=scaled).astype(np.int32)
    whole >>= 16
    return whole.astype("<i2")


class _Buffer(io.BytesIO):
    """Holds an encoder's output until it is sent."""

    def seekable(self) -> bool:
        return False  # so FFmpeg writes each byte once

    def drain(self) -> bytes:
        data = self.getvalue()
        self.truncate(self.seek(0))
        return data


class _RawStream:
    def __init__(self, format: Format, rate: int, header: bytes = b""):
        self._format, self._rate, self._header = format, rate, header

    def add(self, samples: Floats) -> bytes:
        return self.finish() + encode(samples, self._rate, self._format)

    def finish(self) -> bytes:
        header, self._header = self._header, b""
        return header

    def close(self) -> None:
        pass


class _OggStream:
    def __init__(self, encoder: Libsndfile, rate: int):
        self._buffer = _Buffer()
        self._sound = _open(self._buffer, encoder, rate)

    def add(self, samples: Floats) -> bytes:
        _append(self._sound, samples)
        return self._buffer.drain()

    def finish(self) -> bytes:
        self.close()
        return self._buffer.drain()

    def close(self) -> None:
        self._sound.close()


class _FFmpegStream:
    def __init__(self, format: Format, encoder: FFmpeg, rate: int, length: int):
        self._buffer, self._rate = _Buffer(), rate
        self._flac_length = length if encoder.container == "flac" else 0  # until it is written
        self._container = open_container(self._buffer, replace(format, encoder=encoder), rate)

    def add(self, samples: Floats) -> bytes:
        self._container.encode(_pcm(samples), self._rate)
        data, length, self._flac_length = self._buffer.drain(), self._flac_length, 0
        return _with_flac_length(data, length) if length else data

    def finish(self) -> bytes:
        self._container.finish()
        return self._buffer.drain()

    def close(self) -> None:
        self._container.close()


def _wav_header(rate: int, length: int) -> bytes:
    """For 16-bit mono. With no length or past 4 GB, its sizes take the value for "unknown"."""
    riff_size, data_size = (min(2 * (length or 2**32) + extra, 2**32 - 1) for extra in (36, 0))
    layout = struct.pack("<IHHIIHH", 16, 1, 1, rate, 2 * rate, 2, 16)
    return struct.pack("<4sI8s20s4sI", b"RIFF", riff_size, b"WAVEfmt ", layout, b"data", data_size)


def _with_flac_length(flac: bytes, length: int) -> bytes:
    """Fill in the last 36 bits of bytes 18 to 25, which FFmpeg leaves 0 if it cannot rewind."""
    return flac[:18] + (int.from_bytes(flac[18:26]) | length).to_bytes(8) + flac[26:]
