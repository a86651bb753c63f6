"""Written text to words with source spans, and on to phonemes."""

from fastspeech2.text.options import TextOptions
from fastspeech2.text.reader import FLUSH, Excerpt, Text, read, read_sentences
from fastspeech2.text.types import TextWord
from fastspeech2.text.user_lexicon import Lexicon
from fastspeech2.text.words import symbols_of

__all__ = [
    "FLUSH",
    "TextOptions",
    "Excerpt",
    "Lexicon",
    "Text",
    "TextWord",
    "read",
    "read_sentences",
    "symbols_of",
]
