"""A clip's samples, if it is fit to learn from."""

from pathlib import Path

from fastspeech2.audio import files
from fastspeech2.audio.spectra import Floats

LONGEST = 60  # seconds


def read_clip(path: Path, rate: int) -> Floats:
    """Mono, at `rate`. Raises InputError with what is wrong."""
    return files.read(path, LONGEST, rate)
