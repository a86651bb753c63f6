"""Writing files so that a failure never costs what was there before."""

import errno
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from fastspeech2.errors import InputError
from fastspeech2.fileio.drafts import Drafts

log = logging.getLogger(__name__)

STDIN, STDOUT = 0, 1  # descriptors

_drafts: ContextVar[Drafts | None] = ContextVar("drafts", default=None)


def identity(path: str | os.PathLike[str] | int) -> object:
    """What is equal for all the names and descriptors of one file, even one yet to be written."""
    with suppress(OSError):
        if (found := os.stat(path)).st_ino:  # some network disks give none
            return found.st_dev, found.st_ino
    return path if isinstance(path, int) else os.path.realpath(path).casefold()


def check_apart(inputs: Iterable[str], outputs: Iterable[str]) -> None:
    """No output may take the place of an input, of standard input, or of another output."""
    sources: list[str | int] = [*inputs, STDIN]
    taken = {identity(path) for path in sources if os.path.isfile(path)}
    for path in outputs:
        if (file := identity(STDOUT if path == "-" else path)) in taken:
            name = "standard output" if path == "-" else path
            raise InputError(f"cannot write {name}: this command uses it for something else")
        taken.add(file)


def check_writable(path: str | os.PathLike[str]) -> None:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


@contextmanager
def together() -> Iterator[Drafts]:
    """Files written with `replacing` inside this are moved in only once all are complete."""
    if outer := _drafts.get():
        yield outer
        return
    with Drafts() as drafts:
        drafts.callback(_drafts.reset, _drafts.set(drafts))
        yield drafts
        drafts.move_in()


@contextmanager
def replacing(path: str | os.PathLike[str], durable: bool = False) -> Iterator[BinaryIO]:
    """A draft to write, which takes the place of `path` only once it is complete.

    durable: complete on the disk too, so that it survives a power cut.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))
    with together() as drafts:
        try:
            draft, file = drafts.create(target)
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
        except OSError as error:
            if error.errno and not error.filename:
                error.filename = path  # a failed write does not say which file it was
            raise
        drafts.complete.append((draft, target))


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
