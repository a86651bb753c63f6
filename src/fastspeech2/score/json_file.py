"""The Score as JSON. docs/directing.md describes it."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import numpy as np
from pydantic import AfterValidator, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from fastspeech2.errors import InputError
from fastspeech2.fileio.atomic import replacing
from fastspeech2.fileio.text import read_text
from fastspeech2.score.score import Score, Segment, Sentence
from fastspeech2.score.timing import DECIMALS, check
from fastspeech2.text.types import Mark

FORMAT: Final = 1
MAX_SCORE_BYTES = 200_000_000  # bytes: about twenty hours of speech
LONG = ("segments", "lead", "words", "rest")  # keys that are written last


def _checked(sentence: Sentence) -> Sentence:
    """Called by pydantic, which would otherwise keep other threads waiting until its end."""
    check(sentence)
    return sentence


@dataclass
class _File:
    format: Literal[1]
    speaker: str
    sentences: list[Annotated[Sentence, AfterValidator(_checked)]]

    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)


def _failing_fast(schema: Any) -> Any:
    """Each list stops at its first error: a megabyte of faults would take a gigabyte to report."""
    if isinstance(schema, list):
        return [*map(_failing_fast, schema)]
    if not isinstance(schema, dict):
        return schema
    extra = {"fail_fast": True} if schema.get("type") == "list" else {}
    return {key: _failing_fast(value) for key, value in schema.items()} | extra


SCHEMA = SchemaValidator(_failing_fast(TypeAdapter(_File).core_schema))


def save(score: Score, path: str | os.PathLike[str]) -> None:
    with replacing(path) as file:
        file.write(dump(score).encode())


def load(path: str | os.PathLike[str]) -> Score:
    return parse(read_text(Path(path), MAX_SCORE_BYTES), path)


def dump(score: Score) -> str:
    return assemble(score.speaker, map(dump_sentence, score.sentences))


def dump_sentence(sentence: Sentence) -> str:
    return "\n    " + _layout(sentence, "    ")


def assemble(speaker: str, sentences: Iterable[str]) -> str:
    head = f'{{\n  "format": {FORMAT},\n  "speaker": {_layout(speaker, "")},'
    return f'{head}\n  "sentences": [{",".join(sentences)}\n  ]\n}}\n'


def parse(text: str, name: object) -> Score:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}") from error
    return validate(data, name)


def validate(data: object, name: object) -> Score:
    if not isinstance(data, dict) or "sentences" not in data:
        raise InputError(f"{name} is not a score: `fastspeech2 plan` writes one")
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise InputError(f"{name} is in score format {data['format']}: upgrade fastspeech2")
    try:
        file = SCHEMA.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "value_error":
            raise InputError(f"{name}: {first['ctx']['error']}") from error
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
        cause = first["msg"].replace("keyword argument", "key").lower()
        raise InputError(f"{name}: {path[1:]}: {cause}") from error
    return Score(file.speaker, file.sentences)


def _layout(part: Any, indent: str) -> str:
    """Indented, but with each segment on one line, rounded as speaking rounds it."""
    inner = indent + "  "
    if isinstance(part, Segment):
        values = {key: np.round(getattr(part, key), n).tolist() for key, n in DECIMALS.items()}
        return json.dumps({"symbol": part.symbol} | values, ensure_ascii=False)
    if is_dataclass(part):
        names = sorted((f.name for f in fields(part)), key=LONG.__contains__)
        rows = [f'{inner}"{name}": {_layout(getattr(part, name), inner)}' for name in names]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(part, list) and part:
        return "[\n" + ",\n".join(inner + _layout(one, inner) for one in part) + f"\n{indent}]"
    return json.dumps(
        part._asdict() if isinstance(part, Mark) else part, ensure_ascii=False, default=float
    )
