"""Unicode to the plain characters that the reading rules know."""

import re
import unicodedata

# Latin letters that Unicode does not split into a plain letter and an accent.
LIGATURES = dict(zip("ßæœøðþłđıħŋ", "ss ae oe o th th l d i h ng".split(), strict=True))
LOOKALIKES = str.maketrans(
    dict.fromkeys("’‘ʼʻ´`", "'")
    | {"™": " ", "µ": " micro "}
    | LIGATURES
    | {letter.upper(): plain.title() for letter, plain in LIGATURES.items() if letter not in "ßı"}
)


def plain(character: str) -> str:
    """A character without accents or styling: none, one or several characters."""
    if character.isascii() or character in "…™´µ":
        return character.translate(LOOKALIKES)
    if "\u0338" in unicodedata.normalize("NFD", character):  # without its stroke, ≠ would be =
        return character
    if boxed := re.search(
        r"(?:CIRCLED|SQUARED) LATIN \w+ LETTER (.)$", unicodedata.name(character, "")
    ):
        return boxed[1]
    if (digit := unicodedata.digit(character, None)) is not None:
        return str(digit) if character.isdecimal() else f" {digit} "
    parts = unicodedata.normalize("NFKD", character).translate(LOOKALIKES)
    parts = "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return f" {parts} " if character.isnumeric() else parts


def is_readable(character: str) -> bool:
    """False for what means something that English spelling cannot stand in for."""
    return not any(
        (unicodedata.category(c)[0] in "LN" and not c.isascii())
        or c == "\ufffd"
        or "\u2801" <= c <= "\u28ff"  # braille
        for c in plain(character)
    )
