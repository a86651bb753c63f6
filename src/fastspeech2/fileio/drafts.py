"""Hidden drafts, and removing those that a killed process left.

A writer holds one lock file in each folder, however many drafts it has there. The lock is named
after the first file to be written, so that the next writer of that file finds it.
"""

import os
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


class Drafts(ExitStack):
    """Files that are written aside. Any that were not moved in are removed on exit."""

    def __init__(self) -> None:
        super().__init__()
        self._locks: dict[Path, Path] = {}  # by folder
        self.complete: list[tuple[Path, Path]] = []  # each draft, and its target

    def create(self, target: Path) -> tuple[Path, BinaryIO]:
        if target.parent not in self._locks:
            self._locks[target.parent] = self.enter_context(_new_lock(target))
        draft = self._locks[target.parent].with_suffix(f".{os.urandom(6).hex()}.part")
        self.callback(_remove, draft)
        return draft, draft.open("x+b")

    def move_in(self) -> None:
        """Puts each complete draft in its target's place."""
        try:
            for _, target in self.complete[1:]:
                with suppress(FileNotFoundError):
                    target.rename(target)  # Windows refuses if it is open, before any is replaced
            for draft, target in self.complete:
                draft.replace(target)
        except PermissionError as error:
            raise InputError(f"cannot replace {target}: is it open in another program?") from error
        self.complete.clear()


def remove_drafts(folder: Path) -> None:
    """Removes all the drafts that killed processes left in a folder and below it."""
    for lock in folder.rglob(f".{'[0-9a-f]' * 12}.part"):
        _remove_if_abandoned(lock)


@contextmanager
def _new_lock(target: Path) -> Iterator[Path]:
    for number in count():  # above 0 only while others write the same file
        lock = target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}{number:04x}.part")
        _remove_if_abandoned(lock)
        with ExitStack() as stack:
            try:
                file = stack.enter_context(lock.open("xb"))
            except FileExistsError:
                continue
            try:
                stack.enter_context(_locked(lock, file))
            except (BlockingIOError, FileNotFoundError):  # another writer is removing it
                continue
            stack.callback(_remove, lock)
            with file:  # Windows cannot remove it until it is closed
                yield lock
            return


def _remove_if_abandoned(lock: Path) -> None:
    with suppress(OSError), ExitStack() as stack:
        with open(os.open(lock, os.O_RDWR), "rb") as file:
            stack.enter_context(_locked(lock, file))
        for path in [lock, *lock.parent.glob(f"{lock.stem}.*.part")]:
            path.unlink()  # the lock first: on Windows, this is what fails if it is in use


@contextmanager
def _locked(lock: Path, file: BinaryIO) -> Iterator[None]:
    """Marks a lock file as in use, even once `file` is closed. A process's locks die with it."""
    with ExitStack() as stack:
        if sys.platform != "win32":  # Windows itself refuses to delete an open file
            stack.callback(os.close, descriptor := os.dup(file.fileno()))
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if isinstance(error, BlockingIOError):  # other errors: this disk has no locks
                    raise
            if not os.path.samestat(os.fstat(descriptor), lock.stat()):
                raise FileNotFoundError(lock)
        yield


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
