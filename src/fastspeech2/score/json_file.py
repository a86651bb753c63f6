"""The Score as JSON. docs/directing.md describes it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from typing import Annotated, Any, Final, Literal

import numpy as np
from pydantic import AfterValidator, ConfigDict, TypeAdapter, ValidationError
from pydantic_core import SchemaValidator

from fastspeech2.errors import InputError
from fastspeech2.score.segment import DECIMALS, Segment
from fastspeech2.score.sentence import Sentence, check_sentence
from fastspeech2.text.types import Mark

FORMAT: Final = 2  # format 1 had no accent
LAST_KEYS = ("segments", "lead", "words", "rest")  # long values, so they follow the short ones


def _checked(sentence: Sentence) -> Sentence:
    """Check a sentence from within pydantic: a call to Python lets other threads run."""
    check_sentence(sentence)
    return sentence


@dataclass
class _File:
    format: Literal[1, 2]
    speaker: str
    sentences: list[Annotated[Sentence, AfterValidator(_checked)]]

    __pydantic_config__ = ConfigDict(extra="forbid", allow_inf_nan=False)


def _failing_fast(schema: Any) -> Any:
    """Stop each list at its first error: a megabyte of errors would take a gigabyte to report."""
    if isinstance(schema, list):
        return [*map(_failing_fast, schema)]
    if not isinstance(schema, dict):
        return schema
    extra = {"fail_fast": True} if schema.get("type") == "list" else {}
    return {key: _failing_fast(value) for key, value in schema.items()} | extra


SCHEMA = SchemaValidator(_failing_fast(TypeAdapter(_File).core_schema))


def dump_sentence(sentence: Sentence) -> str:
    return "\n    " + _layout(sentence, "    ")


def assemble(speaker: str, sentences: Iterable[str]) -> str:
    """Join the results of `dump_sentence` into a whole file."""
    head = f'{{\n  "format": {FORMAT},\n  "speaker": {_layout(speaker, "")},'
    return f'{head}\n  "sentences": [{",".join(sentences)}\n  ]\n}}\n'


def parse(text: str, name: object) -> tuple[str, list[Sentence]]:
    """Return the speaker and the sentences. name: what an error calls the text."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}") from error
    return validate(data, name)


def validate(data: object, name: object) -> tuple[str, list[Sentence]]:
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
    return file.speaker, file.sentences


def _layout(part: Any, indent: str) -> str:
    """Write indented JSON, but with each segment on one line, rounded as speaking rounds it."""
    inner = indent + "  "
    if isinstance(part, Segment):
        values = {key: np.round(getattr(part, key), n).tolist() for key, n in DECIMALS.items()}
        return json.dumps({"symbol": part.symbol} | values, ensure_ascii=False)
    if is_dataclass(part):
        names = sorted((f.name for f in fields(part)), key=LAST_KEYS.__contains__)
        rows = [f'{inner}"{name}": {_layout(getattr(part, name), inner)}' for name in names]
        return "{\n" + ",\n".join(rows) + f"\n{indent}}}"
    if isinstance(part, list) and part:
        return "[\n" + ",\n".join(inner + _layout(one, inner) for one in part) + f"\n{indent}]"
    return json.dumps(
        part._asdict() if isinstance(part, Mark) else part, ensure_ascii=False, default=float
    )
