"""Audio files to samples, through libsndfile, or FFmpeg for what libsndfile cannot read."""

import logging
import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from importlib.util import find_spec
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, NoReturn

import numpy as np
import soundfile

from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError

log = logging.getLogger(__name__)

MIN_SECONDS = 0.05
RATES = range(4000, 768_001)  # Hz
# These hold their own audio. A playlist would make FFmpeg open other files or URLs.
CONTAINERS = "aac,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,nistsphere,ogg,voc,w64,wav"
UNREADABLE = "unreadable: damaged, or not audio"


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


def sample_rate(path: Path) -> int:
    """Without decoding the whole file."""
    with path.open("rb", buffering=0) as data, suppress(soundfile.SoundFileError):
        return int(soundfile.info(data).samplerate)
    return _decode(path, 1).rate


def read_blocks(path: Path) -> Generator[Decoded, None, None]:
    """A file of any length, a second at a time. Its damaged parts are passed over.

    The rate and the channels may change, as in files that were joined end to end.
    """
    damage: list[None] = []
    with path.open("rb") as data, closing(_blocks(data, lambda: damage.append(None))) as blocks:
        try:
            for channels, rate in blocks:
                yield Decoded(np.nan_to_num(channels, posinf=0, neginf=0), rate)
        except InputError as error:
            raise InputError(f"{path} is {UNREADABLE}") from error
    if damage:
        log.warning("%s is partly damaged: what could be read of it is used", path)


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
    def refuse() -> NoReturn:
        raise InputError(f"it is {UNREADABLE}")

    if not find_spec("av"):
        raise InputError("it is not audio that libsndfile reads: for M4A, pip install av")
    with closing(_blocks(data, refuse)) as blocks:
        parts = [*islice(blocks, max_seconds + 1)]
    if len({(part.rate, part.channels.shape[1]) for part in parts}) != 1:
        refuse()
    rate = parts[0].rate
    return Decoded(np.vstack([part.channels for part in parts])[: max_seconds * rate + 1], rate)


def _blocks(data: BinaryIO, on_damage: Callable[[], None]) -> Generator[Decoded, None, None]:
    """Of one second each, through FFmpeg."""
    import av

    def frames(file: av.container.InputContainer) -> Iterator[av.AudioFrame]:
        for packet in file.demux(file.streams.audio[0]):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                on_damage()

    options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "none"}
    # Before version 19, PyAV fails on a tag that is not UTF-8, unless it has this argument.
    tags: dict[str, Any] = (
        {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    )
    try:
        data.seek(0)
        with av.open(data, "r", container_options=options, **tags) as file:
            alike = groupby(frames(file), lambda x: (x.rate, x.layout.name, x.format.name))
            for (rate, *_), group in alike:
                # Interleaved, because PyAV crashes on more than seven separate planes.
                to_floats = av.AudioResampler("flt", frame_size=_check_rate(rate))
                for block in chain.from_iterable(map(to_floats.resample, chain(group, [None]))):
                    channels = block.to_ndarray().reshape(block.samples, -1)
                    yield Decoded(channels.astype(np.float32), rate)
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise InputError(f"it is {UNREADABLE}") from error


def _check_rate(rate: int) -> int:
    if rate not in RATES:
        raise InputError(f"it is damaged: its sample rate is {rate} Hz")
    return rate
