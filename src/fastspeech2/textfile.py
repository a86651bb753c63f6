"""Text files, as people's editors save them."""

from charset_normalizer import from_bytes

from fastspeech2.errors import InputError

# Guessing among all code pages goes wrong on short English text, which is what this reads.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes, name: object) -> str:
    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{name} is not a text file: save it as UTF-8")
    return str(best)
