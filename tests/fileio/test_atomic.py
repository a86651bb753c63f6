"""A file is replaced whole or not at all."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fastspeech2 import InputError
from fastspeech2.fileio import atomic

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
        atomic.remove_drafts(tmp_path)
    assert contents(tmp_path) == {"a": b"new"}


def test_a_file_that_windows_holds_open_is_named_and_kept(tmp_path, monkeypatch, voice):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    (tmp_path / "a.wav").write_bytes(b"precious")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match=r"a\.wav: is it open in another program"):
        voice.speak("Hi.").save(tmp_path / "a.wav")
    assert contents(tmp_path) == {"a.wav": b"precious"}
