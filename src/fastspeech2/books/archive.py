"""The zip archive of an EPUB, which may be damaged, locked, or made to fill the memory."""

import posixpath
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from lxml import etree

from fastspeech2.errors import InputError

MAX_MEMBER_BYTES = 30_000_000  # unpacked
MAX_READ_BYTES = 100_000_000  # of all the members that are read. Most pictures and fonts are not
MAX_COMPRESSION = 100  # a factor, for a member of more than MAX_UNCHECKED_BYTES. Prose has 3
MAX_UNCHECKED_BYTES = 2_000_000
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Archive:
    """Nothing is unpacked to the disk, so a member's name can lead nowhere."""

    def __init__(self, path: Path):
        self.path, self._read_bytes = path, 0
        self._file = path.open("rb")
        try:
            self._zip = zipfile.ZipFile(self._file)
        except ZIP_ERRORS as error:
            self.close()
            raise self.damaged("it is not a whole zip archive") from error
        members = self._zip.infolist()
        # Names are often written in other capitals than the book's own links have.
        self._members = {_folded(one.filename): one for one in members}
        self._members |= {one.filename: one for one in members}

    def close(self) -> None:
        self._file.close()

    def __contains__(self, name: str) -> bool:
        return name in self._members or _folded(name) in self._members

    def names(self) -> list[str]:
        return self._zip.namelist()

    def resolve(self, base: str, address: str) -> tuple[str, str]:
        """The member and the id that a link names, in the member `base`."""
        path, _, fragment = address.strip().partition("#")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(path)))
        name = name.lstrip("/") if path else base
        return self._member(name).filename if name in self else name, unquote(fragment)

    def check(self, names: list[str]) -> None:
        """Raise now if reading these members would pass a limit, or if any member is a bomb."""
        for one in self._zip.infolist():
            if one.file_size > max(MAX_UNCHECKED_BYTES, MAX_COMPRESSION * one.compress_size):
                raise InputError(
                    f"{self.path} looks like a zip bomb: {one.filename[:80]!r} unpacks to "
                    f"{one.file_size // 10**6:,} MB from {one.compress_size // 1000:,} kB"
                )
        self._check_total(sum(self._member(name).file_size for name in names))

    def read(self, name: str) -> bytes:
        member = self._member(name)
        if member.flag_bits & 1:
            raise InputError(f"{self.path} is locked with a password")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged(f"{name[:80]!r} is packed in a way that EPUB does not allow")
        if member.file_size > MAX_MEMBER_BYTES:
            raise InputError(
                f"{self.path} is too large: {name[:80]!r} has over {MAX_MEMBER_BYTES // 10**6} MB"
            )
        self._check_total(member.file_size)
        self._read_bytes += member.file_size
        try:
            with self._zip.open(member) as file:
                return file.read(member.file_size + 1)  # with no size, it unpacks all at once
        except ZIP_ERRORS as error:
            raise self.damaged(f"{name[:80]!r} cannot be unpacked") from error

    def xml(self, name: str) -> Any:
        """It expands no entity, and bears with a stray & or prefix as reading programs do."""
        parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
        try:
            root = etree.fromstring(_escaped(self.read(name).lstrip()), parser)
        except etree.XMLSyntaxError:
            root = None
        if root is None or parser.error_log.filter_from_fatals():
            raise self.damaged(f"{name[:80]!r} is not whole XML")
        return root

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self.path} is damaged, or is no EPUB: {cause}")

    def _member(self, name: str) -> zipfile.ZipInfo:
        if name not in self:
            raise self.damaged(f"{name[:80]!r} is missing")
        return self._members.get(name) or self._members[_folded(name)]

    def _check_total(self, more: int) -> None:
        if self._read_bytes + more > MAX_READ_BYTES:
            raise InputError(
                f"{self.path} is too large: its pages unpack to over {MAX_READ_BYTES // 10**6} MB"
            )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _escaped(xml: bytes) -> bytes:
    """Escape each & that begins none of XML's own entities, unless the XML is in UTF-16."""
    return (
        xml if b"\0" in xml[:4] else re.sub(rb"&(?!(?:amp|lt|gt|quot|apos|#\w+);)", b"&amp;", xml)
    )
