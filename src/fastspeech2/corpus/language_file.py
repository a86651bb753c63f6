"""The file in which `record` and `cut` note a corpus's language, so it need not be given again."""

from pathlib import Path

from fastspeech2.fileio.atomic import replacing
from fastspeech2.fileio.text import read_unicode

LANGUAGE_FILE = ".language"  # hidden, so that it is not taken for a transcript
MAX_LANGUAGE_BYTES = 1_000_000


def read_language(corpus: Path) -> str | None:
    """As `--language` takes it."""
    path = corpus / LANGUAGE_FILE
    return read_unicode(path, MAX_LANGUAGE_BYTES).strip() if path.is_file() else None


def write_language(corpus: Path, language: str) -> None:
    with replacing(corpus / LANGUAGE_FILE, durable=True) as file:
        file.write(f"{language}\n".encode())
