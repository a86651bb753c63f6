"""The warnings of reading and speaking quote the text, so they go to its sender and to no log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from fastspeech2.errors import input_log

Notices = dict[str, bool]  # each message once, in order, and whether it has been passed on

_current: ContextVar[Notices] = ContextVar("notices")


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
def into(notices: Notices) -> Iterator[None]:
    token = _current.set(notices)
    try:
        yield
    finally:
        _current.reset(token)


def fresh(notices: Notices) -> list[str]:
    """Those that have not been passed on, which they now are."""
    messages = [message for message, is_sent in notices.items() if not is_sent]
    notices.update(dict.fromkeys(messages, True))
    return messages
