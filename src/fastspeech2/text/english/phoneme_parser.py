"""Pronunciations as people write them, in ARPAbet, IPA or a respelling, to the model's phonemes."""

import re
import unicodedata

from fastspeech2.errors import InputError
from fastspeech2.text.english.accent import AMERICAN, Accent
from fastspeech2.text.symbols import (
    BRITISH_VOWELS,
    CONSONANTS,
    MAX_GIVEN_PHONEMES,
    STRESSES,
    VOWELS,
)

# American and British sounds, and the nearest to those that borrowed names have.
_SOUNDS = """
    AA ɑ ɒ a aː ɑː · AE æ · AH ʌ ə ɐ · AO ɔ ɔː · AW aʊ · AY aɪ ʌɪ · EH ɛ e · EY eɪ ej eː · IH ɪ ɨ ᵻ
    · ER ɝ ɚ ɜ ɜɹ ɜr ɜːɹ ɜːr ɹ̩ r̩ · IY i iː · OW oʊ əʊ ow o · OY ɔɪ oɪ · UH ʊ ᵿ · UW u uː ʉ
    · B b · CH tʃ ʧ · D d · DH ð · F f · G ɡ g · HH h ɦ · JH dʒ ʤ · K k x · L l ɫ · M m ɱ · N n
    · NG ŋ · P p · R ɹ r ɻ ʁ · S s · SH ʃ · T t ɾ ʔ · TH θ · V v · W w ʍ · Y j · Z z · ZH ʒ"""
IPA = {sign: row.split()[0] for row in _SOUNDS.split("·") for sign in row.split()[1:]} | {
    "l̩": "AH L",
    "m̩": "AH M",
    "n̩": "AH N",
    "ɲ": "N Y",
    "ʦ": "T S",
}
ALL_VOWELS = (*VOWELS, *BRITISH_VOWELS)
NO_SOUND = " .-‿ːˑ:ʰʲʷ˞()\u0303\u032a\u032c\u032f\u031a\u0325"  # breaks, length and fine detail
REDUCED = ("ə", "ɚ", "ɐ", "ɨ", "ᵻ", "l̩", "m̩", "n̩")


def parse_phonemes(
    written: str, word: str, is_ipa: bool = False, accent: Accent = AMERICAN
) -> tuple[str, ...]:
    """Parse a pronunciation. If no stress is marked, it goes to the first full vowel."""
    bare = written.strip().strip("/[]{}").strip()
    try:
        symbols = _symbols(bare, is_ipa, accent)
        if not 0 < len(symbols) <= MAX_GIVEN_PHONEMES:
            raise InputError(f"it must have from 1 to {MAX_GIVEN_PHONEMES} phonemes")
    except InputError as error:
        raise InputError(f"in the pronunciation of {word[:40]!r}, {error}") from error
    unmarked = [i for i, symbol in enumerate(symbols) if symbol in ALL_VOWELS]
    if unmarked and not any(symbol.endswith("1") for symbol in symbols):
        symbols[unmarked[0]] += "1"
    return accent.given(symbol + "0" * (symbol in ALL_VOWELS) for symbol in symbols)


def _symbols(written: str, is_ipa: bool, accent: Accent) -> list[str]:
    from fastspeech2.text.english.respelling import is_respelling, parse_respelling  # slow

    names = written.upper().replace("-", " ").split()
    is_plain_arpabet = written.isascii() and all(name in (*CONSONANTS, *VOWELS) for name in names)
    if not is_plain_arpabet and not (is_ipa and written.islower()) and is_respelling(written):
        return list(parse_respelling(written, accent))
    if not is_ipa and (is_plain_arpabet or (written.isascii() and re.search(r"[A-Z\d]", written))):
        return _arpabet(names)
    return _ipa(written, {**IPA, **accent.ipa})


def _arpabet(names: list[str]) -> list[str]:
    symbols: list[str] = []
    for name in names:
        if name in ("0", "1", "2") and symbols and symbols[-1] in ALL_VOWELS:  # SAPI's stress
            symbols[-1] += name
        elif name in CONSONANTS or re.sub("[012]$", "", name) in ALL_VOWELS:
            symbols.append(name)
        elif name in ("AX", "AX0", "H"):
            symbols.append("HH" if name == "H" else "AH0")
        else:
            raise InputError(f"{name[:20]!r} is not an ARPAbet symbol")
    return symbols


def _ipa(written: str, table: dict[str, str]) -> list[str]:
    written = re.sub("[\u0361\u035c\u200d]", "", unicodedata.normalize("NFD", written))  # ties
    # Before a vowel too, CMUdict writes this as one sound: "camera" ends in ER0 AH0.
    written = re.sub("ə[ɹr˞]", "ɚ", written)
    symbols, stress = [], ""
    for sign in re.findall("|".join([*sorted(table, key=len, reverse=True), "(?s:.)"]), written):
        if sign in STRESSES:
            stress = STRESSES[sign]
        elif sign in table:
            first, *rest = table[sign].split()
            if first in ALL_VOWELS:
                first, stress = first + (stress or "0" * (sign in REDUCED)), ""
            symbols += [first, *rest]
        elif sign not in NO_SOUND:
            name = unicodedata.name(sign, "no name")
            raise InputError(f"{sign!r} ({name}) is not an IPA symbol of English")
    return symbols
