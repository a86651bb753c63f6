"""Text files, as people's editors save them."""

from pathlib import Path
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from fastspeech2.errors import InputError


def read_text(source: Path | BinaryIO, largest: int, name: object = "standard input") -> str:
    """largest: in bytes."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            return read_text(file, largest, source)
    data = source.read(largest + 1)
    if len(data) > largest:
        raise InputError(f"{name} is larger than {largest // 10**6} MB")
    return decode(data, name)


def decode(data: bytes, name: object) -> str:
    """By its byte-order mark, or else as the first of these encodings that fits."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{name} is not a text file: save it as UTF-8")
    return text
