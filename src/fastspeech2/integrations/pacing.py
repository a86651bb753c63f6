"""For texts that are spoken one after another: the pause between them, and those with no words."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from fastspeech2.errors import InputError
from fastspeech2.speech.options import Keywords
from fastspeech2.speech.result import Speech
from fastspeech2.speech.session import NO_WORDS
from fastspeech2.text.pauses import SENTENCE

WORDLESS_SECONDS = 0.05  # of silence for a text such as ":)", where no audio would be an error


class Playout:
    """Follows a listener who hears the audio in real time, from the moment that it is sent."""

    def __init__(self) -> None:
        self._end = -math.inf

    def add(self, seconds: float) -> float:
        """Send audio, and return the time at which it begins to be heard."""
        start = max(self._end, time.monotonic())
        self._end = start + seconds
        return start

    def remaining(self, pause: float) -> float:
        """How much of a pause is still needed. A wait for the next text counts towards it."""
        return min(max(self._end + pause - time.monotonic(), 0), pause)


def sentence_pause(options: Keywords) -> float:
    """The seconds of silence that `speak` would put between two sentences of one text."""
    given = options.get("sentence_pause")
    return SENTENCE.rest / options.get("speed", 1) if given is None else given


def silence(seconds: float, rate: int) -> Speech:
    return Speech(np.zeros(round(seconds * rate), np.float32), [], sample_rate=rate)


@contextmanager
def words_optional() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if str(error) != NO_WORDS:
            raise
