"""The elements that say how their text is read: <say-as>, <sub>, <phoneme> and <w>."""

from collections.abc import Callable

from fastspeech2.text.front_end import ENGLISH, FrontEnd
from fastspeech2.text.markup.ssml import alphabets
from fastspeech2.text.markup.ssml.mistakes import required
from fastspeech2.text.types import Entry

READINGS = ("say-as", "sub", "phoneme")
WORDS = ("w", "token")
BLEEPS = ("expletive", "bleep")


def kind_of(attributes: dict[str, str]) -> str:
    """What <say-as> says that its text is."""
    return required(attributes, "say-as", "interpret-as", "type").strip().lower()


def reading(
    name: str,
    attributes: dict[str, str],
    written: str,
    language: FrontEnd,
    ignore: Callable[[str], None],
) -> Entry | None:
    """The words or else the phonemes of an element's text, or None if it is read as usual."""
    if name in WORDS:
        roles = attributes.get("role", "").split()
        return next((("", one) for role in roles if (one := language.in_role(written, role))), None)
    if name == "phoneme":
        alphabet = attributes.get("alphabet", "").strip().lower()
        given = required(attributes, name, "ph")
        given, is_ipa = alphabets.converted(given, alphabet, language.speaks(ENGLISH))
        return "", language.phonemes(given, written, is_ipa)
    if name == "sub":
        alias = required(attributes, name, "alias")
        is_readable = None not in map(language.plain, alias)  # or else it is an unreadable word
        return language.alias(alias) if is_readable else alias, ()
    kind = kind_of(attributes)
    if kind not in BLEEPS and None in map(language.plain, written):
        return None  # it is refused or skipped as any text is
    said = language.say_as(kind, "" if kind in BLEEPS else written, attributes.get("format"))
    if said is None and kind not in BLEEPS:
        ignore(f"interpret-as={kind!r}")
    return None if said is None else (said, ())
