"""IPA as the model's symbols, and the nearest that a voice has for one that it lacks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from fastspeech2.errors import InputError
from fastspeech2.text.symbols import MAX_GIVEN_PHONEMES, STRESSES
from fastspeech2.text.types import Phonemes

VOWELS = "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿεAEIOUVY@"  # capitals where espeak-ng has no IPA
SYLLABIC = "\u0329"
TIES = "\u0361\u035c"
# Sounds that can replace each other, the nearer the better. An earlier family comes first.
FAMILIES = """iɪᵻɨ ɨɯɤ yʏʉu uʊᵿ eɛεæ æaɐɑɒ ɒɔo ɵøœɶ ɚɝɜəɘ əʌɐa yiɪeɛəɜɚʌɐaæɑɒɔoɵøœɤʊuɯɨ
    lɫɭʎɬ rɾɽɹɻʀʁ mɱ ŋɴnɲɳ wʍʋvβ fɸv θsʂʃɕç ðzʐʒʑ hɦħxχɣʁ jʝɥi wu tʈ dɖ kqc ɡgɢɟ ʃs ʒz ʒʃ
    zs pb td kɡ xk""".split()
OMISSIBLE = "ʔʕ"  # a word is still itself without these


def symbols(phonemes: Iterable[str], is_tonal: bool = False) -> Phonemes:
    """Turn espeak-ng's phonemes into symbols. A vowel ends in a digit: its tone or its stress."""
    found: list[tuple[str, str]] = []
    stress = ""
    for phoneme in phonemes:
        mark, body, tone = _fields(phoneme, is_tonal)
        stress = mark or stress
        if not _bases(body):  # length or palatalisation, which has no time of its own
            if found:
                found[-1] = found[-1][0] + body, tone or found[-1][1]
        elif _is_vowel(body):
            found.append((body, tone or ("0" if is_tonal else stress or "0")))
            stress = ""
        else:
            found.append((body, tone))
    return tuple(unicodedata.normalize("NFC", body) + digit for body, digit in found)


@lru_cache(maxsize=1024)
def _fields(phoneme: str, is_tonal: bool) -> tuple[str, str, str]:
    """The stress, the sound and the tone of one of espeak-ng's phonemes. Any may be empty."""
    stress = next((STRESSES[c] for c in phoneme if c in "ˈˌ"), "")
    body = re.sub("[-,;!ˈˌ]", "", phoneme).replace("?", "ʔ").replace(":", "ː")
    if is_tonal:
        body = re.sub(r"(?<=.)ɜ$", "3", body)  # it turns even this digit into IPA
    return stress, body.rstrip("0123456789"), body[-1:] * body[-1:].isdigit()


def parse(written: str, word: str) -> Phonemes:
    """Parse IPA as a dictionary writes it. If no stress is marked, it goes to the first vowel."""
    bare = written.strip().strip("/[]").replace("'", "ˈ").replace("g", "ɡ").replace(":", "ː")
    bare = re.sub(r"[\s.‿()-]", "", bare)
    where = f"in the pronunciation of {word[:40]!r}"
    if odd := re.search(r"[^a-zß-\u03ff\u1d00-\u1eff]", bare):
        raise InputError(f"{where}, {odd[0]!r} is not IPA")
    found = symbols(re.sub(f"[{TIES}]", "", part) for part in _parts(bare))
    if not 0 < len(found) <= MAX_GIVEN_PHONEMES:
        raise InputError(f"{where}, there must be from 1 to {MAX_GIVEN_PHONEMES} phonemes")
    if "ˈ" not in bare:
        return tuple(" ".join(found).replace("0", "1", 1).split())
    return found


def joined(sounds: Phonemes, known: list[str]) -> Phonemes:
    """Join each pair that the voice has as one symbol, such as the t and s of "Zeit"."""
    bodies, found = {split(symbol)[0] for symbol in known}, [*sounds[:1]]
    for symbol in sounds[1:]:
        (first, stress), (second, digit) = split(found[-1]), split(symbol)
        if first + second in bodies and bool(stress) == bool(digit) and digit in "0":
            found[-1] = first + second + stress
        else:
            found.append(symbol)
    return tuple(found)


def split(symbol: str) -> tuple[str, str]:
    return (symbol[:-1], symbol[-1]) if symbol[-1].isdigit() else (symbol, "")


def nearest(symbol: str, known: list[str]) -> Phonemes | None:
    """A known substitute: with other stress or modifiers, or a similar sound, or its parts."""
    body, digit = split(symbol)
    bases, signs = _bases(body), set(unicodedata.normalize("NFD", body))

    def distance(other: str) -> tuple[int, bool, bool]:
        theirs, stress = split(other)
        differences = signs ^ set(unicodedata.normalize("NFD", theirs))
        return len(differences), stress != digit, (stress == "0") != (digit == "0")

    for wanted in (bases, *_similar(bases)):
        if candidates := [other for other in known if _bases(split(other)[0]) == wanted]:
            return (min(candidates, key=distance),)
    if len(parts := _parts(body)) > 1:
        found: Phonemes = ()
        for part in parts:
            own, digit = (digit, "0") if _is_vowel(part) else ("", digit)
            if (near := nearest(part + own, known)) is None:
                return None
            found += near
        return found
    return () if bases in OMISSIBLE else None


def _similar(base: str) -> Iterator[str]:
    for family in FAMILIES:
        if len(base) == 1 and base in family:
            yield from sorted(family, key=lambda c: abs(family.index(c) - family.index(base)))


def _is_base(character: str) -> bool:
    return character == "@" or unicodedata.category(character) in ("Ll", "Lu", "Lo")


@lru_cache(maxsize=1024)
def _bases(body: str) -> str:
    """A phoneme without its modifiers. Only the cedilla of ç is no modifier."""
    return "".join(filter(_is_base, unicodedata.normalize("NFD", body).replace("c\u0327", "ç")))


@lru_cache(maxsize=1024)
def _is_vowel(body: str) -> bool:
    return SYLLABIC in body or any(base in VOWELS for base in _bases(body))


def _parts(body: str) -> list[str]:
    """Each sound with its modifiers. A mark of stress stands alone."""
    parts = [""]
    for c in body:
        if c in "ˈˌ" or (_is_base(c) and not parts[-1].endswith(tuple(TIES))):
            parts.append("")
        parts[-1] += c
    return [part for part in parts if part]
