"""Every audio format, as a file, a pipe and a stream."""

import io
import os
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import av
import fixed
import numpy as np
import pytest

from fastspeech2 import InputError, Speech
from fastspeech2.audio import encoding, files, formats
from fastspeech2.audio.formats import FORMATS
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main

SPEECH = fixed.clip("high", 0)
RATE = SPEECH.sample_rate
NEED_PYAV = ["opus", "aac"]
SAY = ["say", "--voice", str(fixed.VOICE)]
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits and signals")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_sounds_like(path, samples):
    """A lossy codec adds a delay, and pads its last frame."""
    decoded = files.read(path, 60)
    assert 0 <= len(decoded) - len(samples) < 0.3 * RATE
    size = 2 * len(decoded)
    products = np.fft.irfft(np.fft.rfft(decoded, size) * np.fft.rfft(samples, size).conj())
    assert products.max() > 0.95 * np.linalg.norm(decoded) * np.linalg.norm(samples)


@pytest.mark.parametrize(
    ("name", "path", "chosen"),
    [
        (None, None, "wav"),
        (None, "a.OPUS", "opus"),
        (None, "a.ogg", "ogg"),
        (None, "a.raw", "pcm"),
        ("opus", "a.ogg", "opus"),
        ("ulaw", "a.raw", "ulaw"),
        ("ulaw", "a.wav", "ulaw"),
        ("aac", "a.bin", "aac"),
    ],
)
def test_a_format_is_chosen_by_name_or_extension(name, path, chosen):
    assert formats.choose(name, path).name == chosen


@pytest.mark.parametrize(("name", "path"), [("ogg", "a.opus"), ("aac", "a.mp3"), (None, "a.mp4")])
def test_a_misleading_extension_is_refused(name, path):
    with pytest.raises(InputError, match="cannot write"):
        formats.choose(name, path)


@pytest.mark.parametrize("name", NEED_PYAV)
def test_python_and_the_command_write_the_same_file(fixed_voice, tmp_path, name):
    speech, path = fixed_voice.speak("Good morning. Come in."), tmp_path / f"a.{name}"
    assert main([*SAY, "Good morning. Come in.", "-o", str(path)]) == 0
    with av.open(path) as file:
        assert file.streams.audio[0].codec_context.name == name
    assert_sounds_like(path, speech.samples)
    speech.save(tmp_path / f"b.{name}")
    files.pipe([speech.samples[:0], speech.samples], RATE, pipe := io.BytesIO(), name)
    saved = (tmp_path / f"b.{name}").read_bytes()
    assert path.read_bytes() == saved == speech.encode(name) == pipe.getvalue()


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("pcm", "ulaw")])
def test_a_stream_is_a_whole_file_that_begins_before_its_end(tmp_path, name, rate):
    samples = resample(np.tile(SPEECH.samples, 3), RATE, rate)  # several pages of Ogg
    with closing(encoding.open_stream(FORMATS[name], rate, len(samples))) as encoder:
        early = b"".join(map(encoder.add, np.array_split(samples, 7)))
        (tmp_path / "a").write_bytes(whole := early + encoder.finish())
    assert len(early) > len(whole) / 2
    assert_sounds_like(tmp_path / "a", resample(samples, rate, RATE)[:-1])


@pytest.mark.parametrize("name", ["mp3", "aac"])
def test_a_rate_that_the_format_lacks_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="sample rate is one of 8000"):
        Speech(SPEECH.samples, [], sample_rate=30_000).save(tmp_path / f"a.{name}")
    assert not contents(tmp_path)


@pytest.mark.parametrize("name", NEED_PYAV)
def test_without_pyav_nothing_is_written(tmp_path, monkeypatch, fails, name):
    monkeypatch.setitem(sys.modules, "av", None)
    outputs = ["-o", tmp_path / f"a.{name}", "--timestamps", tmp_path / "a.json"]
    assert "pip install av" in fails(*SAY, "Hi.", *outputs)
    with pytest.raises(InputError, match="pip install av"):
        SPEECH.encode(name)
    assert not contents(tmp_path)
    assert all(SPEECH.encode(other) for other in FORMATS if other not in [*NEED_PYAV, "m4a", "m4b"])


@posix
@pytest.mark.parametrize("missing", [1, 400, 3000])
@pytest.mark.parametrize("name", [*NEED_PYAV, "mp3", "m4a"])
def test_a_disk_that_fills_near_the_end_leaves_the_old_file(
    fixed_voice, tmp_path, fails, name, missing
):
    import resource

    path, limits = tmp_path / f"a.{name}", resource.getrlimit(resource.RLIMIT_FSIZE)
    size = len(fixed_voice.speak("Good morning.").encode(name))
    path.write_bytes(b"precious")
    resource.setrlimit(resource.RLIMIT_FSIZE, (size - missing, limits[1]))
    try:
        error = fails(*SAY, "Good morning.", "-o", path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.name in error
    assert contents(tmp_path) == {path.name: b"precious"}


@posix
@pytest.mark.slow
@pytest.mark.parametrize(("name", "stop"), [("opus", "kill"), ("aac", "terminate")])
def test_a_kill_leaves_the_old_file(tmp_path, name, stop):
    path = tmp_path / f"a.{name}"
    path.write_bytes(b"precious")
    command = [sys.executable, "-m", "fastspeech2", *SAY, "Good morning. " * 4000, "-o", path]
    with subprocess.Popen(command) as process:
        while not any(os.path.getsize(file) > 1000 for file in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.01)
        getattr(process, stop)()
    assert process.returncode == (-9 if stop == "kill" else 130)
    assert path.read_bytes() == b"precious"
    assert main([*SAY, "Hi.", "-o", str(path)]) == 0
    assert list(contents(tmp_path)) == [path.name]


def test_raw_samples_are_those_of_a_wav_file():
    rng = np.random.default_rng(0)
    samples = rng.normal(size=200_000) * 10 ** rng.uniform(-6, 0.5, 200_000)
    samples = np.append(samples, [-1, 0, 1]).astype(np.float32)
    wav, pcm = (np.frombuffer(files.encode(samples, RATE, name), "<i2") for name in ("wav", "pcm"))
    np.testing.assert_array_equal(pcm, wav[-len(samples) :])


@pytest.mark.parametrize(
    "format",
    [replace(FORMATS["flac"], stream_encoder=None), formats.choose("ulaw", "telephone.wav")],
)
def test_a_format_that_has_to_rewind_is_not_streamed(format):
    with pytest.raises(ValueError, match="cannot be streamed"):
        encoding.open_stream(format, RATE)
