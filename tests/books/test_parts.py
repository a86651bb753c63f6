"""`say --split`, which writes a numbered file for each line or chapter."""

import errno
import json

import pytest
import soundfile

from fastspeech2.cli import main
from fastspeech2.speech import output


def say(*arguments):
    assert main(["say", *map(str, arguments)]) == 0


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("split", "text", "firsts"),
    [
        ("line", "One.\r\n\r\n***\r\nTwo and\r\nthree", ["One", "Two", "three"]),
        ("line", "One.\n```python\nprint\n```\nTwo", ["One", "print", "Two"]),
        ("line", "~~~Chorus\nla\n~~~", ["Chorus", "la"]),
        ("chapter", "# One\nText.\n\nMore.\n# Two\nText.", ["One", "Two"]),
    ],
)
def test_a_file_for_each_part(tmp_path, split, text, firsts):
    say(text, "--split", split, "-o", tmp_path / "a.flac", "--timestamps", tmp_path / "a.json")
    assert len(list(tmp_path.iterdir())) == 2 * len(firsts)
    for number, first in enumerate(firsts, 1):
        data = json.loads((tmp_path / f"a-{number:03}.json").read_text("utf-8"))
        assert text[slice(*data["words"][0]["span"])] == first
        assert soundfile.info(tmp_path / f"a-{number:03}.flac").duration == pytest.approx(
            data["duration"]
        )


def test_a_parts_omissions_count_from_the_start_of_the_text(tmp_path, caplog):
    say(
        "One.\nTwo 你好.\n世界", "--split", "line", "--unreadable", "skip", "-o", tmp_path / "a.wav"
    )
    assert sorted(record.args for record in caplog.records) == [("世界", 13), ("你好", 9)]


@pytest.mark.parametrize(
    "old", ["p-003.wav", "p-003.json", "p-0001.wav", "p-001.srt", "p-002.TextGrid", "p-001.npy"]
)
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


def test_a_line_of_code_is_not_read_as_markdown(tmp_path):
    text = "```\n<b>bold</b>\n```\n<b>bold</b>"
    say(text, "--split", "line", "-o", tmp_path / "a.wav", "--timestamps", tmp_path / "a.json")
    code, prose = (json.loads(path.read_bytes()) for path in sorted(tmp_path.glob("*.json")))
    assert [word["spoken"] for word in prose["words"]] == ["bold"]
    assert len(code["words"]) > 1


@pytest.mark.parametrize("old", [[], ["p-001.wav", "p-002.wav"], ["p-002.srt"]])
def test_a_failure_keeps_finished_parts_only_if_there_are_no_old_ones(
    tmp_path, fails, monkeypatch, old
):
    def save(self, path, real=output.Collector.save_timestamps):
        if "002" in path[-7:]:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(self, path)

    for name in old:
        (tmp_path / name).write_bytes(b"precious")
    monkeypatch.setattr(output.Collector, "save_timestamps", save)
    outputs = ["-o", tmp_path / "p.wav", "--timestamps", tmp_path / "p.srt"]
    assert "No space" in fails("say", "One.\nTwo.", "--split", "line", *outputs)
    assert sorted(contents(tmp_path)) == (old or ["p-001.srt", "p-001.wav"])
    assert all(contents(tmp_path)[name] == b"precious" for name in old)
