"""What is left after a full disk or a kill."""

import errno
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from fastspeech2.cli import main
from fastspeech2.fileio.drafts import Drafts
from fastspeech2.voices.file import VoiceFile

COMMAND = [sys.executable, "-m", "fastspeech2"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits and signals")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix
@pytest.mark.parametrize("missing", [1, 400, 3000])
@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3", "pcm", "ulaw"])
@pytest.mark.slow
def test_a_disk_that_fills_near_the_end_leaves_the_old_file(tmp_path, fails, kind, missing):
    import resource

    path, limits = tmp_path / f"a.{kind}", resource.getrlimit(resource.RLIMIT_FSIZE)
    assert main(["say", "Good morning.", "-o", str(path)]) == 0
    size = path.stat().st_size
    path.write_bytes(b"precious")
    resource.setrlimit(resource.RLIMIT_FSIZE, (size - missing, limits[1]))
    try:
        error = fails("say", "Good morning.", "-o", path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.name in error
    assert contents(tmp_path) == {path.name: b"precious"}


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
@pytest.mark.parametrize("arguments", ["voices", "plan Hi", "say Hi -o -"])
def test_a_full_standard_output_is_a_failure(arguments):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, *arguments.split()], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode
    assert done.stderr.startswith(b"fastspeech2: [Errno 28]")


@pytest.mark.slow
@posix
@pytest.mark.parametrize("name", ["SIGKILL", "SIGHUP", "SIGTERM"])
def test_a_kill_keeps_the_old_file_and_its_draft_does_not_stay(tmp_path, name):
    path = tmp_path / "a.wav"
    path.write_bytes(b"precious")
    with subprocess.Popen(
        [*COMMAND, "say", "Good morning to you all. " * 4000, "-o", path],
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        while not any(p.stat().st_size > 1000 for p in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(getattr(signal, name))
    assert process.returncode
    assert path.read_bytes() == b"precious"
    assert len(contents(tmp_path)) == (3 if name == "SIGKILL" else 1)  # a lock and a draft
    assert main(["say", "Hi.", "-o", str(path)]) == 0
    assert list(contents(tmp_path)) == ["a.wav"]


@pytest.mark.slow
def test_a_pipe_that_lacks_a_letter_still_gets_the_list(tmp_path):
    file = VoiceFile.load("en")
    replace(file, speakers=[replace(file.speakers[0], name="Łucja")]).save(tmp_path / "a.voice")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    listing = subprocess.check_output([*COMMAND, "voices", tmp_path / "a.voice"], env=environment)
    assert rb"speaker  \u0141ucja" in listing


@pytest.mark.parametrize(
    "arguments", ["say Hi -o a.mp3 --timestamps b.TextGrid", "plan Hi --plot a.svg -o b.json"]
)
def test_no_file_is_replaced_until_all_are_complete(tmp_path, monkeypatch, fails, arguments):
    def create(self, target, real=Drafts.create):
        if target.stem == "b":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(self, target)

    old = dict.fromkeys(arguments.split()[3::2], b"precious")
    for name, data in old.items():
        (tmp_path / name).write_bytes(data)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Drafts, "create", create)
    assert "No space" in fails(*arguments.split())
    assert contents(tmp_path) == old


@pytest.mark.parametrize("arguments", ["say Hi -o - --timestamps k.json", "plan -i k.json"])
def test_standard_output_is_not_one_of_the_other_files(tmp_path, arguments):
    (tmp_path / "k.json").write_bytes(b"precious")
    with open(tmp_path / "k.json", "ab") as file:
        command = [*COMMAND, *arguments.split()]
        done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, cwd=tmp_path)
    assert (done.returncode, b"something else" in done.stderr) == (1, True)
    assert contents(tmp_path) == {"k.json": b"precious"}


def test_another_name_for_a_file_is_the_same_file(tmp_path, monkeypatch, fails):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "A.srt").write_bytes(b"Hi.")
    if not os.path.exists("a.srt"):  # as on a disk that ignores case
        os.link("A.srt", "a.srt")
    assert "something else" in fails("say", "-i", "A.srt", "-o", "a.wav", "--timestamps", "a.srt")
    assert "something else" in fails("plan", "Hi", "-o", "B.svg", "--plot", "b.svg")
