"""Reading text files. The encoding is never guessed, since a wrong guess is spoken as gibberish."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO

from fastspeech2.errors import InputError

BYTE_ORDER_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),  # first: one begins as UTF-16's does
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8-sig": (codecs.BOM_UTF8,),
}
# Text has none of these. UTF-16 and ISO 2022 can be valid as UTF-8, and are then full of them.
CONTROL_CODES = re.compile(r"[\0-\x06\x0e\x10-\x19]|\x1b\$")
OR_NAME_IT = ", or name its encoding with --encoding"


def read_text(
    source: Path | BinaryIO,
    max_bytes: int,
    name: object = "standard input",
    encoding: str | None = None,
) -> str:
    if isinstance(source, Path):
        with source.open("rb") as file:
            return read_text(file, max_bytes, source, encoding)
    data = source.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{name} is larger than {max_bytes // 10**6} MB")
    return decode(data, name, encoding)


def read_unicode(source: Path | BinaryIO, max_bytes: int) -> str:
    """For JSON and TOML, which have no other encoding, so that `--encoding` does not apply."""
    try:
        return read_text(source, max_bytes)
    except InputError as error:
        raise InputError(str(error).removesuffix(OR_NAME_IT)) from error


def decode(data: bytes, name: object, encoding: str | None = None) -> str:
    """As its byte-order mark says, or else in `encoding`, which is UTF-8 by default."""
    marked = (codec for codec, marks in BYTE_ORDER_MARKS.items() if data.startswith(marks))
    codec = next(marked, encoding or "utf-8")
    try:
        if not codecs.lookup(codec).name.startswith("utf-8") and _is_utf8_beyond_ascii(data):
            raise InputError(
                f"{name} is UTF-8 text, not {codec.upper()}: save all the files as UTF-8, "
                "and leave out --encoding"
            )
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        raise _not_text(name, codec, error.object[: error.start].decode(codec)) from error
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{codec!r} is not an encoding, such as cp1252 or shift-jis") from error
    if code := CONTROL_CODES.search(text):
        remedy = f"remove the control code U+{ord(code[0][0]):04X}"
        raise _not_text(name, codec, text[: code.start()], remedy)
    return text


def _is_utf8_beyond_ascii(data: bytes) -> bool:
    """Text in another encoding is hardly ever this by chance."""
    try:
        return not data.isascii() and not CONTROL_CODES.search(data.decode())
    except UnicodeDecodeError:
        return False


def _not_text(
    name: object, codec: str, before: str, remedy: str = "save it as UTF-8"
) -> InputError:
    lines = re.split(r"\r\n?|\n", before)
    return InputError(
        f"{name} is not {codec.removesuffix('-sig').upper()} text at line {len(lines)}, "
        f"column {len(lines[-1]) + 1}: {remedy}{OR_NAME_IT}"
    )
