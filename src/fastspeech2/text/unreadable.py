"""What to say about text that the voice cannot read."""

import re
import unicodedata
from collections.abc import Iterator

from fastspeech2.errors import InputError, input_log
from fastspeech2.text.english.characters import GREEK, is_readable

NOT_ENGLISH = "only English can be spoken"
# By a word in the Unicode name of a letter.
SCRIPTS = {
    name.upper(): name
    for name in """Arabic Armenian Bengali Braille Cherokee Cyrillic Devanagari Ethiopic Georgian
    Greek Gujarati Gurmukhi Hebrew Kannada Khmer Lao Malayalam Mongolian Sinhala Syriac Tamil
    Telugu Thai Tibetan""".split()
} | {
    **dict.fromkeys(["CJK", "IDEOGRAPHIC", "BOPOMOFO"], "Chinese"),
    **dict.fromkeys(["HIRAGANA", "KATAKANA"], "Japanese"),
    "HANGUL": "Korean",
    "MYANMAR": "Burmese",
}
MOST_SCRIPTS = 2  # that are named for one run
SPOKEN_PUNCTUATION = "%&@#/\\§¶‰"


def refusal(character: str, where: str = "") -> InputError:
    where = where and f" at {where}"
    return InputError(f"cannot read {named(character)}{where}: {NOT_ENGLISH}")


def word_refusal(word: str, where: str, fault: str) -> InputError:
    return InputError(f"cannot say {word[:60]!r}{where and f' at {where}'}: {fault}")


def named(characters: str) -> str:
    names = (unicodedata.name(one, f"U+{ord(one):04X}") for one in characters)
    return f"{characters!r} ({', '.join(names)})"


def check_readable(text: str) -> None:
    for character in text:
        if not is_readable(character):
            raise refusal(character)


def report(omitted: str, offset: int, fault: str, said: str) -> None:
    shown = omitted if len(omitted) <= 60 else f"{omitted[:40]}…{omitted[-15:]}"
    action = f'said "{said}" for' if said else "skipped"
    input_log.warning(f"{action} %r at offset %d: " + fault.replace("%", "%%"), shown, offset)


def description(text: str) -> str:
    """Such as "Chinese text". It is empty if there are only Latin letters, digits and signs."""
    names = dict.fromkeys(filter(None, map(_script, dict.fromkeys(text))))
    if "Japanese" in names or "Korean" in names:  # both are written with Chinese characters too
        names.pop("Chinese", None)
    if not names:
        return ""
    is_known = len(names) <= MOST_SCRIPTS and "foreign" not in names
    return f"{' and '.join(names) if is_known else 'foreign'} text"


def _script(character: str) -> str | None:
    letter = unicodedata.normalize("NFKC", character)[0]
    words = re.split("[ -]", unicodedata.name(letter, ""))
    if words[0] in SCRIPTS and (letter.isalnum() or words[0] == "BRAILLE"):
        return SCRIPTS[words[0]]
    return "foreign" if letter.isalpha() and words[0] not in ("LATIN", "MODIFIER") else None


def runs(parts: list[str | None], start: int, is_described: bool) -> Iterator[tuple[int, int]]:
    """The spans of unreadable text. parts: each character as `plain` gives it.

    A description serves a whole passage, so its run goes on over punctuation and a line break.
    """
    gap = "[ gmp]*+(?:n[ gmp]*+)?" if is_described else "[ gm]*+"
    found = re.compile(rf"g{{0,40}}+x(?:{gap}x)*[gm]*").finditer("".join(map(_kind, parts)), start)
    return (run.span() for run in found)


def is_gap(plain: str) -> bool:
    """Whether one description may serve the words on both sides of it."""
    return re.fullmatch("[ mp]*+(?:n[ mp]*+)?", "".join(map(_kind, plain))) is not None


def _kind(part: str | None) -> str:
    """Unreadable, a space, a new line, Greek, a mark, punctuation, or else a full stop."""
    if part is None:
        return "x"
    if part == "\n":
        return "n"
    if not part.strip(" \t"):
        return " "
    if part in GREEK:  # readable as a symbol, but not as a letter of a Greek word
        return "g"
    category = unicodedata.category(part[0])[0]
    return {"M": "m", "P": "." if part in SPOKEN_PUNCTUATION else "p"}.get(category, ".")
