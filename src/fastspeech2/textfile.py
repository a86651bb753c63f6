"""Text files, as people's editors save them."""

from charset_normalizer import from_bytes

from fastspeech2.errors import InputError

# Guessing among all code pages goes wrong on short English text, which is what this reads.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes, name: object) -> str:
    best = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0).best()
    if best is None:
        raise InputError(f"{name} is not a text file")
    return str(best)
