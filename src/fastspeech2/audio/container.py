"""Writing a file through FFmpeg: its track of audio, its tags, its cover and its chapters."""

import io
import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import IO, Any, cast

import av
import numpy as np
from numpy.typing import NDArray

from fastspeech2.audio.formats import ChapterMark, FFmpeg, Tags

WITH_COVER = ("mp3", "mp4", "flac")  # containers
PNG_SIGNATURE = b"\x89PNG"


class Container:
    """Mono audio is either encoded into it, or copied in from files of the same codec."""

    def __init__(self, file: IO[bytes], encoder: FFmpeg, rate: int, bitrate: int, tags: Tags):
        """rate: of the file. bitrate: in kbit/s, or 0 for a lossless codec."""
        self._sink, self._position = _Sink(file), 0
        options = {"fflags": "+bitexact"} | encoder.container_options
        options["flush_packets"] = "0" if file.seekable() else "1"
        if encoder.container == "adts" and any(tags):
            options["write_id3v2"] = "1"
        self._file = av.open(self._sink, "w", encoder.container, container_options=options)
        rates = av.Codec(encoder.codec, "w").audio_rates or [rate]
        codec_rate = rate if rate in rates else max(rates)  # FFmpeg resamples to it
        settings = encoder.options | ({"b": f"{bitrate}k"} if bitrate else {})
        track = self._file.add_stream(encoder.codec, codec_rate, settings, layout="mono")
        self._track = cast(av.AudioStream, track)
        # PyAV 19's FFmpeg spreads the encoder's delay over two packets, and yet takes an MP3's
        # header from the first alone. Players would then start 529 samples early.
        major, *_ = av.library_versions["libavcodec"]
        self._splits_delay = encoder.codec == "libmp3lame" and major >= 63
        texts = tags.texts()
        if options.get("brand") == "M4B ":
            texts["media_type"] = "2"  # by which Apple's players know to keep the listener's place
        self._file.metadata.update(texts)
        cover = self._add_cover(tags.cover) if encoder.container in WITH_COVER else []
        if encoder.container == "ogg":
            self._file.metadata.update(_chapter_comments(tags.chapters))
        elif tags.chapters:
            self._file.set_chapters([_chapter(*one) for one in enumerate(tags.chapters)])
        self._file.start_encoding()
        self._mux(cover)

    def encode(self, pcm: NDArray[np.int16], rate: int) -> None:
        if len(pcm):
            frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
            frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
            frame.pts, self._position = self._position, self._position + len(pcm)
            self._mux(self._track.encode(frame))

    def copy(self, path: Path) -> None:
        """Append a file's packets. They last `stored_samples`, with the codec's padding."""
        track, mux = self._track, self._file.mux_one
        size, time_base = track.codec_context.frame_size, Fraction(1, track.codec_context.rate)
        delay = size if track.name == "aac" else 0  # MP4 tells players to skip what lies before 0
        for packet in _packets(path):
            packet.stream, packet.time_base, packet.duration = track, time_base, size
            packet.pts = packet.dts = self._position - delay
            self._position += size
            mux(packet)
        self._sink.check()

    def finish(self) -> None:
        self._mux(self._track.encode(None))
        self.close()
        self._sink.check()

    def close(self) -> None:
        """Free the encoder, finished or not. PyAV may crash if the garbage collector does it."""
        self._file.close()

    def _mux(self, packets: Iterable[Any]) -> None:
        for packet in packets:
            if self._splits_delay and packet.stream is self._track:
                skip, self._splits_delay = packet.get_sidedata("skip_samples"), False
                skip.update(struct.pack("<I", -packet.pts) + bytes(skip)[4:])
                packet.set_sidedata(skip)
            self._file.mux_one(packet)
        self._sink.check()

    def _add_cover(self, image: bytes) -> list[Any]:
        if not image:
            return []
        codec = "png" if image.startswith(PNG_SIGNATURE) else "mjpeg"
        with av.open(io.BytesIO(image), "r", "png_pipe" if codec == "png" else "jpeg_pipe") as file:
            stream = self._file.add_stream_from_template(file.streams.video[0], opaque=True)
        stream.disposition = av.stream.Disposition.attached_pic
        stream.metadata["comment"] = "Cover (front)"
        packet = av.Packet(image)
        packet.stream, packet.pts, packet.dts = stream, 0, 0
        return [packet]


def stored_samples(path: Path) -> int:
    """The length of an MP3 or an ADTS file in whole packets."""
    with av.open(path) as file:
        size = file.streams.audio[0].codec_context.frame_size
    return size * sum(1 for _ in _packets(path))


def _chapter(number: int, mark: ChapterMark) -> Any:
    times = {"start": round(mark.start * 1000), "end": round(mark.end * 1000)}
    return {"id": number, "time_base": Fraction(1, 1000), "metadata": {"title": mark.title}} | times


def _chapter_comments(marks: Iterable[ChapterMark]) -> Iterator[tuple[str, str]]:
    """FFmpeg would write these itself, but it rounds their seconds up."""
    for number, (title, start, _) in enumerate(marks):
        minutes, milliseconds = divmod(round(start * 1000), 60_000)
        yield (
            f"CHAPTER{number:03}",
            f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}",
        )
        yield f"CHAPTER{number:03}NAME", title


def _packets(path: Path) -> Iterator[Any]:
    with av.open(path) as file:
        yield from (packet for packet in file.demux(audio=0) if packet.size)


class _Sink:
    """Keeps a failed write for `check` to raise. PyAV would print it, or lose it while closing."""

    def __init__(self, file: IO[bytes]):
        self._file = file
        self._error: BaseException | None = None
        self.seekable, self.tell = file.seekable, file.tell

    def write(self, data: bytes) -> int:
        self._try(self._file.write, data)
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._try(self._file.seek, offset, whence)
        return self._file.tell()

    def check(self) -> None:
        if self._error:
            raise self._error

    def _try(self, action: Any, *arguments: object) -> None:
        try:
            action(*arguments)
        except BaseException as error:  # Ctrl-C too
            self._error = self._error or error
