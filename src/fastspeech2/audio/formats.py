"""The audio formats that Python, the command and the server write."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, Self

from fastspeech2.errors import InputError

TELEPHONE_RATE = 8000  # Hz. Raw µ-law has no header, and every program assumes this rate
MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
AAC_RATES = (*MP3_RATES, 64000, 88200, 96000)
CD_RATE = 44100  # Hz, which has room for the high bitrates
MP3_BITRATES = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)  # kbit/s
HIGH_BITRATE = 96  # kbit/s
HIGH_VORBIS_COMPRESSION = 0.1  # which gives about 90 kbit/s


class Libsndfile(NamedTuple):
    """An encoder of the base install, by soundfile's names."""

    container: str
    subtype: str
    compression_level: float | None = None  # from 0 to 1. None is libsndfile's default


class FFmpeg(NamedTuple):
    """An encoder that needs PyAV, by FFmpeg's names."""

    codec: str
    options: dict[str, str]
    container: str
    container_options: dict[str, str]


class ChapterMark(NamedTuple):
    title: str
    start: float  # seconds
    end: float


class Tags(NamedTuple):
    title: str = ""
    artist: str = ""
    album: str = ""
    track: str = ""  # such as "3/12"
    genre: str = ""
    cover: bytes = b""  # a JPEG or a PNG
    chapters: tuple[ChapterMark, ...] = ()

    def texts(self) -> dict[str, str]:
        return {key: one for key, one in self._asdict().items() if one and isinstance(one, str)}


NO_TAGS = Tags()


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    media_type: str
    encoder: Libsndfile | FFmpeg
    stream_encoder: FFmpeg | None = None  # for streams, where `encoder` would have to rewind
    rates: tuple[int, ...] = ()  # Hz, if it does not take every rate
    header_has_length: bool = False
    bitrates: Sequence[int] = ()  # kbit/s, if one can be chosen
    bitrate: int = 0
    is_bitrate_given: bool = False  # if not, it gives way to a low sample rate

    def check_rate(self, rate: int) -> None:
        if self.rates and rate not in self.rates:
            rates = ", ".join(map(str, self.rates))
            raise InputError(f"an {self.name.upper()}'s sample rate is one of {rates}")

    @property
    def codec(self) -> str | None:
        """FFmpeg's name of its encoder, if FFmpeg can write it."""
        encoder = self.stream_encoder or self.encoder
        return encoder.codec if isinstance(encoder, FFmpeg) else None

    def at(self, bitrate: int | None) -> Self:
        """The format at a bitrate in kbit/s. None keeps its default."""
        if bitrate is None:
            return self
        if not self.bitrates:
            *others, last = (format.name for format in _TABLE if format.bitrates)
            raise InputError(f"{self.name} takes no bitrate: {', '.join(others)} and {last} do")
        if bitrate not in self.bitrates:
            low, *_, high = self.bitrates
            allowed = f"one of {', '.join(map(str, self.bitrates))}"
            allowed = f"from {low} to {high}" if isinstance(self.bitrates, range) else allowed
            raise InputError(f"the bitrate of {self.name} must be {allowed} kbit/s, not {bitrate}")
        return replace(self, bitrate=int(bitrate), is_bitrate_given=True)

    def at_high_quality(self) -> Self:
        """A lossy format with less noise than at its default bitrate."""
        if self.name == "ogg":
            return replace(self, encoder=Libsndfile("OGG", "VORBIS", HIGH_VORBIS_COMPRESSION))
        return replace(self, bitrate=HIGH_BITRATE) if self.bitrates else self

    def max_bitrate(self, rate: int) -> int:
        """The most kbit/s that the codec can spend on samples at this rate."""
        if self.name == "mp3":
            return 64 if rate < 16000 else 160 if rate < 32000 else 320
        return 6 * rate // 1000 if self.codec == "aac" else self.bitrate

    def file_rate(self, rate: int) -> int:
        """The sample rate at which audio of this rate is stored."""
        if self.name == "ulaw":
            return TELEPHONE_RATE
        return CD_RATE if self.is_bitrate_given and self.bitrate > self.max_bitrate(rate) else rate

    def file_bitrate(self, rate: int) -> int:
        return min(self.bitrate, self.max_bitrate(self.file_rate(rate)))


_FLAC = FFmpeg("flac", {}, "flac", {"metadata_header_padding": "0"})
_MP3 = FFmpeg("libmp3lame", {"compression_level": "7"}, "mp3", {"id3v2_version": "0"})
_OPUS = FFmpeg("libopus", {"compression_level": "5"}, "ogg", {"page_duration": "100000"})
# These two of AAC's tools take time, and can raise a peak by decibels.
_ADTS = FFmpeg("aac", {"aac_coder": "fast", "aac_pns": "0", "aac_tns": "0"}, "adts", {})
_AAC = Format(
    "aac", ("aac",), "audio/aac", _ADTS, rates=AAC_RATES, bitrates=range(32, 257), bitrate=64
)
_M4A = replace(
    _AAC,
    name="m4a",
    extensions=("m4a",),
    media_type="audio/mp4",
    encoder=_ADTS._replace(container="mp4", container_options={"brand": "M4A "}),
    stream_encoder=_ADTS._replace(
        container="mp4", container_options={"movflags": "delay_moov", "frag_duration": "500000"}
    ),
)
_TABLE = [
    Format("wav", ("wav",), "audio/wav", Libsndfile("WAV", "PCM_16"), header_has_length=True),
    Format(
        "flac", ("flac",), "audio/flac", Libsndfile("FLAC", "PCM_16"), _FLAC, header_has_length=True
    ),
    Format("ogg", ("ogg",), "audio/ogg", Libsndfile("OGG", "VORBIS")),
    Format(
        "mp3",
        ("mp3",),
        "audio/mpeg",
        Libsndfile("MP3", "MPEG_LAYER_III"),
        _MP3,
        MP3_RATES,
        bitrates=MP3_BITRATES,
        bitrate=96,
    ),
    Format("opus", ("opus", "ogg"), "audio/ogg", _OPUS, bitrates=range(24, 257), bitrate=48),
    _AAC,
    _M4A,
    replace(
        _M4A,
        name="m4b",
        extensions=("m4b",),
        encoder=_ADTS._replace(container="mp4", container_options={"brand": "M4B "}),
    ),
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
    if format.name == "mp3" and find_spec("av"):  # four times as fast as libsndfile's settings
        return replace(format, encoder=_MP3._replace(container_options={"id3v2_version": "3"}))
    return format
