"""The English names of scripts, to say in place of text that cannot be read."""

import re
import unicodedata

# Keyed by the first word of a letter's Unicode name.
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
MAX_NAMED_SCRIPTS = 2  # a text with more is called foreign


def name_scripts(text: str) -> str:
    """Such as "Chinese text". It is empty if there are only Latin letters, digits and signs."""
    names = dict.fromkeys(filter(None, map(_script, dict.fromkeys(text))))
    if "Japanese" in names or "Korean" in names:  # both are written with Chinese characters too
        names.pop("Chinese", None)
    if not names:
        return ""
    is_known = len(names) <= MAX_NAMED_SCRIPTS and "foreign" not in names
    return f"{' and '.join(names) if is_known else 'foreign'} text"


def _script(character: str) -> str | None:
    letter = unicodedata.normalize("NFKC", character)[0]
    words = re.split("[ -]", unicodedata.name(letter, ""))
    if words[0] in SCRIPTS and (letter.isalnum() or words[0] == "BRAILLE"):
        return SCRIPTS[words[0]]
    return "foreign" if letter.isalpha() and words[0] not in ("LATIN", "MODIFIER") else None
