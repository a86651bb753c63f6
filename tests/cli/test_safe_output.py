"""What is left on the disk after a full disk, a kill, a rival writer or a second run."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from fastspeech2 import InputError
from fastspeech2.cli import main
from fastspeech2.fileio import atomic as storage
from fastspeech2.voices.file import VoiceFile

COMMAND = [sys.executable, "-m", "fastspeech2"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits and signals")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix
@pytest.mark.parametrize("missing", [1, 400, 3000])
@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3", "pcm", "ulaw"])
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


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
@pytest.mark.parametrize("arguments", ["voices", "plan Hi", "say Hi -o -"])
def test_a_full_standard_output_is_a_failure(arguments):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, *arguments.split()], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode
    assert done.stderr.startswith(b"fastspeech2: [Errno 28]")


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
    assert len(contents(tmp_path)) == (2 if name == "SIGKILL" else 1)
    assert main(["say", "Hi.", "-o", str(path)]) == 0
    assert list(contents(tmp_path)) == ["a.wav"]


@posix
def test_rival_writers_of_one_file_each_write_it_whole(tmp_path):
    def write(number):
        with storage.replacing(tmp_path / "a") as file:
            for _ in range(3):
                file.write(bytes([number]) * 10_000)
        return (tmp_path / "a").read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert all(data == data[:1] * 30_000 for data in pool.map(write, range(200)))
    assert list(contents(tmp_path)) == ["a"]


def test_a_draft_in_use_is_not_cleared(tmp_path):
    with storage.replacing(tmp_path / "a") as file:
        file.write(b"new")
        storage.remove_drafts(tmp_path)
    assert contents(tmp_path) == {"a": b"new"}


def test_a_file_that_windows_holds_open_is_named_and_kept(tmp_path, monkeypatch, voice):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "a.wav").write_bytes(b"precious")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match=r"a\.wav: is it open in another program"):
        voice.speak("Hi.").save(tmp_path / "a.wav")
    assert contents(tmp_path) == {"a.wav": b"precious"}


@pytest.mark.parametrize("old", ["p-003.wav", "p-003.json", "p-0001.wav"])
def test_old_parts_never_mix_with_new(tmp_path, fails, old):
    (tmp_path / old).write_bytes(b"precious")
    outputs = ["-o", tmp_path / "p.wav", "--timestamps", tmp_path / "p.json"]
    assert old in fails("say", "One.\nTwo.", "--split", "line", *outputs)
    assert contents(tmp_path) == {old: b"precious"}


def test_a_second_split_replaces_its_own_parts_and_leaves_other_files(tmp_path):
    others = dict.fromkeys(["p-2031.wav", "p-notes.wav", "q-003.wav", "p-003.txt"], b"precious")
    for name, data in (others | {"p-001.wav": b"old"}).items():
        (tmp_path / name).write_bytes(data)
    assert main(["say", "One.\nTwo.", "--split", "line", "-o", str(tmp_path / "p.wav")]) == 0
    found = contents(tmp_path)
    assert found.pop("p-001.wav")[:4] == found.pop("p-002.wav")[:4] == b"RIFF"
    assert found == others


def test_a_pipe_that_lacks_a_letter_still_gets_the_list(tmp_path):
    file = VoiceFile.load("en")
    replace(file, speakers=[replace(file.speakers[0], name="Łucja")]).save(tmp_path / "a.voice")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    listing = subprocess.check_output([*COMMAND, "voices", tmp_path / "a.voice"], env=environment)
    assert rb"speaker  \u0141ucja" in listing
