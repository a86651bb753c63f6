"""What to cut, and how."""

from dataclasses import dataclass
from pathlib import Path

from fastspeech2.segmentation import DEFAULT_RECOGNISER
from fastspeech2.text.languages import ENGLISH
from fastspeech2.voices.file import VoiceFile


@dataclass(frozen=True)
class CuttingJob:
    source: Path  # a recording, or a folder of them
    folder: Path  # the corpus to write
    language: str = ENGLISH  # the front end that reads the words
    transcript: Path | None = None
    recogniser: str = DEFAULT_RECOGNISER
    base: VoiceFile | None = None  # whose aligner is used, if it has the language
    encoding: str | None = None
    language_option: str | None = None  # as the user gave it, for the corpus to remember
