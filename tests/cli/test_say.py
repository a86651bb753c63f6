"""The `say` command: its inputs, its outputs and its errors."""

import io
import subprocess
import sys
import wave
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import fixed
import numpy as np
import pytest
import soundfile

from fastspeech2.audio import files
from fastspeech2.cli import main
from fastspeech2.voices.catalog import BUNDLED

TEXT = "The café is open. Come in!"
VOICE = ["--voice", str(fixed.VOICE)]


@pytest.fixture
def speaker(monkeypatch):
    """A stand-in for the sound device."""
    module = SimpleNamespace(OutputStream=MagicMock(), PortAudioError=LookupError)
    monkeypatch.setitem(sys.modules, "sounddevice", module)
    return module.OutputStream


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "MP3"])
def test_formats(fixed_voice, tmp_path, kind):
    assert main(["say", TEXT, *VOICE, "-o", str(tmp_path / f"a.{kind}")]) == 0
    assert soundfile.info(tmp_path / f"a.{kind}").format == kind.upper()
    samples, rate = soundfile.read(tmp_path / f"a.{kind}")
    expected = fixed_voice.speak(TEXT)
    assert (len(samples), rate) == (len(expected.samples), expected.sample_rate)
    assert np.corrcoef(samples, expected.samples)[0, 1] > 0.97


def test_options_and_a_text_file(voice, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-16")
    options = "--speaker am_michael --speed 1.5 --pitch -2 --energy -3".split()
    assert (
        main(["say", "-i", str(tmp_path / "a.txt"), "-o", str(tmp_path / "a.wav"), *options]) == 0
    )
    expected = voice.speak(TEXT, speaker="am_michael", speed=1.5, pitch=-2, energy=-3)
    np.testing.assert_allclose(soundfile.read(tmp_path / "a.wav")[0], expected.samples, atol=1e-4)


@pytest.mark.slow
def test_standard_input_to_a_pipe(voice):
    command = [sys.executable, "-m", "fastspeech2", "say", "-o", "-"]
    done = subprocess.run(command, input=TEXT.encode(), capture_output=True, check=True)
    assert done.stderr == b""
    with wave.open(io.BytesIO(done.stdout)) as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16) / 32768
    np.testing.assert_allclose(samples, voice.speak(TEXT).samples, atol=1e-4)


def test_with_no_output_it_plays(voice, speaker):
    assert main(["say", TEXT]) == 0
    calls = speaker.return_value.__enter__.return_value.write.call_args_list
    np.testing.assert_array_equal(np.hstack([c.args[0] for c in calls]), voice.speak(TEXT).samples)


def test_with_no_sound_device_it_says_to_name_a_file(speaker, fails):
    speaker.side_effect = LookupError
    assert "use -o" in fails("say", TEXT)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([""], "nothing to say"),
        ([" ... ?! 🎉"], "nothing to say"),
        (["Fine. Fine. Then 你好"], "你"),
        (["Hi", "--voice", "nobody"], "no voice 'nobody'"),
        (["Hi", "--voice", __file__], "not a voice file"),
        (["Hi", *VOICE, "--speaker", "nobody"], "alto, bass"),
        (["Hi", "--speed", "0"], "speed must be"),
        (["Hi", "--speed", "fast"], "--speed"),
        (["Hi", "--pitch", "nan"], "pitch must be"),
        (["Hi", "--energy", "60"], "energy must be"),
        (["-i", "no/such.txt"], str(Path("no/such.txt"))),
        (["-i", str(BUNDLED / "en.voice")], "not UTF-8 text"),
    ],
)
def test_bad_input(fails, old, arguments, cause):
    assert cause in fails("say", *arguments, "-o", old)


@pytest.mark.parametrize("name", ["no/a.wav", "a.txt", "a", "folder.wav"])
def test_unwritable_output(fails, tmp_path, name):
    (tmp_path / "folder.wav").mkdir()
    assert "cannot write" in fails("say", "Hi", "-o", tmp_path / name)


def test_a_failure_halfway_leaves_the_old_file(old):
    def chunks():
        yield np.zeros(50_000, np.float32)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        files.save(chunks(), 24_000, old)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="limits file sizes with a Unix call")
@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "mp3"])
def test_a_full_disk_leaves_the_old_file(tmp_path, kind):
    path = tmp_path / f"old.{kind}"
    path.write_text("precious", "utf-8")
    code = "import resource as r, sys, fastspeech2.cli as c; "
    code += "r.setrlimit(r.RLIMIT_FSIZE, (6000, 6000)); sys.exit(c.main())"
    command = [sys.executable, "-c", code, "say", TEXT, "-o", path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot write" in done.stderr
    assert [p.read_text("utf-8") for p in tmp_path.iterdir()] == ["precious"]
