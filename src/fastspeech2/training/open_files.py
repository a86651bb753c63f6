"""Windows will not replace or delete a file that another program, such as a player, has open."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastspeech2.errors import InputError

log = logging.getLogger(__name__)


@contextmanager
def unless_open(path: Path, action: str = "replace") -> Iterator[None]:
    """Turns a denied access into a warning, for a file that a run can go on without."""
    try:
        yield
    except (PermissionError, InputError) as error:
        if not any(isinstance(one, PermissionError) for one in (error, error.__cause__)):
            raise
        log.warning("cannot %s %s: another program may have it open", action, path)
