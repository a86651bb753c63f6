"""Real servers for tests, on ports that the system chooses."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

# The command, but for how long it waits on a client, which has no flag.
PROGRAM = """
import dataclasses, sys
from fastspeech2.cli import main, serving

@dataclasses.dataclass(frozen=True)
class Limits(serving.Limits):
    patience: float = float(sys.argv[1])

serving.Limits = Limits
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
def serve(*arguments, patience=15, env=None):
    ports = ["--port", "0", "--wyoming-port", "0"]
    command = [sys.executable, "-c", PROGRAM, patience, "serve", *ports, *arguments]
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
