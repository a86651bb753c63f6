"""What to say about text that the voice cannot read."""

import logging
import unicodedata

from fastspeech2.errors import InputError
from fastspeech2.text.characters import is_readable

log = logging.getLogger(__name__)


def refusal(character: str, where: str = "") -> InputError:
    name = unicodedata.name(character, f"U+{ord(character):04X}")
    where = where and f" at {where}"
    return InputError(f"cannot read {character!r} ({name}){where}: only English can be spoken")


def check_readable(text: str) -> None:
    for character in text:
        if not is_readable(character):
            raise refusal(character)


def report(omitted: str, offset: int) -> None:
    shown = omitted if len(omitted) <= 60 else f"{omitted[:40]}…{omitted[-15:]}"
    log.warning("skipped %r at offset %d: only English can be spoken", shown, offset)
