"""The languages that a voice can have, and the symbols that each is written in."""

from collections.abc import Collection, Iterable

from fastspeech2.text.english.front_end import English
from fastspeech2.text.front_end import ENGLISH, FrontEnd
from fastspeech2.text.symbols import GAPS, SYMBOLS

__all__ = ["CHARACTERS", "ENGLISH", "alphabet", "front_end", "language_named"]

CHARACTERS = "characters"


def language_named(name: str) -> str:
    """As a voice file holds it. Raises InputError if it cannot be read here."""
    return front_end(name).name


def front_end(language: str, symbols: Collection[str] | None = None) -> FrontEnd:
    """For one text. symbols: those of the voice that is to say it, or None for any."""
    name = language.strip().lower()
    if name == ENGLISH:
        return English()
    # English, which is short of memory, imports neither of the others.
    if name in (CHARACTERS, "chars"):
        from fastspeech2.text.generic.letters import Letters

        return Letters(CHARACTERS, symbols, English())
    from fastspeech2.text.generic.phonetic import Phonetic

    return Phonetic(name, symbols, English())


def alphabet(language: str, used: Iterable[str]) -> list[str]:
    """The symbols of a new voice, whose corpus has those that are `used`."""
    return list(SYMBOLS) if language == ENGLISH else [*GAPS, *sorted(set(used) - set(GAPS))]
