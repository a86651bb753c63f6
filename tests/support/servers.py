"""Servers for tests, on ports that the system chooses, and their clients."""

import json
import logging
import os
import re
import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect
from wyoming.event import read_event, write_event

from fastspeech2.cli import serve as command
from fastspeech2.server import lifecycle, warnings

# The command, but for how long it waits on a client, which has no flag.
PROGRAM = """
import functools, sys
from fastspeech2.cli import main, serve

limits = functools.partial(serve.Limits, timeout_seconds=float(sys.argv[1]))
serve.Limits = functools.update_wrapper(limits, serve.Limits)
sys.exit(main(sys.argv[2:]))
"""
PORTS = ["--port", "0", "--wyoming-port", "0"]


@dataclass
class Running:
    process: subprocess.Popen | None
    output: Path
    port: int
    wyoming_port: int
    http: httpx.Client

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.output.read_text("utf-8")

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
def serve(*arguments, timeout_seconds=15, env=None, prelude=""):
    """A server in a process of its own. prelude: Python that runs first."""
    words = [
        sys.executable,
        "-c",
        prelude + PROGRAM,
        timeout_seconds,
        "serve",
        *PORTS,
        *arguments,
    ]
    clean = {name: value for name, value in os.environ.items() if "FASTSPEECH2" not in name}
    with TemporaryDirectory() as folder, open(output := Path(folder, "log"), "wb") as log:
        process = subprocess.Popen(
            [*map(str, words)], stdout=log, stderr=log, env=clean | (env or {})
        )
        try:
            until(lambda: process.poll() is not None or "Ctrl-C" in output.read_text("utf-8"))
            assert process.poll() is None, output.read_text("utf-8")
            with _connected(process, output) as running:
                yield running
        finally:
            process.kill()
            process.wait()


@contextmanager
def serve_in_process(*arguments, env=None):
    """The same server on a thread, without the settings that it makes for a whole process."""
    command.add_options(parser := ArgumentParser())
    args, servers = parser.parse_args([*PORTS, *map(str, arguments)]), []

    def run(server):
        servers.append(server)
        with warnings.diverted():
            server.run([])

    with ExitStack() as stack:
        output = Path(stack.enter_context(TemporaryDirectory()), "log")
        stack.enter_context(_logging_to(output))
        stack.enter_context(mock.patch.object(lifecycle.Server, "run_until_stopped", run))
        thread = stack.enter_context(ThreadPoolExecutor(1))
        with mock.patch.dict(os.environ):
            os.environ.pop(command.KEY_VARIABLE, None)
            os.environ.update(env or {})
            serving = thread.submit(command.serve, args)
            until(lambda: serving.done() or "Ctrl-C" in output.read_text("utf-8"))
        try:
            assert not serving.done(), serving.result()
            yield stack.enter_context(_connected(None, output))
        finally:
            for server in servers:
                server.should_exit = server.force_exit = True


@contextmanager
def _logging_to(path):
    """Writes what the command would log: the package's information, and everyone's warnings."""
    handler, package = logging.FileHandler(path, encoding="utf-8"), logging.getLogger("fastspeech2")
    level = package.level
    package.setLevel(logging.INFO)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        package.setLevel(level)
        handler.close()


@contextmanager
def _connected(process, output):
    wyoming, port = map(int, re.findall(r"://\S+:(\d+)", output.read_text("utf-8")))
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as http:
        yield Running(process, output, port, wyoming, http)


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


def metrics(server, **headers):
    """Each sample, by its name without the prefix and then the values of its labels."""
    text = server.http.get("/metrics", headers=headers).raise_for_status().text
    return {
        (sample.name.removeprefix("fastspeech2_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
