from importlib.metadata import version

import pytest

from fastspeech2.cli import COMMANDS, main


def test_the_version(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert stop.value.code == 0
    assert capsys.readouterr().out == f"fastspeech2 {version('fastspeech2')}\n"


def test_the_help_and_a_mistake_name_every_command(capsys, fails):
    with pytest.raises(SystemExit):
        main(["--help"])
    for text in (capsys.readouterr().out, fails("sya")):
        assert [name for name in COMMANDS if name not in text] == []
