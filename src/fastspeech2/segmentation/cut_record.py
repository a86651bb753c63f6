"""The file that tells what a corpus was cut from, so that a later run can keep its corrections."""

import hashlib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from fastspeech2.corpus.layouts.folders import CUT_RECORD
from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing


class CutRecord(BaseModel):
    """Files are known by their SHA-256, so they may be renamed."""

    format: Literal[1, 2] = 2
    recordings: list[str]
    transcripts: list[str]
    language: str
    recogniser: str | None = None  # if one was used. Format 1 does not tell.
    problem: str = ""  # why it has no clips of its own

    def is_same(self, now: "CutRecord", recogniser: str | None) -> bool:
        """recogniser: any that is asked for. Neither it nor a transcript need be given again."""
        is_same_text = now.transcripts in ([], self.transcripts)
        if recogniser:
            is_same_text = not self.transcripts and self.recogniser in (None, recogniser)
        return is_same_text and (self.recordings, self.language) == (now.recordings, now.language)

    def is_extended(self, now: "CutRecord") -> bool:
        is_more = {*self.recordings} < {*now.recordings}
        return is_more and self.language == now.language and not self.problem


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_record(folder: Path) -> CutRecord | None:
    """None if there is no folder yet, or an empty one."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return None
    try:
        return CutRecord.model_validate_json((folder / CUT_RECORD).read_bytes())
    except (OSError, ValidationError) as error:
        raise InputError(
            f"{folder} exists, and has no {CUT_RECORD} that tells what it was cut from: train on "
            "that folder, or move it away, or change -o"
        ) from error


def write_record(folder: Path, record: CutRecord) -> None:
    with replacing(folder / CUT_RECORD) as file:
        file.write(f"{record.model_dump_json(indent=2)}\n".encode())
