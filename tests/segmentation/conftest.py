import logging

import fixed
import memos
import pytest

from fastspeech2.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, caplog):
    """Writes talk.wav and talk.txt in the working folder, and gives the command that cuts them."""
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)

    def write(parts, lines):
        memos.save("talk.wav", parts)
        (tmp_path / "talk.txt").write_text("\n".join(lines), "utf-8")
        return ["cut", "talk.wav", "--transcript", "talk.txt", "-o", "me.corpus", *fixed.FROM]

    return write


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail, and returns its message, which follows any progress bar."""

    def run(arguments):
        assert main(arguments) == 1
        return capsys.readouterr().err.splitlines()[-1]

    return run
