"""The languages that a voice can have: from the code that a voice stores to its front end.

A code never changes its meaning, because a stored voice must get the symbols that it was trained
on. Plain codes such as de and en-gb belong to espeak-ng. So a language that gains a front end of
its own takes a code that ends in NATIVE, such as de-x-native. A language with a table in
`cldr/tables` needs no row here.
"""

from collections.abc import Collection
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import ENGLISH, NATIVE, FrontEnd, primary

__all__ = [
    "BRITISH",
    "CHARACTERS",
    "ENGLISH",
    "FRONT_ENDS",
    "code_for_training",
    "front_end",
    "is_installed",
    "shares_lexicon",
    "shares_symbols",
]

BRITISH = "en-gb" + NATIVE
CHARACTERS = "characters"
ESPEAK_EXTRA = ("espeakng_loader", "babel", "unicode_rbnf")

# Each class is imported on first use, so that a further language slows no other's start.
FRONT_ENDS = {
    ENGLISH: "fastspeech2.text.english.front_end:English",
    BRITISH: "fastspeech2.text.english.british:British",
}
_resolve = cache(resolve_name)


def front_end(language: str, symbols: Collection[str] | None = None) -> FrontEnd:
    """A front end for one text. `symbols` are those of the voice that says it, or None for any."""
    name = language.strip().lower()
    if name in FRONT_ENDS:
        found: type[FrontEnd] = _resolve(FRONT_ENDS[name])
        return found(name, symbols)
    if name.endswith(NATIVE):
        if code := _cldr().native_code(name.removesuffix(NATIVE)):
            return _cldr().CldrFrontEnd(code, symbols)
        # espeak-ng would take the code's first part, and give the wrong symbols.
        raise InputError(f"there is no language {name[:40]!r} in this version of fastspeech2")
    # The generic front ends are imported only here, to save memory when English is spoken.
    if name in (CHARACTERS, "chars"):
        from fastspeech2.text.generic.character_front_end import CharacterFrontEnd

        return CharacterFrontEnd(CHARACTERS, symbols)
    from fastspeech2.text.generic.espeak_front_end import EspeakFrontEnd

    return EspeakFrontEnd(name, symbols)


def code_for_training(language: str, earlier: str = ENGLISH) -> str:
    """The code that a new voice stores: de gives de-x-native.

    `earlier` is the code of the voice that training starts from. It only decides what pt means:
    espeak-ng's pt is Portugal's, and the table's is Brazil's.
    """
    name, front = language.strip().lower(), front_end(language)
    if front.name in (*FRONT_ENDS, CHARACTERS) or front.name.endswith(NATIVE):
        return front.name
    if not (code := _cldr().native_code(front.name)):
        return front.name
    is_same_dialect = front_end(code).tag == front.name
    return code if is_same_dialect or (name == primary(name) != earlier) else front.name


def is_installed(language: str) -> bool:
    """Whether the packages that read a stored code are there. It imports none of them."""
    from importlib.util import find_spec

    return language in (*FRONT_ENDS, CHARACTERS) or all(map(find_spec, ESPEAK_EXTRA))


def shares_symbols(first: str, second: str) -> bool:
    """Whether two codes give words the same phonemes, as de and de-x-native do."""
    if first == second or first in FRONT_ENDS or second in FRONT_ENDS:
        return first == second
    return front_end(first).tag == front_end(second).tag


def shares_lexicon(first: str, second: str) -> bool:
    """Whether two codes are dialects of one language, whose entries are written in one way."""
    return primary(first) == primary(second) and (first in FRONT_ENDS) == (second in FRONT_ENDS)


def _cldr() -> Any:
    try:
        return import_module("fastspeech2.text.cldr.front_end")
    except ImportError as error:
        from fastspeech2.text.generic.espeak_library import MISSING

        raise InputError(MISSING) from error
