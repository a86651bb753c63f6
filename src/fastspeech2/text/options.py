"""The user's options that decide which words a text has."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from fastspeech2.text.annotations import Style
from fastspeech2.text.user_lexicon import Lexicon

InputFormat = Literal["auto", "text", "markdown", "ssml", "subtitles"]
Unreadable = Literal["error", "skip", "describe"]


class TextOptions(NamedTuple):
    lexicon: Lexicon | None = None
    unreadable: Unreadable = "error"
    input_format: InputFormat = "auto"
    # The front end for the words of each style, if it is not always the text's own.
    language_of: Callable[[Style], str] | None = None


DEFAULTS = TextOptions()
