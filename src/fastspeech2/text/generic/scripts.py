"""The letters, marks, signs and punctuation of any script."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

UNKNOWN = "\ufffd"  # for what is no character, or one that only its writer knows
ACUTE = "\u0301"
CYRILLIC_VOWELS = "аеёиоуыэюяіїєАЕЁИОУЫЭЮЯІЇЄ"

# Python's \w has no combining marks, and its patterns have no Unicode properties.
_CODES = chain(range(0x300, 0x3100), range(0xA600, 0xAC00), range(0xFB00, 0x1F000))
_MARKS = {code for code in _CODES if unicodedata.category(chr(code))[0] == "M"}
_ENDS = (sorted(code for code in _MARKS if code + step not in _MARKS) for step in (-1, 1))
MARKS = "".join(f"{first:c}-{last:c}" for first, last in zip(*_ENDS, strict=True))
TRAILING = rf"[{MARKS}\u1160-\u11ff\u200c\u200d]"  # with the ends of Hangul syllables, and joiners
STRESS = rf"(?<!\d)\+(?=[{CYRILLIC_VOWELS}])"  # as Russian corpora mark it: вол+ос
LETTER = rf"(?:(?:{STRESS})?(?:[^\W\d_]|[{UNKNOWN}{MARKS}]){TRAILING}{{0,9}})"
JOINER = r"[-'·׳״՞՜՛]"  # within a word, and silent
# Signs that stand for words: currencies, mathematics, fractions.
SIGN = (
    r"[#$%&+<=>@¢-¥§°±²³¹¼-¾×÷֏؋؉؊٪৲৳૱௹฿៛‰‱\u2070-\u2089\u20a0-\u20cf№\u2150-\u218b\u2200-\u22ff﷼]"
)
UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"

# From a word in a punctuation mark's Unicode name to its Latin equivalent. The first match wins.
PUNCTUATION = {
    "INVERTED": " ",
    "GREEK QUESTION": ";",  # which Unicode holds to be a semicolon
    "QUESTION": "? ",
    "EXCLAMATION": "! ",
    "LITTLE SECTION|COMMA": ", ",
    "FULL STOP|DANDA|SHAD|KHAN|BARIYOOSAN|SIGN SECTION|SOF PASUQ|MUCAAD|CHEIKHEI": "。",
    "SEMICOLON|TELEIA": "; ",
    "COLON": ": ",
}
REPLACEMENTS = (
    dict.fromkeys("’‘ʼ´", "'")
    | dict.fromkeys("‐‑־", "-")
    | dict.fromkeys("\u200b\u3164ℹ", " ")
    | {"\u0640": "", "\u0387": "·", "（": "(", "）": ")", "٫": ",", "٬": ""}  # 0640 only stretches
    | {kept: kept for kept in "\u200c\u200d\n\u2029՞՜՛ºª"}
)


@lru_cache(maxsize=4096)
def plain(character: str) -> str:
    """Remove a character's styling, and map its punctuation to the marks that `words` knows."""
    if character in REPLACEMENTS:
        return REPLACEMENTS[character]
    kind, name = unicodedata.category(character), unicodedata.name(character, "")
    if kind in ("Cs", "Co", "Cn") or "\u2801" <= character <= "\u28ff":  # braille
        return UNKNOWN
    if kind == "Cf" or "VARIATION SELECTOR" in name or kind == "Me":
        return ""
    if kind == "Cc" or character.isspace():
        return " "
    if kind == "Nd":
        return str(int(character))
    if kind == "Po" and not character.isascii():
        for words, mark in PUNCTUATION.items():
            if re.search(rf"\b(?:{words})\b", name):
                return mark
    if kind[0] == "L" or kind == "Nl" or "FULLWIDTH" in name:
        return unicodedata.normalize("NFKC", character)
    return character


def composed(word: str) -> str:
    """The word in NFC, with any stress as an acute accent."""
    word = unicodedata.normalize("NFC", word)
    return unicodedata.normalize("NFC", re.sub(rf"{STRESS}(.)", rf"\1{ACUTE}", word))
