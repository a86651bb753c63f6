"""Text files, as people's editors save them."""

from bs4.dammit import UnicodeDammit

from fastspeech2.errors import InputError


def decode(data: bytes, name: object) -> str:
    """By its byte-order mark, or else as the first of these encodings that fits."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise InputError(f"{name} is not a text file: save it as UTF-8")
    return text
