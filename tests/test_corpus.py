import shutil

import pytest

from fastspeech2 import InputError
from fastspeech2.corpus.layout import read_corpus


@pytest.fixture
def folder(corpus, tmp_path):
    return shutil.copytree(corpus / "high", tmp_path / "mine")


def transcripts(folder):
    return {c.name: " ".join(word.spoken for word in c.words) for c in read_corpus(folder)[0]}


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
def test_an_ambiguous_row_is_named(folder, row):
    (folder / "metadata.csv").write_text(f"c0|Fine.\n{row}")
    assert transcripts(folder) == {"c0": "fine"}
    (fault,) = read_corpus(folder).faults
    assert "line 2" in fault.where
    assert "write name|text" in fault.reason


def test_festvox_layout(folder):
    (folder / "metadata.csv").unlink()
    (folder / "wavs").rename(folder / "wav")
    (folder / "etc").mkdir()
    rows = ['( c0 "One, \\"two\\"" )', "", '(c1 "Tea time")', "( c2 Unquoted )"]
    (folder / "etc/txt.done.data").write_text("\r\n".join(rows), "utf-8-sig")
    assert transcripts(folder) == transcripts(folder.parent) == {"c0": "one two", "c1": "tea time"}
    assert read_corpus(folder).clips[0].speaker == "mine"
    assert "line 4" in read_corpus(folder).faults[0].where


def test_a_folder_for_each_speaker(corpus):
    assert [clip.speaker for clip in read_corpus(corpus).clips] == ["high"] * 6 + ["low"] * 3


def test_a_folder_that_is_no_corpus(tmp_path):
    with pytest.raises(InputError, match="no metadata.csv"):
        read_corpus(tmp_path)
