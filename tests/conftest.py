import os
import re
from dataclasses import replace
from pathlib import Path

import fixed
import pytest

from fastspeech2 import Voice
from fastspeech2.cli import main

GRAPHS = {}
WHOLLY_SLOW = re.compile(r"(?m)^pytestmark = \[?\s*(.*,\s*)?pytest\.mark\.slow")


def pytest_ignore_collect(collection_path, config):
    """The quick tier does not even import a file that is slow as a whole, as it may need torch."""
    if config.option.markexpr == "not slow" and collection_path.match("test_*.py"):
        return WHOLLY_SLOW.search(collection_path.read_text("utf-8")) and True
    return None


@pytest.fixture(scope="session")
def voice():
    """The bundled voice. A test whose bounds rest on a voice's weights takes `fixed_voice`."""
    return Voice.load()


@pytest.fixture(scope="session")
def fixed_voice():
    """Its speakers are alto and bass."""
    return Voice(fixed.voice_file())


@pytest.fixture(scope="session")
def voice_22k_file():
    """The fixed voice, played at the paper's rate."""
    file = fixed.voice_file()
    return replace(file, config=file.config | {"sample_rate": 22_050})


@pytest.fixture(scope="session")
def voice_22k(voice_22k_file):
    return Voice(voice_22k_file)


@pytest.fixture(scope="session")
def ljspeech():
    """LJSpeech clips with their MFA alignments in textgrids/, if they are at hand."""
    folder = Path(os.environ.get("LJSPEECH", Path(__file__).parents[2] / "shared/speech/ljspeech"))
    if not folder.is_dir():
        pytest.skip("set LJSPEECH to run the tests on real speech")
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Two speakers, named low and high, with a few clips each. Tests must not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    for name, lines in [("high", fixed.SENTENCES), ("low", fixed.SENTENCES[:3])]:
        (folder / name / "wavs").mkdir(parents=True)
        for i in range(len(lines)):
            speech = fixed.clip(name, i)
            speech.save(folder / name / "wavs" / f"c{i}.{['wav', 'flac', 'ogg', 'mp3'][i % 4]}")
        rows = (f"c{i}|{line}\n" for i, line in enumerate(lines))
        (folder / name / "metadata.csv").write_text("".join(rows), "utf-8")
    return folder


@pytest.fixture(scope="session")
def longer_corpus(tmp_path_factory):
    """One speaker, with enough clips for one to be held out."""
    folder = tmp_path_factory.mktemp("longer")
    for i, line in enumerate(fixed.LINES):
        fixed.clip("high", i).save(folder / f"c{i}.wav")
        (folder / f"c{i}.txt").write_text(line, "utf-8")
    return folder


@pytest.fixture
def shared_graphs(monkeypatch):
    """Exports each kind of model only once: that is most of a tiny run's time."""
    from fastspeech2.training import train

    def export(model, real=train.export_graphs):
        key = repr([model.config, model.centres, model.encoder.parts.tolist()])
        return GRAPHS.get(key) or GRAPHS.setdefault(key, real(model))

    monkeypatch.setattr(train, "export_graphs", export)


@pytest.fixture
def old(tmp_path):
    """An output file that must survive, with nothing left beside it."""
    path = tmp_path / "out" / "old.wav"
    path.parent.mkdir()
    path.write_text("precious", "utf-8")
    yield path
    assert [(p, p.read_text("utf-8")) for p in path.parent.iterdir()] == [(path, "precious")]


@pytest.fixture
def fails(capsys):
    """Runs a command that must fail with one line, and returns that line."""

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run
