"""Audio files to samples, through libsndfile, or FFmpeg for what libsndfile cannot read."""

import os
import re
from importlib.util import find_spec
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile

from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError

MIN_SECONDS = 0.05
RATES = range(4000, 768_001)  # Hz
# These hold their own audio. A playlist would make FFmpeg open other files or URLs.
CONTAINERS = "aac,amr,asf,caf,flac,matroska,mov,mp3,ogg,wav"


class Decoded(NamedTuple):
    channels: Floats  # [samples, channels]
    rate: int

    def mono(self) -> Floats:
        """Mix by the first principal component: a mean would cancel opposite channels."""
        if self.channels.shape[1] == 1:
            return self.channels[:, 0]
        weights = np.linalg.eigh(np.cov(self.channels.T)).eigenvectors[:, -1]
        weights /= np.copysign(np.abs(weights).sum(), max(weights, key=abs))
        return self.channels @ weights.astype(np.float32)


def decode(path: str | os.PathLike[str], max_seconds: int) -> Decoded:
    """Decode by content, whatever the extension. A longer file is refused, and not read whole."""
    channels, rate = _decode(path, max_seconds)
    if len(channels) < MIN_SECONDS * rate:
        raise InputError(f"it is empty, or shorter than {MIN_SECONDS} seconds")
    if len(channels) > max_seconds * rate:
        raise InputError(f"it is too long: the limit is {max_seconds} seconds")
    if not np.isfinite(channels).all():
        raise InputError("it has non-finite samples")
    return Decoded(channels, rate)


def duration(path: str | os.PathLike[str], max_seconds: int) -> float:
    """Return the length in seconds, by decoding: a compressed file's header may only guess it.

    Counting stops soon after `max_seconds`.
    """
    channels, rate = _decode(path, max_seconds)
    return len(channels) / rate


def _decode(path: str | os.PathLike[str], max_seconds: int) -> Decoded:
    with open(path, "rb", buffering=0) as data:
        if data.seekable() and not os.fstat(data.fileno()).st_size:
            raise InputError("it is empty")
        try:
            return _by_libsndfile(data, max_seconds)
        except soundfile.SoundFileError:
            return _by_ffmpeg(data, max_seconds)


def _by_libsndfile(data: BinaryIO, max_seconds: int) -> Decoded:
    with soundfile.SoundFile(data.fileno(), closefd=False) as file:
        if file.format == "MP3" and find_spec("av"):
            raise soundfile.SoundFileError("it stops at an MP3's estimated end, which may be early")
        _check_rate(file.samplerate)
        # A WAV written to a pipe also claims too many bytes, but its claim has over 8 digits.
        sizes = re.search(r"data : (\d{1,8}) \(should be (\d+)\)", file.extra_info)
        if sizes and 0 < int(sizes[2]) < 0.99 * int(sizes[1]):
            raise InputError("it is damaged: its end is cut off")
        channels = file.read(max_seconds * file.samplerate + 1, "float32", always_2d=True)
        return Decoded(channels, file.samplerate)


def _by_ffmpeg(data: BinaryIO, max_seconds: int) -> Decoded:
    try:
        import av
    except ModuleNotFoundError as error:
        raise InputError(
            "it is not audio that libsndfile reads: for M4A, pip install av"
        ) from error

    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    to_floats, parts, count, rate = av.AudioResampler("fltp"), [], 0, 0
    try:
        data.seek(0)
        with av.open(data, "r", container_options=options, metadata_errors="ignore") as file:
            for frame in file.decode(audio=0):
                rate, count = _check_rate(frame.rate), count + frame.samples
                parts += [part.to_ndarray() for part in to_floats.resample(frame)]
                if count > max_seconds * rate:
                    break
        return Decoded(np.hstack(parts, dtype=np.float32).T, rate)
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise InputError("it is unreadable: damaged, or not audio") from error


def _check_rate(rate: int) -> int:
    if rate not in RATES:
        raise InputError(f"it is damaged: its sample rate is {rate} Hz")
    return rate
