import shutil

import numpy as np
import pytest
import soundfile

from fastspeech2.audio import files
from fastspeech2.audio.level import LEVEL
from fastspeech2.corpus import features
from fastspeech2.corpus.prepare import prepare


@pytest.fixture
def folder(corpus, tmp_path):
    return shutil.copytree(corpus / "high", tmp_path / "mine")


def test_bad_clips_are_named_and_left_out(folder, tmp_path, caplog):
    soundfile.write(folder / "wavs/quiet.wav", np.zeros(9000), 16000)
    soundfile.write(folder / "wavs/nan.wav", np.full(9000, np.nan), 16000, "FLOAT")
    (folder / "wavs/junk.wav").write_text("not audio")
    rows = ["quiet|Hi", "nan|Hi", "junk|Hi", "gone|Hi", "c1|", "c2|你好", "c3|" + "word " * 99]
    (folder / "metadata.csv").write_text("\n".join(["c0|My sister sells fish.", *rows]), "utf-8")
    assert [r.clip.name for r in prepare(folder, tmp_path / "cache")] == ["c0"]
    assert len(caplog.records) == len(rows)
    for cause in ("silent", "finite", "junk.wav", "'gone'", "no transcript", "你", "too short"):
        assert cause in caplog.text


def test_features_are_cached_until_the_audio_changes(folder, tmp_path, monkeypatch):
    first = {r.clip.name: r.features for r in prepare(folder, tmp_path / "cache")}
    samples, rate = soundfile.read(folder / "wavs/c0.wav")
    soundfile.write(folder / "wavs/c0.wav", samples[::-1], rate)
    calls, extract = [], features.extract
    monkeypatch.setattr(features, "extract", lambda *x: calls.append(x) or extract(*x))
    second = {r.clip.name: r.features for r in prepare(folder, tmp_path / "cache")}
    assert len(calls) == 1
    assert [name for name in first if first[name] != second[name]] == ["c0"]


def test_rate_channels_and_level_do_not_matter(tmp_path):
    found = []
    for rate, channels, level in [(16000, 1, 0.05), (44100, 2, 0.8)]:
        sine = level * np.sin(2 * np.pi * 180 * np.arange(rate) / rate)
        soundfile.write(tmp_path / "a.flac", np.tile(sine[:, None], channels), rate)
        found.append(features.extract(files.read(tmp_path / "a.flac", 60))[5:-5])
    for record in found:
        assert record["pitch"] == pytest.approx(180, abs=0.5)
        assert record["energy"] == pytest.approx(LEVEL, abs=0.3)
