"""Installing the module for one user, and removing it. The other modules stay as they are."""

import os
import re
import shlex
import sys
from pathlib import Path

from fastspeech2.fileio.atomic import replacing, together
from fastspeech2.integrations.speechd import NAME

SYSTEM_CONFIG = Path("/etc/speech-dispatcher/speechd.conf")
ADD_MODULE = f'AddModule "{NAME}" "sd_{NAME}" "{NAME}.conf"\n'.encode()
DEFAULT_MODULE = f"DefaultModule {NAME}\n".encode()
COPY_HEADER = f"# Copied from the system's file by `{NAME} speechd install`.\n".encode()


def install(arguments: list[str], is_default: bool) -> list[Path]:
    """Return the files that were written. arguments: for `fastspeech2 speechd run`."""
    # The server looks in the data folder's "..", which has no meaning until that folder exists.
    _data_folder().mkdir(parents=True, exist_ok=True)
    program, config = _program(), _config()
    old = _read(config) if config.exists() else _system_copy()
    # The server finds its modules by itself, until the first one is listed. Then it finds no other.
    lists_modules = re.search(rb"(?im)^\s*AddModule\s", old)
    wanted = [ADD_MODULE] * bool(lists_modules) + [DEFAULT_MODULE] * is_default
    added = b"".join(line for line in wanted if line not in old.splitlines(keepends=True))
    command = shlex.join([sys.executable, "-P", "-m", "fastspeech2", "speechd", "run", *arguments])
    with together():
        _write(program, os.fsencode(f"#!/bin/sh\nexec {command}\n"))
        if added:
            _write(config, old.removesuffix(b"\n") + b"\n" + added)
    program.chmod(0o755)
    return [program, config] if added else [program]


def uninstall() -> list[Path]:
    """Return the files that were changed or removed."""
    program, config = _program(), _config()
    old = _read(config)
    lines = old.splitlines(keepends=True)
    new = b"".join(line for line in lines if line not in (ADD_MODULE, DEFAULT_MODULE))
    changed = [program] * program.exists() + [config] * (new != old)
    if new != old:
        _write(config, new)
        if new.strip() == _system_copy().strip() and not config.is_symlink():
            config.unlink()  # a mere copy would hide the system's later changes
    program.unlink(missing_ok=True)
    return changed


def _system_copy() -> bytes:
    """The header tells it from a user's own copy. An Include is relative to its file's folder."""
    folder = os.fsencode(SYSTEM_CONFIG.parent) + b"/"
    include = rb'(?im)^[ \t]*Include[ \t]+"(?!/)'
    return COPY_HEADER + re.sub(include, lambda found: found[0] + folder, _read(SYSTEM_CONFIG))


def _data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def _program() -> Path:
    return _data_folder().resolve().parent / f"libexec/speech-dispatcher-modules/sd_{NAME}"


def _config() -> Path:
    folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return folder / "speech-dispatcher/speechd.conf"


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(data)
