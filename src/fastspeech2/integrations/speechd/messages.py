"""Speech Dispatcher's messages as SSML: texts, with their punctuation, characters and keys."""

import html
import re
import string
import unicodedata
from collections.abc import Mapping

from fastspeech2.text.front_end import ENGLISH, FrontEnd

TAG = re.compile(r"(<[^<>]*>)")
MARK = re.compile(r"""<mark\s+name\s*=\s*("[^"]*"|'[^']*')""")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# The signs that each level of punctuation names. The server does this itself in its usual setup.
SOME = "#%&*+/<=>@\\^_|~"
MOST = SOME + '"()-:;[]`{}“”–—'
PUNCTUATION = {"some": SOME, "most": MOST, "all": MOST + string.punctuation + "‘’…"}
KEY_CHARACTERS = {"space": " ", "underscore": "_", "double-quote": '"'}
KEY_NAMES = {"prior": "page up", "next": "page down", "window": "windows"}
CHARACTER_NAMES = {" ": "space", "\t": "tab", "\n": "new line", "\r": "return", "`": "backtick"}


class Message:
    """settings: Speech Dispatcher's, by their names in its protocol."""

    def __init__(self, language: FrontEnd, settings: Mapping[str, str]):
        self._language = language
        self._says_capitals = settings.get("cap_let_recogn", "none") != "none"
        self._is_spelled = settings.get("spelling_mode") == "on"
        self._signs = PUNCTUATION.get(settings.get("punctuation_mode", "none"), "")

    def ssml(self, kind: str, text: str) -> str:
        if kind == "SPEAK":
            parts = TAG.split(NOT_XML.sub(" ", text))
            if self._is_spelled or self._signs:
                parts[::2] = (self._text(html.unescape(part)) for part in parts[::2])
            return "".join(parts)
        if kind == "CHAR":
            return " ".join(map(self._character, KEY_CHARACTERS.get(text, text)))
        if kind == "KEY":
            return " ".join(map(self._key, re.split("(?<=.)_(?=.)", text)))
        return html.escape(re.sub("[-_]", " ", text))  # a sound icon, which is named

    def _text(self, text: str) -> str:
        if self._is_spelled:
            return " ".join(map(self._character, text.strip()))
        return "".join(
            f" {self._character(one)}{one if one in ',.;:?!' else ''} "  # which keeps its pause
            if one in self._signs
            else html.escape(one)
            for one in text
        )

    def _key(self, name: str) -> str:
        name = KEY_CHARACTERS.get(name, name)
        if len(name) == 1:
            return self._character(name)
        if name.startswith("kp-"):
            return f"keypad {self._key(name[3:])}"
        if re.fullmatch(r"[fF]\d+", name):
            return f"{self._character('f')} {name[1:]}"
        return html.escape(KEY_NAMES.get(name, name).replace("-", " "))

    def _character(self, character: str) -> str:
        """Every character has a name: the language's own, or else Unicode's, in English."""
        if character in CHARACTER_NAMES:
            return CHARACTER_NAMES[character]
        capital = "capital " * (self._says_capitals and character.isupper())
        plain = self._language.plain(character)
        if self._language.speaks(ENGLISH) and not character.isascii():
            plain = None  # the reading rules take é for e, which someone who edits must tell apart
        if plain and self._language.say_as("characters", plain, None):
            return f'{capital}<say-as interpret-as="characters">{html.escape(character)}</say-as>'
        if plain and character.isalnum():
            return capital + character
        name = unicodedata.name(character, f"character {ord(character)}").lower()
        letter = re.fullmatch("latin (?:small|capital) letter ([a-z]) with (.*)", name)
        return capital + (f"{self._character(letter[1])} {letter[2]}" if letter else name)


def marks_of(ssml: str) -> list[str]:
    return [html.unescape(quoted[1:-1]) for quoted in MARK.findall(ssml)]


def simplified(ssml: str) -> str:
    """Only the text and the marks, for SSML that is malformed or asks for what cannot be done."""
    parts = TAG.split(ssml)
    parts[::2] = (html.escape(html.unescape(text)) for text in parts[::2])
    parts[1::2] = (
        "".join(f'<mark name="{html.escape(name)}"/>' for name in marks_of(tag)) or " "
        for tag in parts[1::2]
    )
    return NOT_XML.sub(" ", "".join(parts))
