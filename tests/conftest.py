import os
from pathlib import Path

import pytest

from fastspeech2 import Voice
from fastspeech2.cli import main

SENTENCES = [
    "My sister sells fish.",
    "Two men saw a shoe.",
    "She knows my name.",
    "Feed the mouse soon.",
    "Who is on the moon?",
    "Show me a fine sofa.",
]


@pytest.fixture(scope="session")
def voice():
    return Voice.load()


@pytest.fixture(scope="session")
def ljspeech():
    """LJSpeech clips with their MFA alignments in textgrids/, if they are at hand."""
    folder = Path(os.environ.get("LJSPEECH", Path(__file__).parents[2] / "shared/speech/ljspeech"))
    if not folder.is_dir():
        pytest.skip("set LJSPEECH to run the tests on real speech")
    return folder


@pytest.fixture(scope="session")
def corpus(voice, tmp_path_factory):
    """Two speakers, named low and high, with a few clips each. Tests must not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    for name, speaker, lines in [("high", 0, SENTENCES), ("low", 1, SENTENCES[:3])]:
        (folder / name / "wavs").mkdir(parents=True)
        for i, line in enumerate(lines):
            speech = voice.speak(line, speaker=voice.speakers[speaker])
            speech.save(folder / name / "wavs" / f"c{i}.{['wav', 'flac', 'ogg', 'mp3'][i % 4]}")
        rows = (f"c{i}|{line}\n" for i, line in enumerate(lines))
        (folder / name / "metadata.csv").write_text("".join(rows))
    return folder


@pytest.fixture
def fails(capsys):
    """Runs a command that must fail with one line, and returns that line."""

    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run
