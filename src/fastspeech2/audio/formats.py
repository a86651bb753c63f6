"""The audio formats that Python, the command and the server write."""

import os
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from fastspeech2.errors import InputError

TELEPHONE_RATE = 8000  # Hz. Raw µ-law has no header, and every program assumes this rate
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
AAC_RATES = (*MP3_RATES, 64000, 88200, 96000)


class Libsndfile(NamedTuple):
    """An encoder of the base install, by soundfile's names."""

    container: str
    subtype: str


class FFmpeg(NamedTuple):
    """An encoder that needs PyAV, by FFmpeg's names."""

    codec: str
    options: dict[str, str]
    container: str
    container_options: dict[str, str]


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    media_type: str
    encoder: Libsndfile | FFmpeg
    stream_encoder: FFmpeg | None = None  # for streams, where `encoder` would have to rewind
    rates: tuple[int, ...] = ()  # Hz, if it does not take every rate
    header_has_length: bool = False

    def check_rate(self, rate: int) -> None:
        if self.rates and rate not in self.rates:
            rates = ", ".join(map(str, self.rates))
            raise InputError(f"an {self.name.upper()}'s sample rate is one of {rates}")


_FLAC = FFmpeg("flac", {}, "flac", {"metadata_header_padding": "0"})
_MP3 = FFmpeg("libmp3lame", {"b": "96k", "compression_level": "7"}, "mp3", {"id3v2_version": "0"})
_OPUS = FFmpeg(
    "libopus", {"b": "48k", "compression_level": "5"}, "ogg", {"page_duration": "100000"}
)
_AAC = FFmpeg("aac", {"b": "64k", "aac_coder": "fast"}, "adts", {})
_TABLE = [
    Format("wav", ("wav",), "audio/wav", Libsndfile("WAV", "PCM_16"), header_has_length=True),
    Format(
        "flac", ("flac",), "audio/flac", Libsndfile("FLAC", "PCM_16"), _FLAC, header_has_length=True
    ),
    Format("ogg", ("ogg",), "audio/ogg", Libsndfile("OGG", "VORBIS")),
    Format("mp3", ("mp3",), "audio/mpeg", Libsndfile("MP3", "MPEG_LAYER_III"), _MP3, MP3_RATES),
    Format("opus", ("opus", "ogg"), "audio/ogg", _OPUS),
    Format("aac", ("aac",), "audio/aac", _AAC, rates=AAC_RATES),
    Format("pcm", ("pcm", "raw"), "audio/pcm", Libsndfile("RAW", "PCM_16")),
    Format("ulaw", ("ulaw", "raw"), "audio/basic", Libsndfile("RAW", "ULAW")),
]
FORMATS = {format.name: format for format in _TABLE}


def choose(name: str | None, path: str | os.PathLike[str] | None = None) -> Format:
    """Return the named format, or else the first that has the path's extension, or else WAV."""
    if name is not None and name not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {name!r}")
    extension = Path(path or "").suffix.lower()[1:]
    matches = [format.name for format in _TABLE if extension in format.extensions]
    if (name, extension) == ("ulaw", "wav"):
        return replace(FORMATS["ulaw"], encoder=Libsndfile("WAV", "ULAW"))
    if name and extension in FORMATS and name not in matches:
        raise InputError(f"cannot write {path}: that is no name for {name}")
    if path and not name and not matches:
        raise InputError(f"cannot write {path}: its name must end in .{', .'.join(FORMATS)}")
    format = FORMATS[name or next(iter(matches), "wav")]
    if isinstance(format.encoder, FFmpeg) and not find_spec("av"):
        raise InputError(f"writing {format.name} needs PyAV: pip install av")
    return format
