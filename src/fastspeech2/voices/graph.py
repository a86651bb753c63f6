"""The numbers and shapes inside an ONNX graph, read without the large `onnx` package.

A graph is a protocol buffer. The fields' numbers are those of onnx.proto.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

GRAPH, INITIALIZER = 7, 5  # fields of a model, and of its graph
DIMS, DATA_TYPE, NAME, RAW_DATA = 1, 2, 8, 9  # of a tensor
CHILDREN = {
    "model": {GRAPH: "graph"},
    "graph": {1: "node", INITIALIZER: "tensor"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph"},
    "tensor": {},
}
FLOAT_FIELDS = {"attribute": {2: "<f4", 7: "<f4"}, "tensor": {4: "<f4", 10: "<f8"}}
FLOAT_TYPES = {1: "<f4", 10: "<f2", 11: "<f8"}
VARINT, SIZED, FIXED_BYTES = 0, 2, {1: 8, 5: 4}  # wire types


def is_finite(message: bytes, kind: str = "model") -> bool:
    """Whether no constant of the graph is NaN or infinite."""
    fields, floats = [*_fields(message)], FLOAT_FIELDS.get(kind, {})
    if kind == "tensor" and (raw := FLOAT_TYPES.get(dict(fields)[DATA_TYPE])):
        floats = floats | {RAW_DATA: raw}
    for number, value in fields:
        if number in floats and not np.isfinite(np.frombuffer(value, floats[number])).all():
            return False
        if number in CHILDREN[kind] and not is_finite(value, CHILDREN[kind][number]):
            return False
    return True


def initializer_shapes(model: bytes) -> dict[str, tuple[int, ...]]:
    """Return the shape of each initializer, by name."""
    graph = _fields(dict(_fields(model))[GRAPH])
    tensors = ([*_fields(value)] for number, value in graph if number == INITIALIZER)
    return {dict(t)[NAME].decode(): tuple(x for n, x in t if n == DIMS) for t in tensors}


def _fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """Yield each field's number, and its value as an integer or as bytes."""
    offset = 0
    while offset < len(message):
        key, offset = _varint(message, offset)
        number, wire = divmod(key, 8)
        if wire == VARINT:
            value, offset = _varint(message, offset)
            yield number, value
        else:
            size, offset = (
                _varint(message, offset) if wire == SIZED else (FIXED_BYTES[wire], offset)
            )
            yield number, message[offset : (offset := offset + size)]


def _varint(message: bytes, offset: int) -> tuple[int, int]:
    """Return the integer at an offset, and the offset after it."""
    if (byte := message[offset]) < 128:
        return byte, offset + 1
    rest, offset = _varint(message, offset + 1)
    return byte - 128 + 128 * rest, offset
