"""Real servers for tests, on ports that the system chooses, and their clients."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from websockets.sync.client import connect
from wyoming.event import read_event, write_event

# The command, but for how long it waits on a client, which has no flag.
PROGRAM = """
import dataclasses, sys
from fastspeech2.cli import main, serve

@dataclasses.dataclass(frozen=True)
class Limits(serve.Limits):
    patience: float = float(sys.argv[1])

serve.Limits = Limits
sys.exit(main(sys.argv[2:]))
"""


@dataclass
class Running:
    process: subprocess.Popen
    output: Path
    port: int
    wyoming_port: int
    http: httpx.Client

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.output.read_text()

    def requests(self):
        return self.http.get("/health").json()["requests"]


def until(condition):
    """Polls, with a limit that only a failure meets."""
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


@contextmanager
def serve(*arguments, patience=15, env=None, prelude=""):
    """prelude: Python that runs first."""
    ports = ["--port", "0", "--wyoming-port", "0"]
    command = [sys.executable, "-c", prelude + PROGRAM, patience, "serve", *ports, *arguments]
    clean = {name: value for name, value in os.environ.items() if "FASTSPEECH2" not in name}
    with TemporaryDirectory() as folder, open(output := Path(folder, "log"), "w") as log:
        process = subprocess.Popen(
            [*map(str, command)], stdout=log, stderr=log, env=clean | (env or {})
        )
        try:
            until(lambda: process.poll() is not None or "Ctrl-C" in output.read_text())
            assert process.poll() is None, output.read_text()
            wyoming, port = map(int, re.findall(r"://\S+:(\d+)", output.read_text()))
            url = f"http://127.0.0.1:{port}"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                yield Running(process, output, port, wyoming, http)
        finally:
            process.kill()
            process.wait()


class Socket:
    """A client of the WebSocket."""

    def __init__(self, server, query="", headers=None, **options):
        url = f"ws://127.0.0.1:{server.port}/v1/stream?{query}"
        self._stack = ExitStack()
        opening = connect(url, additional_headers=headers, proxy=None, **options)
        self.connection = self._stack.enter_context(opening)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._stack.close()

    def ready(self):
        assert self.next()["type"] == "ready"
        return self

    def send(self, type, text=None):
        self.connection.send(json.dumps({"type": type} | ({"text": text} if text else {})))

    def next(self):
        message = self.connection.recv(60)
        return message if isinstance(message, bytes) else json.loads(message)

    def read_to(self, type):
        """The audio, and the other events before the next of this type."""
        audio, events = b"", []
        while isinstance(message := self.next(), bytes) or message["type"] != type:
            if isinstance(message, bytes):
                audio += message
            else:
                events.append(message)
        return audio, events

    def vanish(self):
        """Without the closing handshake."""
        self.connection.close_socket()


class Home:
    """A client of Wyoming."""

    def __init__(self, server):
        with socket.create_connection(("127.0.0.1", server.wyoming_port), 60) as connection:
            self._file = connection.makefile("rwb")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._file.close()

    def send(self, *messages):
        for message in messages:
            if isinstance(message, bytes):
                self._file.write(message)
            else:
                write_event(message.event(), self._file)
        self._file.flush()

    def next(self):
        self.last = read_event(self._file)
        return self.last

    def read_to(self, *types):
        """The audio, and the other events before the next of these types."""
        audio, events = b"", []
        while (event := self.next()).type not in types:
            if event.type == "audio-chunk":
                audio += event.payload
            else:
                events.append(event)
        return audio, events
