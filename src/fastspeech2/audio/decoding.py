"""Sound files to samples: by libsndfile, and by FFmpeg for what that cannot read."""

import os
import re
from importlib.util import find_spec
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile

from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError

SHORTEST = 0.05  # seconds
RATES = range(4000, 768_001)  # Hz
# These hold their own sound. A playlist would have FFmpeg open other files, or addresses.
CONTAINERS = "aac,amr,asf,caf,flac,matroska,mov,mp3,ogg,wav"


class Decoded(NamedTuple):
    channels: Floats  # [samples, channels]
    rate: int

    def mono(self) -> Floats:
        """What the channels share. Their mean would cancel opposite ones, and halve a lone one."""
        if self.channels.shape[1] == 1:
            return self.channels[:, 0]
        weights = np.linalg.eigh(np.cov(self.channels.T)).eigenvectors[:, -1]
        weights /= np.copysign(np.abs(weights).sum(), max(weights, key=abs))
        return self.channels @ weights.astype(np.float32)


def decode(path: str | os.PathLike[str], longest: int) -> Decoded:
    """By its content, whatever it is called. No more than `longest` seconds are decoded."""
    channels, rate = _decode(path, longest)
    if len(channels) < SHORTEST * rate:
        raise InputError(f"it is empty, or shorter than {SHORTEST} seconds")
    if len(channels) > longest * rate:
        raise InputError(f"it is too long: the limit is {longest} seconds")
    if not np.isfinite(channels).all():
        raise InputError("it has non-finite samples")
    return Decoded(channels, rate)


def duration(path: str | os.PathLike[str], longest: int) -> float:
    """In seconds, by decoding: a compressed file's header may only guess it.

    Counting stops soon after `longest`.
    """
    channels, rate = _decode(path, longest)
    return len(channels) / rate


def _decode(path: str | os.PathLike[str], longest: int) -> Decoded:
    with open(path, "rb", buffering=0) as data:
        if data.seekable() and not os.fstat(data.fileno()).st_size:
            raise InputError("it is empty")
        try:
            return _by_libsndfile(data, longest)
        except soundfile.SoundFileError:
            return _by_ffmpeg(data, longest)


def _by_libsndfile(data: BinaryIO, longest: int) -> Decoded:
    with soundfile.SoundFile(data.fileno(), closefd=False) as file:
        if file.format == "MP3" and find_spec("av"):
            raise soundfile.SoundFileError("it stops at an MP3's estimated end, which may be early")
        _check_rate(file.samplerate)
        # A WAV written to a pipe claims more bytes too, but with more digits than these.
        sizes = re.search(r"data : (\d{1,8}) \(should be (\d+)\)", file.extra_info)
        if sizes and 0 < int(sizes[2]) < 0.99 * int(sizes[1]):
            raise InputError("it is damaged: its end is cut off")
        channels = file.read(longest * file.samplerate + 1, "float32", always_2d=True)
        return Decoded(channels, file.samplerate)


def _by_ffmpeg(data: BinaryIO, longest: int) -> Decoded:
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
                if count > longest * rate:
                    break
        return Decoded(np.hstack(parts, dtype=np.float32).T, rate)
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise InputError("it is unreadable: damaged, or not audio") from error


def _check_rate(rate: int) -> int:
    if rate not in RATES:
        raise InputError(f"it is damaged: its sample rate is {rate} Hz")
    return rate
