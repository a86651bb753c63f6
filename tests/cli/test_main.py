import subprocess
import sys
from importlib.metadata import version

import pytest

from fastspeech2.cli import COMMANDS, main


def test_the_version(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["--version"])
    assert stop.value.code == 0
    assert capsys.readouterr().out == f"fastspeech2 {version('fastspeech2')}\n"


@pytest.mark.parametrize(("command", "status"), [("voices", 0), ("listen a b -o c", 1)])
def test_a_closed_pipe_is_a_failure_only_where_work_is_left_undone(command, status):
    name = command.split()[0]
    program = f"""import sys, fastspeech2.cli.{name} as module
def command(args): raise BrokenPipeError(32, "Broken pipe")
module.{name} = command
sys.exit(sys.modules["fastspeech2.cli"].main(sys.argv[1:]))"""
    done = subprocess.run([sys.executable, "-c", program, *command.split()], capture_output=True)
    assert (done.returncode, b"Broken pipe" in done.stderr) == (status, bool(status))


def test_the_help_and_a_mistake_name_every_command(capsys, fails):
    with pytest.raises(SystemExit):
        main(["--help"])
    for text in (capsys.readouterr().out, fails("sya")):
        assert [name for name in COMMANDS if name not in text] == []


@pytest.mark.parametrize(
    ("command", "given", "threads"), [("say", None, "1"), ("say", "3", "3"), ("train", None, None)]
)
def test_the_process_is_set_up_before_numpy_starts(command, given, threads, monkeypatch):
    program = """import gc, os, sys
from fastspeech2.cli import main
assert "numpy" not in sys.modules
main()
print(gc.isenabled(), os.environ.get("OPENBLAS_NUM_THREADS"))"""
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    if given:
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", given)
    done = subprocess.run([sys.executable, "-c", program, command, "--no"], capture_output=True)
    assert done.stdout.decode().strip() == f"True {threads}"


def test_progress_bars_do_not_flood_a_log(monkeypatch):
    program = """from fastspeech2.cli import main
main()
from tqdm import tqdm
print(tqdm().mininterval)"""
    monkeypatch.delenv("TQDM_MININTERVAL", raising=False)
    done = subprocess.run([sys.executable, "-c", program, "train", "--no"], capture_output=True)
    assert float(done.stdout) == 10
