"""The words that a recording is thought to say, from a transcript or from the recogniser."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fastspeech2.corpus.transcript import words_of
from fastspeech2.errors import InputError
from fastspeech2.text import TextWord

# Sounds and remarks: [laughs], (applause), *sighs* and music's notes.
ASIDE = re.compile(r"\[[^\[\]]{0,200}\]|[♪♫♬]+|>>+")
SENTENCE = re.compile(
    r"(?s).{1,1000}?(?:(?<=\w{3})[.?!…。？！।]+[\"”’»)]*(?:\s+|\Z)|\Z)|.{1,1000}\b|."
)


@dataclass(frozen=True, eq=False)
class Script:
    words: Sequence[TextWord]
    # For each word, the log probability that the recogniser gave it. A transcript has none.
    confidences: Sequence[float] | None = None


def read_words(paragraph: str, language: str) -> list[TextWord]:
    """The words that the language can read. Whatever was said for the others will fit no word."""
    sentences = SENTENCE.findall(paragraph.replace("|", " "))
    return [word for sentence in sentences for word in _readable(sentence, language)]


def _readable(text: str, language: str) -> list[TextWord]:
    try:
        return words_of((text,), language)
    except InputError:
        parts = text.split()
        halves = (parts[: len(parts) // 2], parts[len(parts) // 2 :]) if len(parts) > 1 else ()
        return [word for half in halves for word in _readable(" ".join(half), language)]
