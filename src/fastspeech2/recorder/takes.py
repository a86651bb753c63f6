"""The corpus that is being recorded: a WAV file and a transcript for each sentence."""

import os
import shlex
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from fastspeech2.corpus.option_files import LANGUAGE_FILE, read_option, write_option
from fastspeech2.corpus.skipped import printable
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing, together
from fastspeech2.recorder import quality
from fastspeech2.recorder.prompts import NAME, Prompt
from fastspeech2.text.languages import ENGLISH, code_for_training

EARLIER_FOLDER = ".earlier"  # hidden, so the commands that read a corpus ignore it


class UnusableTake(InputError):
    """Training would leave it out."""


class Takes:
    def __init__(self, folder: Path, language: str | None = None):
        """language: as `train --language` takes it. By default, that of the earlier takes."""
        if folder.exists() and not folder.is_dir():
            raise InputError(f"the corpus {folder} is not a folder")
        self.folder, self.language = folder, _language_of(folder, language)
        self.seconds: dict[str, float] = {}  # of speech, by the clip's name
        for path in folder.glob("*.wav"):
            if NAME.fullmatch(path.stem) and path.with_suffix(".txt").is_file():
                with suppress(InputError):  # a damaged clip is offered again
                    self.seconds[path.stem] = quality.measure(path).speech_seconds

    def audio(self, prompt: Prompt) -> Path:
        return self.folder / f"{prompt.name}.wav"

    def add(self, prompt: Prompt, wav: bytes) -> list[str]:
        """Saves a take, and returns the warnings about it. An unusable take changes nothing."""
        with TemporaryDirectory() as scratch:
            (draft := Path(scratch, "take.wav")).write_bytes(wav)
            try:
                seconds, warnings = quality.review(draft, prompt.symbols)
            except InputError as error:
                raise UnusableTake(str(error)) from error
        audio = self.audio(prompt)
        with together():
            self._keep_earlier(audio)
            write_option(self.folder / LANGUAGE_FILE, self.language)
            _write(audio.with_suffix(".txt"), f"{prompt.text}\n".encode())
            _write(audio, wav)
        self.seconds[prompt.name] = seconds
        return warnings

    def remove(self, prompt: Prompt) -> None:
        for path in self._keep_earlier(self.audio(prompt)):
            path.unlink()
        self.seconds.pop(prompt.name, None)

    def train_command(self) -> str:
        folder = os.path.join(".", self.folder) if str(self.folder)[0] == "-" else str(self.folder)
        voice = Path(os.path.abspath(folder)).name.lstrip("-") + ".voice"
        words = ["fastspeech2", "train", folder, "-o", voice]
        words += ["--language", self.language] * (self.language != ENGLISH)
        return printable(subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words))

    def _keep_earlier(self, audio: Path) -> list[Path]:
        """Copies a clip's files aside under the next free number, and returns the originals."""
        paths = [path for path in (audio, audio.with_suffix(".txt")) if path.exists()]
        earlier = self.folder / EARLIER_FOLDER
        stems = (f"{audio.stem}-{number}" for number in count(1))
        stem = next(one for one in stems if not any(earlier.glob(f"{one}.*")))
        for path in paths:
            earlier.mkdir(exist_ok=True)
            _write(earlier / f"{stem}{path.suffix}", path.read_bytes())
        return paths


def _language_of(folder: Path, given: str | None) -> str:
    """A corpus has one language, so a later session keeps to that of the first."""
    given = given and given.strip().lower()
    if not (stored := read_option(folder / LANGUAGE_FILE)):
        return given or ENGLISH
    if given and code_for_training(given) != code_for_training(stored):
        raise InputError(f"{folder} was recorded in {stored}: for {given}, name another folder")
    return stored


def _write(path: Path, data: bytes) -> None:
    with replacing(path, durable=True) as file:
        file.write(data)
