"""Writing files so that a failure never costs what was there before."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from fastspeech2.errors import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


@contextmanager
def replacing(path: str | os.PathLike[str], durable: bool = False) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete.

    durable: complete on the disk too, so that it outlasts a laptop's battery.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(6).hex()}.part")
    check_writable(path)
    try:
        file = draft.open("x+b")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def on_full_disk(message: str) -> Iterator[None]:
    """A full disk becomes an InputError with this message, whichever file met it."""
    try:
        yield
    except (OSError, InputError) as error:
        causes = (one for one in (error, error.__cause__) if isinstance(one, OSError))
        if any(one.errno in (errno.ENOSPC, errno.EDQUOT) for one in causes):
            raise InputError(message) from error
        raise


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left, in a folder that no other is writing to."""
    for draft in folder.rglob(f".{'[0-9a-f]' * 12}.part"):
        draft.unlink()
