"""An EPUB's cover, as the JPEG or PNG that audio files can hold."""

import base64
import io
import re
from contextlib import suppress
from importlib.util import find_spec

from fastspeech2.books.archive import Archive
from fastspeech2.errors import InputError, input_log

# A page or an SVG that only shows the picture.
PICTURE_LINK = re.compile(rb"""<(?:img|image)\b[^<>]*?\b(?:src|href)=["']([^"']+)""")
PICTURE_FORMATS = "jpeg_pipe,png_pipe,gif,gif_pipe,webp_pipe"
MAX_PIXELS = 40_000_000


def find(archive: Archive, names: list[str]) -> bytes:
    """From the first of these members that gives a picture. Without PyAV, no file can hold one."""
    if not find_spec("av"):
        return b""
    for name in names:
        with suppress(InputError, ValueError):
            if picture := _as_jpeg_or_png(_picture(archive, name)):
                return picture
    if names:
        input_log.warning("the book's cover is no picture that an audio file can hold")
    return b""


def _picture(archive: Archive, name: str) -> bytes:
    data = archive.read(name)
    if not (
        data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and (link := PICTURE_LINK.search(data))
    ):
        return data
    if link[1].startswith(b"data:"):
        return base64.b64decode(link[1].partition(b",")[2])
    return archive.read(archive.resolve(name, link[1].decode())[0])


def _as_jpeg_or_png(data: bytes) -> bytes:
    import av

    options = {"format_whitelist": PICTURE_FORMATS, "protocol_whitelist": "none"}
    limits = {"max_pixels": str(MAX_PIXELS)}
    try:
        with av.open(io.BytesIO(data), "r", options=limits, container_options=options) as file:
            decoder = file.streams.video[0].codec_context
            if not 0 < decoder.width * decoder.height <= MAX_PIXELS:
                return b""
            if decoder.name in ("mjpeg", "png"):
                return data
            frame = next(file.decode(video=0)).reformat(format="rgb24")
        encoder = av.CodecContext.create("png", "w")
        encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, "rgb24"
        return b"".join(map(bytes, encoder.encode(frame) + encoder.encode(None)))
    except (av.FFmpegError, IndexError, StopIteration):
        return b""
