"""Writing files so that a failure never costs what was there before."""

import errno
import logging
import os
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from fastspeech2.errors import InputError

if sys.platform != "win32":
    import fcntl

log = logging.getLogger(__name__)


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
    """A draft to write, which takes the place of `path` only once it is complete.

    durable: complete on the disk too, so that it survives a power cut.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))
    with ExitStack() as locks:
        try:
            draft, file = _new_draft(target, locks)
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
            _replace(draft, target, path)
        except BaseException as error:
            draft.unlink(missing_ok=True)
            if isinstance(error, OSError) and error.errno and not error.filename:
                error.filename = path  # a failed write does not say which file it was
            raise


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


@contextmanager
def unless_open(path: Path, action: str = "replace") -> Iterator[None]:
    """Turns a denied access into a warning, for a file that the program can go on without.

    Windows will not replace or delete a file that another program, such as a player, has open.
    """
    try:
        yield
    except (PermissionError, InputError) as error:
        if not any(isinstance(one, PermissionError) for one in (error, error.__cause__)):
            raise
        log.warning("cannot %s %s: another program may have it open", action, path)


def remove_drafts(folder: Path) -> None:
    """Removes all the drafts that killed processes left in a folder and below it."""
    for draft in folder.rglob(f".{'[0-9a-f]' * 12}.part"):
        _remove_if_abandoned(draft)


def _new_draft(target: Path, locks: ExitStack) -> tuple[Path, BinaryIO]:
    """Its name follows from the target's, so the next writer finds what a killed one left."""
    for number in count():  # above 0 only while others write the same file
        draft = target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}{number:04x}.part")
        _remove_if_abandoned(draft)
        with suppress(FileExistsError):
            file = draft.open("x+b")
            try:
                locks.enter_context(_lock(draft, file))
            except (BlockingIOError, FileNotFoundError):  # another writer is removing it
                file.close()
                continue
            break
    return draft, file


def _remove_if_abandoned(draft: Path) -> None:
    with suppress(OSError), ExitStack() as locks:
        with open(os.open(draft, os.O_RDWR), "rb") as file:
            locks.enter_context(_lock(draft, file))
        draft.unlink()


@contextmanager
def _lock(draft: Path, file: BinaryIO) -> Iterator[None]:
    """Marks a draft as in use, even once `file` is closed. A process's locks die with it."""
    with ExitStack() as stack:
        if sys.platform != "win32":  # Windows itself refuses to delete an open file
            stack.callback(os.close, descriptor := os.dup(file.fileno()))
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if isinstance(error, BlockingIOError):  # other errors: this disk has no locks
                    raise
            if not os.path.samestat(os.fstat(descriptor), draft.stat()):
                raise FileNotFoundError(draft)
        yield


def _replace(draft: Path, target: Path, name: object) -> None:
    try:
        draft.replace(target)
    except PermissionError as error:
        raise InputError(f"cannot replace {name}: is it open in another program?") from error
