"""An audio file of any length, a second at a time, through FFmpeg."""

import logging
from collections.abc import Generator, Iterator
from itertools import groupby
from pathlib import Path

import av
import numpy as np

from fastspeech2.audio.decoding import CONTAINERS, RATES, Decoded
from fastspeech2.errors import InputError

log = logging.getLogger(__name__)

OPTIONS = {
    "format_whitelist": f"{CONTAINERS},aiff,au,avi,nistsphere,voc,w64",
    "protocol_whitelist": "none",
}


def read_blocks(path: Path) -> Generator[Decoded, None, None]:
    """The rate and the channels may change, as in files that were joined end to end."""
    with path.open("rb") as data:
        try:
            with av.open(data, "r", container_options=OPTIONS, metadata_errors="ignore") as file:
                for (rate, *_), frames in groupby(_frames(file, path), _shape):
                    if rate not in RATES:
                        raise ValueError(rate)
                    # Interleaved, because PyAV crashes on more than seven separate planes.
                    to_floats = av.AudioResampler("flt", frame_size=rate)
                    for frame in frames:
                        yield from map(_decoded, to_floats.resample(frame))
                    yield from map(_decoded, to_floats.resample(None))
        except (av.FFmpegError, IndexError, OSError, ValueError) as error:
            raise InputError(f"{path} is unreadable: damaged, or not audio") from error


def _frames(file: av.container.InputContainer, path: Path) -> Iterator[av.AudioFrame]:
    damaged = 0
    for packet in file.demux(file.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            damaged += 1
    if damaged:
        log.warning("%s is partly damaged: what could be read of it is used", path)


def _shape(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.rate, frame.layout.name, frame.format.name


def _decoded(frame: av.AudioFrame) -> Decoded:
    channels = frame.to_ndarray().reshape(frame.samples, -1).astype(np.float32)
    return Decoded(np.nan_to_num(channels, posinf=0, neginf=0), frame.rate)
