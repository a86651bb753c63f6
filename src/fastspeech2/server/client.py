"""What is known of the other end of a connection, whatever its protocol."""

import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from fastspeech2.server.scheduler import ScheduledJob


@dataclass(eq=False)
class Client:
    received: ClassVar[int] = 0  # bytes, from all clients together

    heard: float = field(default_factory=time.monotonic)  # when last
    has_sent: bool = False  # anything, since it connected or had its last HTTP response
    job: "ScheduledJob | None" = None

    def hear(self, data: bytes) -> None:
        self.heard, self.has_sent = time.monotonic(), True
        Client.received += len(data)


# Set as a connection is accepted, and so inherited by all of its callbacks and tasks.
CLIENT: ContextVar[Client] = ContextVar("client")
