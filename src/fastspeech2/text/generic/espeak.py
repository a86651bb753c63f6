"""espeak-ng's languages, and its phonemes as the model's symbols."""

import re
from functools import lru_cache

from fastspeech2.errors import InputError
from fastspeech2.text.generic import ipa
from fastspeech2.text.generic.espeak_library import Library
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
LANGUAGE_SWITCH = r"\([\w-]+\)"  # to another language's sounds, and back


def code_of(library: Library, name: str) -> str:
    """espeak-ng's own code for a language, or for a locale such as ru_RU.UTF-8."""
    codes = library.codes
    wanted = name.partition(".")[0].replace("_", "-")
    for code in (wanted, wanted.split("-")[0]):
        if (code := ALIASES.get(code, code)) in codes.values():
            return code
    for title, code in codes.items():
        if len(wanted) > 3 and title.startswith(wanted):
            raise InputError(f"there is no language {name!r}: give its code, such as {code}")
    raise InputError(
        f"there is no language {name[:40]!r}: give en, characters, or a code such as de or pt-br "
        "for a language of espeak-ng"
    )


@lru_cache(maxsize=4096)
def phonemes(library: Library, code: str, text: str) -> tuple[Phonemes, ...]:
    """The phonemes of each word as espeak-ng divides them: it joins some, and splits numbers."""
    if code == "kl":  # its words for numbers overflow espeak-ng's buffer
        text = re.sub(r"(?<=\d)(?=[\d.,:])", " ", text)
    said = re.sub(LANGUAGE_SWITCH, "_", library.transcribe(code, text))
    if code == "de":
        said = said.replace("??", "ʊɐ")  # it has no IPA for the vowel of "durch"
    is_tonal = code.split("-")[0] in TONAL
    return tuple(filter(None, (_symbols(word, is_tonal) for word in said.split())))


@lru_cache(maxsize=4096)
def _symbols(word: str, is_tonal: bool) -> Phonemes:
    """Most words sound in a phrase as they do alone, so each is converted once."""
    return ipa.symbols(word.split("_"), is_tonal)
