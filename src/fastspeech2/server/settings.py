"""What the command line says about a server, in a form that can be sent to a worker."""

from dataclasses import dataclass

from fastspeech2.server.access import Access
from fastspeech2.server.limits import Limits
from fastspeech2.text.options import Unreadable


@dataclass(frozen=True)
class Settings:
    access: Access
    limits: Limits
    threads: int  # of each worker
    voices: list[str]
    lexicon: str | None
    encoding: str | None  # of the lexicon
    unreadable: Unreadable
    vocoder: str | None  # for each of `voices` that speaks through mels
