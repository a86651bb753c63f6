"""The state of one connection's client, whatever its protocol."""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import ClassVar, Protocol


class JobState(Protocol):
    """What connections need to know of the scheduler's job."""

    is_working: bool
    has_text: bool

    @property
    def is_active(self) -> bool: ...


@dataclass(eq=False)
class Client:
    received: ClassVar[int] = 0  # bytes, from all clients together

    last_received: float = field(default_factory=time.monotonic)  # when it last sent bytes
    has_sent: bool = False  # whether it has sent bytes since it connected or got its last response
    job: JobState | None = None

    def record_received(self, data: bytes) -> None:
        self.last_received, self.has_sent = time.monotonic(), True
        Client.received += len(data)


# Set when a connection is accepted, so all of its callbacks and tasks inherit it.
CLIENT: ContextVar[Client] = ContextVar("client")
