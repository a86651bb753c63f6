"""The user's options that decide which words a text has."""

from typing import Literal, NamedTuple

from fastspeech2.text.user_lexicon import Lexicon

InputFormat = Literal["auto", "text", "markdown", "ssml", "subtitles"]
Unreadable = Literal["error", "skip", "describe"]


class TextOptions(NamedTuple):
    lexicon: Lexicon | None = None
    unreadable: Unreadable = "error"
    input_format: InputFormat = "auto"


DEFAULTS = TextOptions()
