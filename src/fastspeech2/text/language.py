"""The languages that a voice can have, and the symbols that each is written in."""

from collections.abc import Iterable

from fastspeech2.errors import InputError
from fastspeech2.text.symbols import SYMBOLS

ENGLISH = "en"


def language_named(name: str) -> str:
    """As a voice file holds it. Raises InputError if it cannot be read here."""
    if name != ENGLISH:
        raise InputError(f"there is no language {name!r}")
    return name


def alphabet(language: str, used: Iterable[str]) -> list[str]:
    """The symbols of a new voice, whose corpus has those that are `used`."""
    return list(SYMBOLS)
