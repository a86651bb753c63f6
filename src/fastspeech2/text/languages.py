"""The languages that a voice can have: from the code that a voice stores to its front end.

A code never changes its meaning, because a stored voice must get the symbols that it was trained
on. Plain codes such as de and en-gb belong to espeak-ng. So a language that gains a front end of
its own takes a code that ends in NATIVE, such as de-x-native.
"""

from collections.abc import Collection
from functools import cache
from pkgutil import resolve_name

from fastspeech2.errors import InputError
from fastspeech2.text.front_end import ENGLISH, NATIVE, FrontEnd

__all__ = ["BRITISH", "CHARACTERS", "ENGLISH", "FRONT_ENDS", "front_end"]

BRITISH = "en-gb" + NATIVE
CHARACTERS = "characters"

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
    if name.endswith(NATIVE):  # espeak-ng would take its first part, and give the wrong symbols
        raise InputError(f"there is no language {name[:40]!r} in this version of fastspeech2")
    # The generic front ends are imported only here, to save memory when English is spoken.
    if name in (CHARACTERS, "chars"):
        from fastspeech2.text.generic.character_front_end import CharacterFrontEnd

        return CharacterFrontEnd(CHARACTERS, symbols)
    from fastspeech2.text.generic.espeak_front_end import EspeakFrontEnd

    return EspeakFrontEnd(name, symbols)
