"""Sound as the bytes of one file, which can be sent before its end is made."""

import struct
from collections.abc import Iterator
from contextlib import closing, nullcontext
from fractions import Fraction
from typing import Literal, NamedTuple, cast

import av
import numpy as np

from fastspeech2.audio import files
from fastspeech2.audio.spectra import Floats
from fastspeech2.server.scheduler import Part, Steps, YieldPoint
from fastspeech2.speech.result import Speech

Format = Literal["mp3", "opus", "aac", "flac", "wav", "pcm", "ulaw"]

MEDIA_TYPES = {
    "mp3": "audio/mpeg",
    "opus": "audio/ogg",
    "aac": "audio/aac",
    "flac": "audio/flac",
    "wav": "audio/wav",
    "pcm": "audio/pcm",
}
COUNTED = ("wav", "flac")  # their headers give the length, and many programs depend on it
PART = 4  # seconds in one step


class Codec(NamedTuple):
    name: str
    options: dict[str, str]
    container: str
    container_options: dict[str, str]


CODECS = {
    "mp3": Codec(
        "libmp3lame", {"b": "96k", "compression_level": "7"}, "mp3", {"id3v2_version": "0"}
    ),
    "opus": Codec(
        "libopus", {"b": "48k", "compression_level": "5"}, "ogg", {"page_duration": "100000"}
    ),
    "aac": Codec("aac", {"b": "64k", "aac_coder": "fast"}, "adts", {}),
    "flac": Codec("flac", {}, "flac", {"metadata_header_padding": "0"}),
}


def encode(
    chunks: Iterator[YieldPoint | Speech], format: Format, rate: int, length: int = 0
) -> Steps:
    """length: in samples, which the COUNTED formats need."""
    compressor = _Compressor(CODECS[format], rate) if format in CODECS else None
    raw, is_first = "ulaw" if format == "ulaw" else "pcm", True
    with closing(compressor) if compressor else nullcontext():
        for chunk in chunks:
            if isinstance(chunk, YieldPoint):
                yield chunk
                continue
            for at in range(0, len(chunk.samples), PART * rate):
                samples = chunk.samples[at : at + PART * rate]
                data = compressor.add(samples) if compressor else files.encode(samples, rate, raw)
                if is_first and format in COUNTED:
                    data = _wav(rate, length) + data if format == "wav" else _counted(data, length)
                is_first = False
                yield Part(data, len(samples) / rate, None if at else chunk)
        if compressor:
            yield Part(compressor.finish())


def _wav(rate: int, length: int) -> bytes:
    """The header of 16-bit mono. Past 4 GB its sizes say "unknown"."""
    whole, data = (min(2 * length + more, 2**32 - 1) for more in (36, 0))
    layout = struct.pack("<IHHIIHH", 16, 1, 1, rate, 2 * rate, 2, 16)
    return struct.pack("<4sI8s20s4sI", b"RIFF", whole, b"WAVEfmt ", layout, b"data", data)


def _counted(flac: bytes, length: int) -> bytes:
    """The length is the last 36 bits of these, and an encoder that cannot rewind leaves it 0."""
    return flac[:18] + (int.from_bytes(flac[18:26]) | length).to_bytes(8) + flac[26:]


class _Pipe:
    """It cannot seek, so FFmpeg writes each byte once."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []

    def write(self, data: bytes) -> None:
        self.pieces.append(data)


class _Compressor:
    def __init__(self, codec: Codec, rate: int):
        self._pipe, self._rate, self._samples = _Pipe(), rate, 0
        options = codec.container_options | {"flush_packets": "1", "fflags": "bitexact"}
        self._file = av.open(self._pipe, "w", codec.container, container_options=options)
        rates = av.Codec(codec.name, "w").audio_rates or [rate]
        own = rate if rate in rates else max(rates)
        stream = self._file.add_stream(codec.name, own, codec.options, layout="mono")
        self._stream = cast(av.AudioStream, stream)
        self._file.start_encoding()

    def add(self, samples: Floats) -> bytes:
        pcm = np.frombuffer(files.encode(samples, self._rate, "pcm"), "<i2")
        frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
        frame.sample_rate, frame.time_base = self._rate, Fraction(1, self._rate)
        frame.pts, self._samples = self._samples, self._samples + len(samples)
        self._file.mux(self._stream.encode(frame))
        return self._written()

    def finish(self) -> bytes:
        self._file.mux(self._stream.encode(None))
        self.close()
        return self._written()

    def close(self) -> None:
        """Also if the client has left: PyAV may crash when the collector closes a file."""
        self._file.close()

    def _written(self) -> bytes:
        data, self._pipe.pieces = b"".join(self._pipe.pieces), []
        return data
