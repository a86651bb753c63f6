"""What to say about text that the voice cannot read."""

import logging
import unicodedata

from fastspeech2.errors import InputError
from fastspeech2.text.characters import is_readable

log = logging.getLogger(__name__)

NOT_ENGLISH = "only English can be spoken"


def refusal(character: str, where: str = "") -> InputError:
    where = where and f" at {where}"
    return InputError(f"cannot read {named(character)}{where}: {NOT_ENGLISH}")


def word_refusal(word: str, where: str, fault: str) -> InputError:
    return InputError(f"cannot say {word[:60]!r}{where and f' at {where}'}: {fault}")


def named(characters: str) -> str:
    names = (unicodedata.name(one, f"U+{ord(one):04X}") for one in characters)
    return f"{characters!r} ({', '.join(names)})"


def check_readable(text: str) -> None:
    for character in text:
        if not is_readable(character):
            raise refusal(character)


def report(omitted: str, offset: int, fault: str) -> None:
    shown = omitted if len(omitted) <= 60 else f"{omitted[:40]}…{omitted[-15:]}"
    log.warning("skipped %r at offset %d: " + fault.replace("%", "%%"), shown, offset)
