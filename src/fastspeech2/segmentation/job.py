"""What to cut, and how."""

from dataclasses import dataclass
from pathlib import Path

from fastspeech2.text.languages import ENGLISH
from fastspeech2.voices.file import VoiceFile


@dataclass(frozen=True)
class CuttingJob:
    source: Path  # a recording, or a folder of them
    folder: Path  # the corpus to write
    language: str = ENGLISH  # the front end that reads the words
    transcript: Path | None = None
    recogniser: str | None = None  # if one is asked for
    base: VoiceFile | None = None  # whose aligner is used, if it has the language
    encoding: str | None = None
    # As the user gave them, for the corpus to remember.
    language_option: str | None = None
    accent_option: str | None = None
