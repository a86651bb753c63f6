import shutil

import numpy as np
import pytest
import soundfile

from fastspeech2 import InputError
from fastspeech2.audio import files
from fastspeech2.audio.level import LEVEL
from fastspeech2.corpus import features
from fastspeech2.corpus.layout import read_corpus
from fastspeech2.corpus.prepare import prepare


@pytest.fixture
def folder(corpus, tmp_path):
    return shutil.copytree(corpus / "high", tmp_path / "mine")


def transcripts(folder):
    return {c.name: " ".join(word.spoken for word in c.words) for c in read_corpus(folder)}


@pytest.mark.parametrize(
    "table",
    [
        b'c0|1, 2|One, two\nc1|"Caf\xc3\xa9 hours\n',
        "My clips\r\nid|text\r\n\r\n c0 | One, two |\r\n||\r\nC1|Café hours".encode("utf-8-sig"),
        "wavs/c0.wav\tOne, two\nc1.flac\tCafé hours\n".encode("utf-16"),
        'c0,"One, two"\nc1,Café hours\n'.encode("cp1252"),
        "c0|One, two|One, two|remark\nc1|Café hours||remark\n".encode(),
        "c0;1, 2;One, two\rc1;cafe hours;Café hours\r".encode(),
    ],
)
def test_metadata_as_people_save_it(folder, table):
    (folder / "metadata.csv").write_bytes(table)
    assert transcripts(folder) == {"c0": "one two", "c1": "cafe hours"}


@pytest.mark.parametrize(
    "row", ["c1,It costs 12,450 dollars.", "c1,Yes, yes.", "c1|anna|Good morning."]
)
def test_an_ambiguous_row_is_named(folder, caplog, row):
    (folder / "metadata.csv").write_text(f"c0|Fine.\n{row}")
    assert transcripts(folder) == {"c0": "fine"}
    assert "line 2" in caplog.text
    assert "write name|text" in caplog.text


def test_festvox_layout(folder, caplog):
    (folder / "metadata.csv").unlink()
    (folder / "wavs").rename(folder / "wav")
    (folder / "etc").mkdir()
    rows = ['( c0 "One, \\"two\\"" )', "", '(c1 "Tea time")', "( c2 Unquoted )"]
    (folder / "etc/txt.done.data").write_text("\r\n".join(rows), "utf-8-sig")
    assert transcripts(folder) == transcripts(folder.parent) == {"c0": "one two", "c1": "tea time"}
    assert read_corpus(folder)[0].speaker == "mine"
    assert "line 4" in caplog.text


def test_a_folder_for_each_speaker(corpus):
    assert [clip.speaker for clip in read_corpus(corpus)] == ["high"] * 6 + ["low"] * 3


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


def test_a_folder_that_is_no_corpus(tmp_path):
    with pytest.raises(InputError, match="no metadata.csv"):
        read_corpus(tmp_path)
