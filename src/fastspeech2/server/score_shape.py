"""Stops the parsing of a large body as soon as its objects show that it holds no Score."""

from collections.abc import Callable
from inspect import signature
from itertools import count
from typing import Any

from fastspeech2.score.segment import Segment
from fastspeech2.score.sentence import Sentence, Word
from fastspeech2.server.errors import ApiError
from fastspeech2.text.types import Mark

MAX_OBJECT_KEYS = 100  # pydantic would make an error of each one that it does not know
MAX_OTHER_OBJECTS = 10_000  # up to here, the Score's own check says exactly what is wrong
REQUIRED_KEYS = [
    {name for name, field in signature(part).parameters.items() if field.default is field.empty}
    for part in (Segment, Word, Sentence, Mark)
]


def object_check() -> Callable[[dict[str, Any]], dict[str, Any]]:
    """Return an `object_hook` for one body.

    Millions of small objects take 25 times their bytes, and leave the heap fragmented.
    """
    others = count(1)

    def check(fields: dict[str, Any]) -> dict[str, Any]:
        if len(fields) > MAX_OBJECT_KEYS:
            message = f"an object has more than {MAX_OBJECT_KEYS} keys"
            raise ApiError(400, "invalid_request", message)
        for required in REQUIRED_KEYS:
            if fields.keys() >= required:
                return fields
        if next(others) > MAX_OTHER_OBJECTS:
            message = (
                f"over {MAX_OTHER_OBJECTS:,} objects lack keys that a score needs, "
                f"such as one that has only {list(fields)}"
            )
            raise ApiError(400, "invalid_request", message)
        return fields

    return check
