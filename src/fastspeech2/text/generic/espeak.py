"""espeak-ng's library, through `phonemizer`. Both are GPL, and only the `espeak` extra has them."""

import re
import threading
from functools import cache, lru_cache
from typing import Any

from fastspeech2.errors import InputError
from fastspeech2.text.generic import ipa
from fastspeech2.text.types import Phonemes

ALIASES = {
    "cmn": "cmn-latn-pinyin",  # plain cmn takes its own pinyin for English
    "en": "en-gb",
    "es-mx": "es-419",
    "fr": "fr-fr",
    "no": "nb",
    "zh": "cmn-latn-pinyin",
    "zh-hk": "yue",
}
TONAL = ("cmn", "hak", "my", "shn", "th", "vi", "yue")
HINT = "the language `characters` needs no phonemes"
LANGUAGE_SWITCH = r"\([\w-]+\)"  # to another language's sounds, and back

_lock = threading.Lock()  # the library keeps its state in globals


def code_of(name: str) -> str:
    """espeak-ng's own code for a language, or for a locale such as ru_RU.UTF-8."""
    with _lock:
        codes = _codes()
    wanted = name.partition(".")[0].replace("_", "-")
    for code in (wanted, wanted.split("-")[0]):
        if (code := ALIASES.get(code, code)) in codes.values():
            return code
    for title, code in codes.items():
        if len(wanted) > 3 and title.startswith(wanted):
            raise InputError(f"there is no language {name!r}: give its code, such as {code}")
    raise InputError(
        f"there is no language {name[:40]!r}: give en, characters, or a code such as de or pt-br "
        "that `espeak-ng --voices` lists"
    )


@lru_cache(maxsize=4096)
def phonemes(code: str, text: str) -> tuple[Phonemes, ...]:
    """The phonemes of each word as espeak-ng divides them: it joins some, and splits numbers."""
    if code == "kl":  # its words for numbers overflow espeak-ng's buffer
        text = re.sub(r"(?<=\d)(?=[\d.,:])", " ", text)
    with _lock:
        said = re.sub(LANGUAGE_SWITCH, "_", _library_for(code).text_to_phonemes(text))
    if code == "de":
        said = said.replace("??", "ʊɐ")  # it has no IPA for the vowel of "durch"
    is_tonal = code.split("-")[0] in TONAL
    words = (ipa.symbols(word.split("_"), is_tonal) for word in said.split())
    return tuple(filter(None, words))


@cache
def _codes() -> dict[str, str]:
    """The code of each language, by its name."""
    voices = _library().available_voices()
    return {v.name.lower(): v.language.lower() for v in voices if v.identifier[:3] != "mb/"}


@cache
def _library_for(code: str) -> Any:
    library = _library()
    voices = library.available_voices()
    try:
        library.set_voice(next(v.language for v in voices if v.language.lower() == code))
    except RuntimeError as error:
        raise InputError(f"espeak-ng cannot load its language {code}; {HINT}") from error
    return library


def _library() -> Any:
    try:
        from phonemizer.backend.espeak.wrapper import EspeakWrapper

        return EspeakWrapper()
    except (ImportError, RuntimeError) as error:
        raise InputError(
            "this language needs fastspeech2 installed with [espeak], and the system's espeak-ng "
            f"library ({error}); {HINT}"
        ) from error
