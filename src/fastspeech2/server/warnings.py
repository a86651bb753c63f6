"""Collects the warnings about input for each client. They quote its text, so no log gets them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from fastspeech2.errors import input_log

Warnings = dict[str, bool]  # each message once, in order, and whether it has been sent

_current: ContextVar[Warnings] = ContextVar("warnings")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _current.get({}).setdefault(record.getMessage(), False)


@contextmanager
def diverted() -> Iterator[None]:
    handler = _Handler()
    input_log.addHandler(handler)
    input_log.propagate = False
    try:
        yield
    finally:
        input_log.removeHandler(handler)
        input_log.propagate = True


@contextmanager
def collecting(warnings: Warnings) -> Iterator[None]:
    token = _current.set(warnings)
    try:
        yield
    finally:
        _current.reset(token)


def unsent(warnings: Warnings) -> list[str]:
    """Return the warnings that have not been sent, and mark them as sent."""
    messages = [message for message, is_sent in warnings.items() if not is_sent]
    warnings.update(dict.fromkeys(messages, True))
    return messages
