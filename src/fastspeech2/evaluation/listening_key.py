"""The key of a listening test: what each sample is. Raters never get it."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError, model_validator

from fastspeech2.errors import InputError
from fastspeech2.fileio.text import read_unicode

ListeningKind = Literal["mos", "cmos"]
SCALES = {
    "mos": dict(enumerate(["Bad", "Poor", "Fair", "Good", "Excellent"], 1)),
    "cmos": {
        -3: "A is much better",
        -2: "A is better",
        -1: "A is slightly better",
        0: "About the same",
        1: "B is slightly better",
        2: "B is better",
        3: "B is much better",
    },
}


class Sample(BaseModel):
    system: str
    clip: str


class ListeningKey(BaseModel):
    format: Literal[1] = 1
    test: str  # a random name, which every rating carries
    kind: ListeningKind
    systems: list[str]
    samples: dict[str, Sample]  # by their random names

    @model_validator(mode="after")
    def _check(self) -> Self:
        if {sample.system for sample in self.samples.values()} != set(self.systems):
            raise ValueError("its samples are not those of its systems")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_unicode(path, 50 * 10**6))
        except ValidationError as error:
            raise InputError(f"{path} is not a key that `listen` wrote: give that first") from error
