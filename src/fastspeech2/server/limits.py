"""What one client may ask for."""

import re
from dataclasses import dataclass
from itertools import islice

from fastspeech2.errors import InputError
from fastspeech2.score.sentence import MAX_START_SECONDS
from fastspeech2.server.errors import ApiError
from fastspeech2.text.source import MAX_TEXT_CHARACTERS

MAX_SENTENCE_SECONDS = 120  # seconds of speech: it is made in one go, and each second takes 2 MB
MOST_TOKENS = 20_000  # strings, commas and opening brackets, in JSON that holds no Score
TOKEN = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[{,]', re.DOTALL)
LEAST_BRACKET_BYTES = 10  # for each opening bracket, in a Score. The densest one has about 15


@dataclass(frozen=True)
class Limits:
    characters: int = 50_000  # of one text
    seconds: int = 3600  # of audio, for one text or Score
    requests: int = 128  # being served at once
    patience: float = 15.0  # seconds that a client may keep the server waiting

    def __post_init__(self) -> None:
        most = {
            "characters": MAX_TEXT_CHARACTERS,
            "seconds": MAX_START_SECONDS,
            "requests": 100_000,
        }
        for name, high in most.items():
            if not 1 <= getattr(self, name) <= high:
                raise InputError(f"the limit on {name} must be from 1 to {high:,}")

    @property
    def message(self) -> int:
        """Bytes of a message that holds a text. JSON may spend 12 on a character."""
        return max(12 * self.characters + 10_000, 1_000_000)

    @property
    def score(self) -> int:
        """Bytes of one that may hold a Score."""
        return max(4500 * self.seconds, self.message)

    @property
    def connections(self) -> int:
        return max(8 * self.requests, 1024)

    def check_brackets(self, body: bytes) -> None:
        """For JSON that may hold a Score. Its text may be all brackets, and is there twice."""
        most = len(body) // LEAST_BRACKET_BYTES + 2 * self.characters
        if body.count(b"[") + body.count(b"{") > most:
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
    """Before JSON is parsed: as objects, small values take up to 30 times their bytes."""
    if any(islice(TOKEN.finditer(message), MOST_TOKENS, None)):
        raise ApiError(400, "invalid_request", "this JSON has more values than any request")
