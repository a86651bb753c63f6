"""The program of one worker. Its standard input is a socket that leads to the supervisor."""

import logging
import os
import pickle
import socket
import sys
from contextlib import suppress
from threading import Thread

from fastspeech2.errors import InputError
from fastspeech2.server.counters import Counters
from fastspeech2.server.listeners import Listeners
from fastspeech2.server.workers import Assignment


def main() -> None:
    logging.basicConfig(format="%(message)s")  # only warnings: the supervisor logs the rest
    supervisor = socket.socket(fileno=os.dup(sys.stdin.fileno()))
    try:
        assignment: Assignment = pickle.load(sys.stdin.buffer)
    except EOFError:  # the supervisor was killed
        return
    Thread(target=_exit_with, args=[supervisor], daemon=True).start()

    def answer(failure: Exception | None) -> None:
        with suppress(ConnectionError):
            supervisor.sendall(pickle.dumps(failure))
            supervisor.shutdown(socket.SHUT_WR)

    async def announce() -> None:
        answer(None)

    try:
        from fastspeech2.server.lifecycle import Server

        listeners = Listeners(*(socket.socket(fileno=one) for one in assignment.listeners))
        counters = Counters.in_file(assignment.counters, assignment.number)
        server = Server(assignment.settings, listeners, announce, counters)
    except (InputError, OSError, ImportError) as error:
        answer(error)
    else:
        server.run_until_stopped()


def _exit_with(supervisor: socket.socket) -> None:
    """The supervisor sends nothing more, so reading ends only when the supervisor does."""
    with suppress(ConnectionError):
        supervisor.recv(1)
    os._exit(1)


if __name__ == "__main__":
    main()
