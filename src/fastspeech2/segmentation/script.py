"""The words that a recording is thought to say, from a transcript or from the recogniser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fastspeech2.corpus.transcript import words_of
from fastspeech2.errors import InputError
from fastspeech2.text import TextWord

# Sounds and remarks: [laughs], (applause), *sighs* and music's notes.
ASIDE = re.compile(r"\[[^\[\]]{0,200}\]|[♪♫♬]+|>>+")
# As much as is read at once. It ends with a sentence if it can, and else with a word.
CHUNK = re.compile(r"(?s).{1,2000}(?:\Z|(?<=\w{4})[.?!…。？！।][\"”’»)]?\s)|.{1,2000}\b|.{1,2000}")


@dataclass(frozen=True, eq=False)
class Script:
    words: Sequence[TextWord]
    # For each word, the log probability that the recogniser gave it. A transcript has none.
    confidences: Sequence[float] | None = None


def read_words(paragraph: str, language: str) -> list[TextWord]:
    """The words that the language can read. Whatever was said for the others will fit no word."""
    words = []
    for chunk in CHUNK.findall(paragraph.replace("|", " ")):
        words += _words(chunk, language) or _words(_readable(chunk, language), language)
    return words


def _readable(text: str, language: str) -> str:
    return " ".join(part for part in text.split() if _words(part, language))


def _words(text: str, language: str) -> list[TextWord]:
    try:
        return words_of((text,), language)
    except InputError:
        return []
