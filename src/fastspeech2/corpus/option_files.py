"""The files in which `record` and `cut` note their options, so they need not be given again."""

from pathlib import Path

from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing
from fastspeech2.fileio.text import read_unicode
from fastspeech2.voices.speakers import ACCENTS

LANGUAGE_FILE, ACCENT_FILE = ".language", ".accent"  # hidden, or they would seem transcripts
MAX_OPTION_BYTES = 1_000_000


def read_option(path: Path) -> str | None:
    """As the command line takes it."""
    return read_unicode(path, MAX_OPTION_BYTES).strip() if path.is_file() else None


def write_option(path: Path, value: str) -> None:
    if read_option(path) != value:
        with replacing(path, durable=True) as file:
            file.write(f"{value}\n".encode())


def read_accent(folder: Path) -> str | None:
    accent = (read_option(folder / ACCENT_FILE) or "").lower().replace("_", "-")
    if accent and accent not in ACCENTS:
        raise InputError(f"{folder / ACCENT_FILE} must say {' or '.join(ACCENTS)}")
    return accent or None
