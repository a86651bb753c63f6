"""Nothing leaves the machine, and nothing that identifies it is stored."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from servers import until

pytestmark = pytest.mark.slow

# Libraries turn their telemetry off when they see CI's variables, so only these are passed on.
KEPT = ["PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "USERNAME"]
FOLDERS = "HOME USERPROFILE APPDATA LOCALAPPDATA TMPDIR TEMP TMP".split()
FOLDERS += [f"XDG_{name}" for name in "CACHE_HOME CONFIG_HOME DATA_HOME STATE_HOME".split()]
# Where there is no strace, this sees at least what Python does.
AUDIT = """
import os, sys
def audit(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if "127.0.0.1" not in repr(args) and "'::1'" not in repr(args):
            print("outside:", event, args, file=sys.stderr, flush=True)
            os._exit(9)
sys.addaudithook(audit)
"""
COMMAND = "from fastspeech2.cli import main; sys.exit(main(sys.argv[1:]))"
STAND_IN = """
import os
seen, calls = os.environ.get("ORT_DISABLE_TELEMETRY"), []
class SessionOptions: pass
class InferenceSession: pass
def disable_telemetry_events(): calls.append("disabled")
def __getattr__(name): return object
"""


def can_trace():
    probe = ["strace", "-o", os.devnull, "true"]
    return shutil.which("strace") and not subprocess.run(probe, capture_output=True).returncode


class Fresh:
    """A process of a new user. strace sees native code too, such as ONNX Runtime's uploader."""

    def __init__(self, folder):
        self.home, self.work = folder / "home", folder / "work"
        self.output, self.trace = folder / "output", folder / "trace"
        self.home.mkdir()
        self.work.mkdir()
        self.env = {name: os.environ[name] for name in KEPT if name in os.environ}
        self.env |= dict.fromkeys(FOLDERS, str(self.home))

    def start(self, *arguments, program=COMMAND):
        command = [sys.executable, "-c", AUDIT + program, *map(str, arguments)]
        if can_trace():
            calls = "trace=connect,sendto,sendmsg,sendmmsg,openat"
            command = ["strace", "-f", "--seccomp-bpf", "-e", calls, "-o", self.trace, *command]
        with open(self.output, "w") as output:
            return subprocess.Popen(
                command, cwd=self.work, env=self.env, stdout=output, stderr=output
            )

    def run(self, *arguments, **options):
        assert self.start(*arguments, **options).wait(600) == 0, self.output.read_text()

    def check(self, *outputs):
        calls = self.trace.read_text().splitlines() if self.trace.exists() else []
        # Loopback counts too: a name server may be there.
        assert [call for call in calls if "sa_family=AF_INET" in call] == []
        assert [call for call in calls if "machine-id" in call] == []
        assert [path for path in self.home.rglob("*") if not path.is_dir()] == []
        assert sorted(path.name for path in self.work.iterdir()) == sorted(outputs)


@pytest.fixture
def fresh(tmp_path):
    return Fresh(tmp_path)


@pytest.mark.skipif(not can_trace(), reason="it needs strace")
def test_the_check_sees_a_connection_that_the_audit_hook_lets_pass(fresh):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        fresh.run(program=f"import socket; socket.create_connection({listener.getsockname()})")
    with pytest.raises(AssertionError, match="connect"):
        fresh.check()


def test_say(fresh):
    fresh.run("say", "Good morning.", "-o", "a.wav")
    fresh.check("a.wav")


def test_serve(fresh):
    process = fresh.start("serve", "--port=0", "--wyoming-port=0")
    try:
        until(lambda: process.poll() is not None or "Ctrl-C" in fresh.output.read_text())
        url = re.search(r"http://[\d.:]+", fresh.output.read_text())[0]
        with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
            body = {"model": "tts-1", "voice": "alloy", "input": "Good morning."}
            http.post("/v1/audio/speech", json=body).raise_for_status()
            for page in ("/", "/docs"):
                response = http.get(page).raise_for_status()
                assert not re.search(r"""(src|href)=["'](https?:)?//""", response.text)
                assert "default-src 'self'" in response.headers["content-security-policy"]
    finally:
        parent = psutil.Process(process.pid)
        (parent.children() or [parent])[0].send_signal(signal.SIGTERM)  # the server, not strace
        process.wait(60)
    fresh.check()


def test_train(fresh, corpus):
    fresh.run("train", corpus / "low", "-o", "a.voice", "--steps", "2")
    fresh.check("a.voice", "a.voice.run")


def test_the_recogniser_is_not_asked_for_once_it_is_here(fresh):
    from huggingface_hub import constants, try_to_load_from_cache

    from fastspeech2.evaluation.judges import RECOGNISER

    if not isinstance(try_to_load_from_cache(RECOGNISER, "model.safetensors"), str):
        pytest.skip("the recogniser has not been downloaded")
    fresh.env["HF_HUB_CACHE"] = constants.HF_HUB_CACHE
    program = """
import numpy
from fastspeech2.evaluation import judges
samples = numpy.zeros(16_000, "float32")
judges.transcribe(samples, 16_000), judges.naturalness(samples, 16_000)
from huggingface_hub import constants
assert constants.HF_HUB_DISABLE_TELEMETRY and constants.HF_HUB_DISABLE_IMPLICIT_TOKEN
"""
    fresh.run(program=program)
    fresh.check()


@pytest.mark.parametrize(
    ("imports", "given", "seen"),
    [
        ("fastspeech2, onnxruntime", None, "1"),
        ("fastspeech2, onnxruntime", "0", "1"),
        ("onnxruntime, fastspeech2", None, None),
    ],
)
def test_onnx_runtimes_telemetry_is_off_whoever_imports_it(fresh, imports, given, seen):
    Path(fresh.work, "onnxruntime.py").write_text(STAND_IN)
    fresh.env |= {"ORT_DISABLE_TELEMETRY": given} if given else {}
    program = f"import {imports}; fastspeech2.Voice; print(onnxruntime.seen, onnxruntime.calls)"
    fresh.run(program=program)
    assert fresh.output.read_text().strip() == f"{seen} ['disabled']"
