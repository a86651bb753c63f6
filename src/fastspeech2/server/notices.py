"""The warnings of reading and speaking quote the text, so they go to its sender and to no log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Notices = dict[str, bool]  # each message once, in order, and whether it has been passed on

_current: ContextVar[Notices] = ContextVar("notices")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _current.get({}).setdefault(record.getMessage(), False)


@contextmanager
def diverted() -> Iterator[None]:
    handler = _Handler()
    loggers = [logging.getLogger(f"fastspeech2.{package}") for package in ("text", "speech")]
    for logger in loggers:
        logger.addHandler(handler)
        logger.propagate = False
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
            logger.propagate = True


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
