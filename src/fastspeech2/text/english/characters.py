"""Unicode to the plain characters that the reading rules know."""

import unicodedata

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# The letters that English uses as symbols. Greek words need others, and so are still refused.
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδΔεθλμπσΣφωΩ"
}
# Latin letters that Unicode does not split into a plain letter and an accent.
LIGATURES = dict(zip("ßæœøðþłđıħŋə", "ss ae oe o th th l d i h ng e".split(), strict=True))
# These mean something that Unicode's own simplification would lose.
KEPT = frozenset([*SUPERSCRIPTS, *GREEK, "⁻", "…"])
REPLACEMENTS = str.maketrans(
    dict.fromkeys("’‘ʼʻʹ´`′", "'")
    | dict.fromkeys("ʿʾ", "")  # in Arabic names, for sounds that English lacks
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("™℠ℹ㊗㊙\u3164", " ")  # pictures and blanks that Unicode takes for letters
    | {"″": '"', "‒": "–", "№": "#", "∕": "/", "\u00b5": "μ", "\u2126": "Ω", "∆": "Δ"}
    | LIGATURES
    | {letter.upper(): plain.title() for letter, plain in LIGATURES.items() if letter not in "ßı"}
)


def plain(character: str) -> str:
    """A character without accents or styling: none, one or several characters."""
    if ord(character) in REPLACEMENTS:
        return character.translate(REPLACEMENTS)
    if character.isascii() or character in KEPT:
        return character
    if "\U0001f200" <= character <= "\U0001f2ff":  # emoji of Japanese signs
        return " "
    if character.isdecimal():
        return str(int(character))
    name = unicodedata.name(character, "")
    if "CIRCLED LATIN" in name or "SQUARED LATIN" in name:
        return name[-1] if name[-2] == " " else " "
    parts = unicodedata.normalize("NFKD", character)
    if "\u0338" in parts[1:]:  # without its stroke, ≠ would be =
        return character
    parts = "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    if unicodedata.category(character) in ("No", "Nl"):  # spaced, or 1½ would be 11/2
        is_boxed = parts == character and ("DIGIT" in name or "CIRCLED NUMBER" in name)
        return f" {unicodedata.numeric(character):.0f} " if is_boxed else f" {parts} "
    return parts.translate(REPLACEMENTS)


def plain_text(text: str) -> str:
    return "".join(map(plain, text))


def is_readable(character: str) -> bool:
    """False for what means something that English spelling cannot stand in for."""
    return not any(
        (c.isalnum() and not c.isascii() and c not in KEPT)
        or c == "\ufffd"
        or "\ud800" <= c <= "\udfff"  # like that, a byte that could not be decoded
        or "\u2801" <= c <= "\u28ff"  # braille
        for c in plain(character)
    )
