"""What to train, and the folder that the run keeps its files in."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from fastspeech2.corpus.external_alignments import Alignments
from fastspeech2.corpus.traits import NO_TRAITS, Traits
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import check_writable, on_full_disk
from fastspeech2.fileio.drafts import remove_drafts
from fastspeech2.model.config import Config
from fastspeech2.text.languages import ENGLISH
from fastspeech2.voices.file import VoiceFile


@dataclass(frozen=True)
class TrainingJob:
    corpus: Path
    output: Path
    config: Config
    minutes: float | None = None  # any option that is None is the resumed run's, or the default
    steps: int | None = None  # instead of the minutes
    base: VoiceFile | None = None
    is_base_chosen: bool = True  # if not, a run resumes whatever it started from
    language: str = ENGLISH
    traits: Traits = NO_TRAITS
    alignments: Alignments | None = None
    about: str | None = None
    licence: str | None = None
    device: str | None = None
    overwrite: bool = False
    encoding: str | None = None  # of the corpus's text files
    features: Path | None = None  # a cache that runs share, in place of the one in `folder`
    default_keys: frozenset[str] = frozenset()  # the config's keys that the user did not set

    @property
    def folder(self) -> Path:
        return self.output.with_name(self.output.name + ".run")

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"

    def check_output(self) -> None:
        check_writable(self.output)
        if self.output.exists() and not self.overwrite:
            raise InputError(f"{self.output} exists already: add --overwrite to replace it")

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keeps other runs out of the folder. The system releases the lock if the process dies."""
        self.check_output()
        if not self.corpus.is_dir():
            raise InputError(f"the corpus {self.corpus} is not a folder")
        try:
            with on_full_disk("the disk is full: make room, and the same command resumes"):
                self.folder.mkdir(exist_ok=True)
                with FileLock(self.folder / "lock", blocking=False):
                    remove_drafts(self.folder)
                    yield
        except Timeout as error:
            raise InputError(f"another run is using {self.folder}: wait, or change -o") from error
