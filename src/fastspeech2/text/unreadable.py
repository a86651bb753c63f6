"""Finding text that the voice cannot read, and the errors and warnings about it."""

import re
import unicodedata
from collections.abc import Collection, Iterator

from fastspeech2.errors import InputError, input_log

SPOKEN_PUNCTUATION = "%&@#/\\§¶‰"
# The commonest language of each script, by the first word of its letters' Unicode names.
SCRIPT_LANGUAGES = dict(
    pair.split()
    for pair in """ARABIC ar, ARMENIAN hy, BENGALI bn, CJK cmn, CYRILLIC ru, DEVANAGARI hi,
    GEORGIAN ka, GREEK el, GUJARATI gu, GURMUKHI pa, HANGUL ko, HEBREW he, HIRAGANA ja, KANNADA kn,
    KATAKANA ja, MALAYALAM ml, TAMIL ta, TELUGU te, THAI th""".split(",")
)
# Brackets after a word, which may give its native spelling. A stream may end inside them.
GLOSS = r"""(?<=[\w.)\]"”'’*])\s?[(（]"""
GLOSS += r"(?:[^()（）]|\([^()]{0,100}+(?:\)|\Z)){1,300}+(?=[)）]|\Z)"


def first_outside_glosses(text: str, parts: list[str | None], start: int) -> int | None:
    """The offset of the first unreadable character that is in no gloss, such as Yulia (Юлия)."""
    glosses = re.finditer(GLOSS, text)
    inside = {at for gloss in glosses for at in range(*gloss.span())}
    unreadable = (at for at in range(start, len(parts)) if parts[at] is None)
    return next((at for at in unreadable if at not in inside), None)


BUNDLED = ("hi",)  # those of them that have a bundled voice


def character_error(character: str, where: str, reason: str) -> InputError:
    where = where and f" at {where}"
    if code := _language_of(character):
        trained = f"a voice that was trained with --language {code}"
        reason += f"; for this script, use {f'--voice {code}' if code in BUNDLED else trained}"
    return InputError(f"cannot read {named(character)}{where}: {reason}")


def _language_of(text: str) -> str | None:
    return SCRIPT_LANGUAGES.get(unicodedata.name(text[:1] or " ", "").partition(" ")[0])


def word_error(word: str, where: str, reason: str) -> InputError:
    return InputError(f"cannot say {word[:60]!r}{where and f' at {where}'}: {reason}")


def named(characters: str) -> str:
    """The characters with their Unicode names, for a message."""
    names = (unicodedata.name(one, f"U+{ord(one):04X}") for one in characters)
    return f"{characters!r} ({', '.join(names)})"


def report(omitted: str, offset: int, reason: str, said: str) -> None:
    shown = omitted if len(omitted) <= 60 else f"{omitted[:40]}…{omitted[-15:]}"
    if (code := _language_of(omitted)) in BUNDLED:
        reason += f"; for this script, use the voice {code}"
    action = f'said "{said}" for' if said else "skipped"
    input_log.warning(f"{action} %r at offset %d: " + reason.replace("%", "%%"), shown, offset)


def runs(
    parts: list[str | None], start: int, is_described: bool, symbol_letters: Collection[str]
) -> Iterator[tuple[int, int]]:
    """The spans of unreadable text. `parts` has each character as `FrontEnd.plain` gives it.

    One description serves a whole passage, so its span goes on over punctuation and a line break.
    Symbol letters (kind g) that touch unreadable ones are part of the same foreign word.
    """
    gap = "[ gmp]*+(?:n[ gmp]*+)?" if is_described else "[ gm]*+"
    kinds = "".join("g" if part and part in symbol_letters else kind_of(part) for part in parts)
    found = re.compile(rf"g{{0,40}}+x(?:{gap}x)*[gm]*").finditer(kinds, start)
    return (run.span() for run in found)


def is_gap(plain: str) -> bool:
    """Whether one description may serve the words on both sides of it."""
    return re.fullmatch("[ mp]*+(?:n[ mp]*+)?", "".join(map(kind_of, plain))) is not None


def kind_of(part: str | None) -> str:
    """A code for patterns: x unreadable, n new line, m mark, p punctuation, a space, or a dot."""
    if part is None:
        return "x"
    if part == "\n":
        return "n"
    if not part.strip(" \t"):
        return " "
    category = unicodedata.category(part[0])[0]
    return {"M": "m", "P": "." if part in SPOKEN_PUNCTUATION else "p"}.get(category, ".")
