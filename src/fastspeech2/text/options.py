"""The user's options that decide which words a text has."""

from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from fastspeech2.text.annotations import LanguageOf, Style
from fastspeech2.text.user_lexicon import Lexicon

InputFormat = Literal["auto", "text", "markdown", "ssml", "subtitles"]
Unreadable = Literal["error", "skip", "describe"]


class TextOptions(NamedTuple):
    lexicon: Lexicon | None = None
    unreadable: Unreadable = "error"
    input_format: InputFormat = "auto"
    # The front end for the words of each style, if it is not always the text's own.
    language_of: LanguageOf | None = None
    symbols_of: Callable[[Style], Collection[str]] | None = None  # of the voice that says them


DEFAULTS = TextOptions()
