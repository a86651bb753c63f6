"""The limits on what one client may ask for."""

import re
from dataclasses import dataclass
from itertools import islice

from fastspeech2.errors import InputError
from fastspeech2.score.sentence import MAX_START_SECONDS
from fastspeech2.server.errors import ApiError
from fastspeech2.text.tokens import MAX_TEXT_CHARACTERS

MAX_SENTENCE_SECONDS = 120  # a sentence is rendered whole, and each second takes 2 MB
MAX_JSON_TOKENS = 20_000  # strings, commas and opening brackets, in JSON that holds no Score
JSON_TOKEN = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[{,]', re.DOTALL)
MIN_BYTES_PER_BRACKET = 10  # the densest real Score has about 15


@dataclass(frozen=True)
class Limits:
    characters: int = 50_000  # of one text
    seconds: int = 3600  # of audio, for one text or Score
    requests: int = 128  # being served at once
    timeout_seconds: float = 15.0  # how long a client may keep the server waiting

    def __post_init__(self) -> None:
        maxima = {
            "characters": MAX_TEXT_CHARACTERS,
            "seconds": MAX_START_SECONDS,
            "requests": 100_000,
        }
        for name, high in maxima.items():
            if not 1 <= getattr(self, name) <= high:
                raise InputError(f"the limit on {name} must be from 1 to {high:,}")

    @property
    def message_bytes(self) -> int:
        """The largest message that holds a text. JSON may spend 12 bytes on a character."""
        return max(12 * self.characters + 10_000, 1_000_000)

    @property
    def score_bytes(self) -> int:
        """The largest message that may hold a Score."""
        return max(4500 * self.seconds, self.message_bytes)

    @property
    def connections(self) -> int:
        return max(8 * self.requests, 1024)

    def check_brackets(self, body: bytes) -> None:
        """Refuse JSON that has more lists and objects than a Score of its size could.

        A Score holds its text twice, and the text may be all brackets.
        """
        max_brackets = len(body) // MIN_BYTES_PER_BRACKET + 2 * self.characters
        if body.count(b"[") + body.count(b"{") > max_brackets:
            raise ApiError(400, "invalid_request", "this has more lists and objects than any score")

    def check_characters(self, count: int) -> None:
        if count > self.characters:
            message = f"the text is longer than {self.characters:,} characters: send it in parts"
            raise ApiError(400, "text_too_long", message)

    def check_seconds(self, seconds: float) -> None:
        if seconds > self.seconds:
            message = f"this would last more than {self.seconds:,} seconds: send it in parts"
            raise ApiError(400, "audio_too_long", message)


def check_values(message: bytes) -> None:
    """Refuse JSON of too many values, which as objects would take up to 30 times their bytes."""
    if any(islice(JSON_TOKEN.finditer(message), MAX_JSON_TOKENS, None)):
        raise ApiError(400, "invalid_request", "this JSON has more values than any request")
