"""A file is replaced whole or not at all."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from fastspeech2 import InputError
from fastspeech2.fileio import atomic
from fastspeech2.fileio.drafts import remove_drafts

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits and signals")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix
def test_rival_writers_of_one_file_each_write_it_whole(tmp_path):
    def write(number):
        with atomic.replacing(tmp_path / "a") as file:
            for _ in range(3):
                file.write(bytes([number]) * 10_000)
        return (tmp_path / "a").read_bytes()

    with ThreadPoolExecutor(4) as pool:
        assert all(data == data[:1] * 30_000 for data in pool.map(write, range(200)))
    assert list(contents(tmp_path)) == ["a"]


def test_a_draft_in_use_is_not_cleared(tmp_path):
    with atomic.replacing(tmp_path / "a") as file:
        file.write(b"new")
        remove_drafts(tmp_path)
    assert contents(tmp_path) == {"a": b"new"}


def test_a_file_that_windows_holds_open_is_named_and_kept(tmp_path, monkeypatch, voice):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "a.wav").write_bytes(b"precious")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match=r"a\.wav: is it open in another program"):
        voice.speak("Hi.").save(tmp_path / "a.wav")
    assert contents(tmp_path) == {"a.wav": b"precious"}


def write(path, data=b"new"):
    with atomic.replacing(path) as file:
        file.write(data)


def test_many_files_wait_for_each_other_without_staying_open(tmp_path):
    names, process = [str(number) for number in range(300)], psutil.Process()
    count_open = process.num_handles if sys.platform == "win32" else process.num_fds
    before = count_open()
    with atomic.together():
        for name in names:
            write(tmp_path / name)
        remove_drafts(tmp_path)
        assert not any((tmp_path / name).exists() for name in names)
        assert count_open() < before + 20
    assert contents(tmp_path) == dict.fromkeys(names, b"new")


def test_one_file_that_windows_holds_open_keeps_all_the_old_ones(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    def write_both(data):
        with atomic.together():
            write(tmp_path / "a", data)
            write(tmp_path / "b", data)

    write_both(b"old")
    monkeypatch.setattr(Path, "rename", refuse)
    with pytest.raises(InputError, match="b: is it open"):
        write_both(b"new")
    assert contents(tmp_path) == {"a": b"old", "b": b"old"}


KILLED = """
import os
from fastspeech2.fileio.atomic import replacing, together
with together() as drafts:
    with replacing("1"): pass
    drafts.move_in()
    with replacing("2"): pass
    with replacing("3"): os._exit(9)
"""


def test_the_next_writer_of_the_first_file_removes_every_draft_of_a_killed_one(tmp_path):
    assert subprocess.run([sys.executable, "-c", KILLED], cwd=tmp_path).returncode == 9
    assert len(contents(tmp_path)) > 1
    write(tmp_path / "1")
    assert contents(tmp_path) == {"1": b"new"}
