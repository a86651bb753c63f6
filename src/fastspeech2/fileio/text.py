"""Reading text files. The encoding is never guessed, since a wrong guess is spoken as gibberish."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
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
    name = source if isinstance(source, Path) else name
    return decode(read_bytes(source, max_bytes, name), name, encoding)


def read_bytes(source: Path | BinaryIO, max_bytes: int, name: object = "standard input") -> bytes:
    if isinstance(source, Path):
        with source.open("rb") as file:
            return read_bytes(file, max_bytes, source)
    data = source.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{name} is larger than {max_bytes // 10**6} MB")
    return data


def read_unicode(source: Path | BinaryIO, max_bytes: int) -> str:
    """For JSON and TOML, which have no other encoding, so that `--encoding` does not apply."""
    try:
        return read_text(source, max_bytes)
    except InputError as error:
        raise InputError(str(error).removesuffix(OR_NAME_IT)) from error


def decode(data: bytes, name: object, encoding: str | None = None) -> str:
    """As its byte-order mark says, or else in `encoding`, which is UTF-8 by default."""
    return "".join(decode_blocks([data], name, encoding))


def decode_blocks(blocks: Iterable[bytes], name: object, encoding: str | None) -> Iterator[str]:
    """`decode`, for bytes that are still arriving. A block may end within a character."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    marked = (codec for codec, marks in BYTE_ORDER_MARKS.items() if first.startswith(marks))
    codec = next(marked, None) or re.sub(
        r"(?i)^utf[-_]?(16|32)$", r"utf-\1-le", encoding or "utf-8"
    )
    line, column = 1, 1  # where the next block begins

    def not_text(before: str, remedy: str = "save it as UTF-8") -> InputError:
        where = "line {}, column {}".format(*_place_after(before, line, column))
        expected = codec.removesuffix("-sig").upper()
        return InputError(f"{name} is not {expected} text at {where}: {remedy}{OR_NAME_IT}")

    try:
        b" ".decode(codec, "ignore")  # refuses a codec that is not for text, such as hex
        decoder = codecs.getincrementaldecoder(codec)()
        is_utf8 = codecs.lookup(codec).name.startswith("utf-8")
        for block in chain([first], blocks, [b""]):
            if not is_utf8 and _is_utf8_beyond_ascii(block):
                raise InputError(
                    f"{name} is UTF-8 text, not {codec.upper()}: save all the files as UTF-8, "
                    "and leave out --encoding"
                )
            text = decoder.decode(block, final=not block)
            if code := CONTROL_CODES.search(text):
                remedy = f"remove the control code U+{ord(code[0][0]):04X}"
                raise not_text(text[: code.start()], remedy)
            line, column = _place_after(text, line, column)
            yield text
    except UnicodeDecodeError as error:
        raise not_text(error.object[: error.start].decode(codec, "replace")) from error
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{codec!r} is not an encoding, such as cp1252 or shift-jis") from error


def _is_utf8_beyond_ascii(data: bytes) -> bool:
    """Text in another encoding is hardly ever this by chance."""
    try:
        return not data.isascii() and not CONTROL_CODES.search(data.decode())
    except UnicodeDecodeError:
        return False


def _place_after(text: str, line: int, column: int) -> tuple[int, int]:
    """The line and column after a text that begins at the given ones."""
    breaks = text.count("\n") + text.count("\r") - text.count("\r\n")
    last_line = len(text) - max(text.rfind("\n"), text.rfind("\r"))
    return line + breaks, last_line if breaks else column + len(text)
