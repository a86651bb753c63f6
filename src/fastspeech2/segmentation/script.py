"""The words that a recording is thought to say, from a transcript or from the recogniser."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastspeech2.alignment.features import Mask
from fastspeech2.alignment.forward_backward import Ints
from fastspeech2.corpus.transcript import words_of
from fastspeech2.errors import InputError
from fastspeech2.text import TextWord
from fastspeech2.text.symbols import ENDINGS

# Sounds and remarks: [laughs], (applause), *sighs* and music's notes.
ASIDE = re.compile(r"\[[^\[\]]{0,200}\]|[♪♫♬]+|>>+")
# As much as is read at once. It ends with a sentence if it can, and else with a word.
CHUNK = re.compile(r"(?s).{1,2000}(?:\Z|(?<=\w{4})[.?!…。？！।][\"”’»)]?\s)|.{1,2000}\b|.{1,2000}")


@dataclass(frozen=True, eq=False)
class Script:
    words: Sequence[TextWord]
    # For each word, the log probability that the recogniser gave it. A transcript has none.
    confidences: Sequence[float] | None = None
    # From the start of each label, time or remark to its stop. It may have been said, or not.
    optional: Mapping[int, int] = field(default_factory=dict)

    @cached_property
    def _required_before(self) -> Ints:
        """[words + 1]: the number of words before each place that are not optional."""
        is_required = np.ones(len(self.words), int)
        for start, stop in self.optional.items():
            is_required[start:stop] = 0
        return np.r_[0, np.cumsum(is_required)]

    def leads_to(self, place: Ints | int, other: Ints | int) -> Mask:
        """Whether a reader at one place can go on from the other, by leaving out optional words."""
        return (self._required_before[place] == self._required_before[other]) & (place <= other)

    def starts_sentence(self, place: int) -> bool:
        """With or without any optional words before it."""
        for before in reversed(range(place)):
            if self.words[before].gap in ENDINGS:
                return True
            if not self.leads_to(before, place):
                return False
        return True


def read_words(paragraph: str, language: str) -> list[TextWord]:
    """The words that the language can read. Whatever was said for the others will fit no word.

    Their spans are in the paragraph, though reading rewrites it.
    """
    words = []
    for chunk in CHUNK.finditer(paragraph.replace("|", " ")):
        end = chunk.start()
        for word in _words(chunk[0], language) or _words(_readable(chunk[0], language), language):
            starts = []
            for part in word.text.split():
                starts.append(max(paragraph.find(part, end, chunk.end()), end))
                end = starts[-1] + len(part)
            words.append(word._replace(span=(min(starts, default=end), end)))
    return words


def _readable(text: str, language: str) -> str:
    return " ".join(part for part in text.split() if _words(part, language))


def _words(text: str, language: str) -> list[TextWord]:
    try:
        return words_of((text,), language)
    except InputError:
        return []
