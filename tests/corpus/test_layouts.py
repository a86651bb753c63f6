"""Layouts and metadata. Finding clips opens no audio, so most files here are empty."""

import json
import random
import sys
import unicodedata

import numpy as np
import pytest
import soundfile

from fastspeech2 import InputError
from fastspeech2.corpus import transcript
from fastspeech2.corpus.layouts import entry, folders
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.text import read

BOTH = {"c0": "one two", "c1": "cafe hours"}
WAVS = "wavs/c0.wav wavs/c1.flac"


@pytest.fixture
def make(tmp_path):
    """Reads a corpus called mine, given the names of its audio and its other files' contents."""

    def run(audio, texts):
        for name, data in (dict.fromkeys(audio.split(), "") | texts).items():
            path = tmp_path / "mine" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_corpus(tmp_path / "mine")

    return run


def spoken(words):
    return " ".join(word.spoken for word in words)


def said(corpus):
    return {clip.name: spoken(clip.words) for clip in corpus.clips}


def who(corpus):
    return sorted(f"{c.speaker}/{c.name}: {spoken(c.words)}" for c in corpus.clips)


def reasons(corpus):
    return {where.replace("\\", "/").split("mine/")[-1]: reason for where, reason in corpus.skipped}


@pytest.mark.parametrize(
    "table",
    [
        'c0|1, 2|One, two\nc1|"Café hours\n',
        'c0|"One, two\nc1|Café hours"\n',
        "My clips\r\nid|text\r\n\r\n c0 | One, two |\r\n||\r\nC1|Café hours".encode("utf-8-sig"),
        "My clips, March\n\nc0|One, two\nc1|Café hours\n\x1a",
        "wavs/c0.wav\tOne, two\nc1.flac\tCafé hours\n".encode("utf-16"),
        'c0,"One, two"\nc1,Café hours\n',
        "c0|One, two|One, two|remark\nc1|Café hours||remark\n",
        "c0;1, 2;One, two\rc1;cafe hours;Café hours\r",
        "D:\\My corpus\\wavs\\c0.wav|One, two\nDUMMY/c1.wav|Café hours",
        "One, two|c0\nCafé hours|c1",
        "c0,One, two\nc1,Café, hours",
        'c0,"One, two\nc1,Café hours"',
        'c0, "One, two"\nc1, Café hours',
        "c0 One, two\nc1 Café hours",
        'sep=;\nExport;;\nNo;Transcript;File Name\n1;"One;\ntwo";c0.wav\n2;Café hours;c1.flac\n;;',
        "file_name,transcription,mood\nwavs/c0.wav,One, two,sad\nwavs/c1.flac,Café hours",
        'text,path\n"One two,c0\nCafé hours",c1\n',
        "id,audio,text,normalized_text\n7,c0,Twelve,One two\n8,c1,Café hours,",
        "wav_filename,wav_filesize,transcript\nc0.wav,12,One two\nc1.wav,34,Café hours",
        "Datei\tText\nc0\tOne two\nDatei\tText\nc1\tCafé hours",
    ],
)
def test_metadata_as_people_save_it(make, table):
    corpus = make(WAVS, {"metadata.csv": table})
    assert (said(corpus), corpus.skipped) == (BOTH, [])
    assert {clip.speaker for clip in corpus.clips} == {"mine"}


def test_a_title_is_not_taken_for_a_header(make):
    assert said(make(WAVS, {"metadata.csv": "Transcript, May\nc0,One two\nc1,Café hours"})) == BOTH


@pytest.mark.parametrize(
    "row", ["c1,It costs 12,450 dollars.", "c1\tYes.", "c1|anna|Good morning."]
)
def test_an_ambiguous_row_is_named(make, row):
    corpus = make(WAVS + " c2.wav", {"metadata.csv": f"c0|Fine.\n{row}\nc2|Well."})
    assert said(corpus) == {"c0": "fine", "c2": "well"}
    assert "write name|text" in reasons(corpus)["metadata.csv line 2"]


def test_a_first_word_before_a_comma_is_no_speaker(make):
    corpus = make(WAVS + " c2.wav", {"metadata.csv": "c0, Well, yes\nc1, Oh, no\nc2, Fine"})
    assert who(corpus) == ["mine/c2: fine"]
    assert len(corpus.skipped) == 2


@pytest.mark.parametrize("place", ["", "wav/", "wavs/"])
@pytest.mark.parametrize("names", [("anna", "bob"), ("anna", "anna"), ("0", "1"), ("Анна", "राम")])
def test_pipers_speakers(make, place, names):
    rows = ["c0|{0}|Anna is here.", "c1.wav|{1}|Good day.", "c2|{0}|No.", "c3|{1}|"]
    audio = " ".join(f"{place}c{i}.wav" for i in range(4))
    corpus = make(audio, {"metadata.csv": "\n".join(rows).format(*names)})
    assert [clip.speaker for clip in corpus.clips] == [*names, names[0]]
    assert said(corpus) == {"c0": "anna is here", "c1": "good day", "c2": "no"}
    assert reasons(corpus) == {"metadata.csv line 4": "it has no transcript"}


def test_three_columns_are_judged_by_the_whole_table(make):
    numbers = make(WAVS, {"metadata.csv": "c0|1|One\nc1|$2|Two dollars"})
    assert who(numbers) == ["mine/c0: one", "mine/c1: two dollars"]
    last = make(WAVS, {"metadata.csv": "c0|Hi there.|ann\nc1|Go.|ann"})
    assert who(last) == ["ann/c0: hi there", "ann/c1: go"]
    same = make(WAVS, {"metadata.csv": "c0|ann|Hi there.\nc1|bob|Hi there."})
    assert who(same) == ["ann/c0: hi there", "bob/c1: hi there"]


@pytest.mark.parametrize(
    ("rows", "speaker"),
    [
        ("c0|Нам 2 билета|Нам два билета\nc1|Да.|Да.", "mine"),
        ("c0|राम|वह घर गया |\nc1|राम|नमस्ते", "राम"),
        ("c0|我有2个苹果和香蕉|我有两个苹果和香蕉\nc1|你好|你好", "mine"),
    ],
)
def test_columns_are_told_apart_in_any_script(make, monkeypatch, rows, speaker):
    (word,) = read("word")
    monkeypatch.setattr(transcript, "read", lambda text, _: [word._replace(spoken=text)])
    corpus = make(WAVS, {"metadata.csv": rows})
    assert [*said(corpus).values()] == [row.split("|")[2].strip() for row in rows.split("\n")]
    assert {clip.speaker for clip in corpus.clips} == {speaker}


def test_a_transcript_is_read_in_its_language_with_its_marks(make, tmp_path):
    make("a.wav b.wav", {"a.txt": "Hi", "b.txt": "Прядь вол+ос."})
    assert read_corpus(tmp_path, "characters").clips[1].words == read("Прядь вол+ос.", "characters")


def test_common_voice(make):
    header = "client_id\tpath\tsentence_id\tsentence\tup_votes\n"
    a, b, c = 'ab\ta.mp3\t1\t"Hello\t2\n', 'cd\tb.mp3\t2\tBye"\t2\n', "ab\tc.mp3\t3\tWrong\t0\n"
    tables = {"validated.tsv": a + b, "train.tsv": a, "invalidated.tsv": c}
    corpus = make("clips/a.mp3 clips/b.mp3 clips/c.mp3", {k: header + v for k, v in tables.items()})
    assert who(corpus) == ["ab/a: hello", "cd/b: bye"]
    assert reasons(corpus) == {"clips/c.mp3": "it has no transcript"}


@pytest.mark.parametrize(
    "texts",
    [
        {"My Lines.TSV": "c0\tOne two\nc1\tCafé hours", "a.csv": "c0,sad\nc1,glad"},
        {"filelists/train.txt": "wavs/c0.wav|One two", "filelists/val.txt": "c1|Café hours"},
        {"all.csv": "c0|One two\nc1|Café hours", "val.csv": "c1|Café hours", "s.csv": "c0,2.5"},
        {"etc/txt.done.data": '( c0 "One, \\"two\\"" )\r\n\r\n(c1 "Café hours")', "lab/c0.lab": ""},
        {"wavs/c0.txt": "One\r\ntwo\r\n".encode("utf-16"), "wavs/C1.LAB": "Café hours"},
        {"txt/c0.txt": "One two", "txt/c1.flac.txt": "Café hours"},
        {
            "wavs/c0.original.txt": "Twelve",
            "wavs/c0.normalized.txt": "One two",
            "wavs/c1.normalized.txt": "Café hours",
            "wavs/c.trans.tsv": "c0\t1 2\tOne two\nc9\tDropped\tDropped",
        },
        {
            "manifests/train.json": '{"audio_filepath": "../wavs/c0.wav", "text": "One two"}\n\n'
            '{"audio_filepath": "/else/where/c1.flac", "offset": 0, "text": "Caf\\u00e9 hours"}'
        },
        {
            "metadata.jsonl": '{"file_name": "wavs/c0.wav", "transcription": "One\u2028two"}\r\n'
            '{"id": 5, "audio": {"path": "c1.flac"}, "sentence": "Café hours", "speaker": null}'
        },
    ],
)
def test_layouts_among_litter(make, texts):
    litter = "wavs/._c0.wav .DS_Store __MACOSX/wavs/c0.wav me.voice.run/samples/1.wav"
    papers = {"README.txt": "c0 is the best", "LICENSE.txt": "Free", "config.json": "{\n}"}
    corpus = make(f"{WAVS} {litter}", texts | papers)
    assert (who(corpus), corpus.skipped) == (["mine/c0: one two", "mine/c1: cafe hours"], [])


def test_vctk(make):
    audio = " ".join(f"wav48_silence_trimmed/p{n}/p{n}_001_mic{m}.flac" for n in "12" for m in "12")
    corpus = make(audio, {f"txt/p{n}/p{n}_001.txt": n for n in "123"})
    assert who(corpus) == ["p1/p1_001_mic1: one", "p2/p2_001_mic1: two"]
    assert reasons(corpus)["txt/p3/p3_001.txt"] == "its audio is missing"
    assert sum("copy of" in fault.reason for fault in corpus.skipped) == 2


def test_a_folder_for_each_speaker_in_any_layout(make):
    texts = {
        "ann/metadata.csv": "c|0|First.",
        "bob/etc/txt.done.data": '( c "Second." )',
        "cy/session1/c.txt": "Third.",
        "cy/session2/c.txt": "Fourth.",
        "di/list.jsonl": '{"audio_filepath": "c.wav", "text": "Fifth.", "speaker": 0}',
        "ed/metadata.csv": "c|Gone.",
    }
    audio = "ann/wavs/c.wav bob/wav/c.wav cy/session1/c.wav cy/session2/c.wav di/c.wav"
    corpus = make(audio, texts)
    assert who(corpus) == [
        "ann/c: first",
        "bob/c: second",
        "cy/session1-c: third",
        "cy/session2-c: fourth",
        "di/c: fifth",
    ]
    assert reasons(corpus) == {"ed/metadata.csv line 1": "the audio 'c' is missing"}


@pytest.mark.parametrize(
    ("places", "speakers"),
    [
        ("session1 Session_2", "mine mine"),
        ("2026-01-05 2026-01-06", "mine mine"),
        ("clips recordings", "mine mine"),
        ("ann/train ann/test", "ann ann"),
        ("unzipped/ann unzipped/bob", "ann bob"),
        ("ann/poems bob/poems", "ann bob"),
        ("train-clean-100/19/198 train-clean-100/26/495", "19 26"),
        ("19/198 19/227", "19 19"),
    ],
)
def test_which_folders_are_speakers(make, places, speakers):
    a, b = places.split()
    corpus = make(f"{a}/c.wav {b}/c.wav", {f"{a}/c.txt": "One", f"{b}/c.txt": "Two"})
    found = {spoken(c.words): c for c in corpus.clips}
    assert [found["one"].speaker, found["two"].speaker] == speakers.split()
    assert found["one"].audio.match(f"{a}/c.wav")
    assert len({(c.speaker, c.name) for c in corpus.clips}) == 2


def test_a_row_never_gets_another_speakers_audio(make):
    rows = "c|ann|First.\nd|ann|Gone.\nc|bob|Second.\nd|bob|Third.\nann/d|ann|Gone.\nc|cy|Whose?"
    corpus = make("ann/wavs/c.wav bob/c.wav bob/d.wav", {"metadata.csv": rows})
    assert who(corpus) == ["ann/c: first", "bob/c: second", "bob/d: third"]
    assert ["missing" in fault.reason for fault in corpus.skipped] == [True, True, False]
    assert "write its folder" in corpus.skipped[2].reason


@pytest.mark.skipif(sys.platform == "win32", reason="it allows no ? in a file's name")
def test_names_are_safe_and_distinct(make):
    speakers = ["../x", "..|x", "Ann", "ANN", "..", "é" * 300]
    rows = [{"path": f"{i}/c?.wav", "speaker": s, "text": "Hi"} for i, s in enumerate(speakers)]
    audio = " ".join(row["path"] for row in rows)
    corpus = make(audio, {"metadata.jsonl": "\n".join(map(json.dumps, rows))})
    assert [c.speaker for c in corpus.clips] == ["_x", "_x-2", "Ann", "Ann", "_", "é" * 100]
    assert [c.name for c in corpus.clips] == ["c_", "c_", "2-c_", "3-c_", "c_", "c_"]


@pytest.mark.skipif(sys.getfilesystemencoding() == "ascii", reason="file names have no accents")
def test_accents_case_and_dots_in_names(make):
    audio = unicodedata.normalize("NFD", "WAVS/Été.WAV WAVS/take.1.wav")
    corpus = make(audio, {"Metadata.CSV": "wavs/été.wav|Hot.\ntake.1|Cold."})
    assert (said(corpus), corpus.skipped) == ({"Été": "hot", "take.1": "cold"}, [])


def test_nothing_is_dropped_in_silence(make):
    audio = "wavs/c0.wav wavs/c0.mp3 wavs/c1.wav wavs/c2.wav"
    rows = "gone|Hi.\nc0|Fine.\nc0|Again.\nc1\n"
    corpus = make(audio, {"metadata.csv": rows, "wavs/c2.lab": "#\n0.1 125 pau\n0.2 125 k\n"})
    assert [clip.audio.name for clip in corpus.clips] == ["c0.wav"]
    wanted = {
        "metadata.csv line 1": "missing",
        "metadata.csv line 3": "twice",
        "metadata.csv line 4": "no transcript",
        "wavs/c0.mp3": "copy",
        "wavs/c2.wav": "no transcript",
    }
    assert reasons(corpus).keys() == wanted.keys()
    assert all(wanted[where] in reason for where, reason in reasons(corpus).items())


def test_bad_rows_of_festvox_and_json_are_named(make):
    texts = {
        "a/etc/txt.done.data": '( c "Hi" )\n( d Unquoted )',
        "b/metadata.jsonl": '{"path": "c", "text": "Hi"}\n{"path": \n{"text": "Hi"}\n'
        + "[{" * 9999,
    }
    corpus = make("a/wav/c.wav b/c.wav", texts)
    assert len(corpus.clips) == 2
    assert [where[-6:] for where in reasons(corpus)] == ["line 2", "line 2", "line 3", "line 4"]


def test_segments_are_refused_and_audio_may_lie_elsewhere(make, tmp_path):
    times = [{"duration": 2.9}, {"duration": 1}, {"offset": 1, "duration": 2}, {"offset": "x"}]
    rows = []
    for i, extra in enumerate(times):
        soundfile.write(tmp_path / f"{i}.wav", np.zeros(24_000), 8000)
        rows.append(json.dumps({"audio_filepath": f"{tmp_path}/{i}.wav", "text": "Hi"} | extra))
    corpus = make("", {"train.json": "\n".join(rows)})
    assert [clip.audio for clip in corpus.clips] == [tmp_path / "0.wav"]
    assert ["segment" in fault.reason for fault in corpus.skipped] == [True, True, False]


@pytest.mark.skipif(sys.platform == "win32", reason="its symbolic links need a privilege")
def test_links_are_followed_but_not_in_circles(make, tmp_path):
    make(WAVS, {"metadata.csv": f"{tmp_path}/mine/wavs/c0.wav|One two\nc1|Café hours"})
    (tmp_path / "mine/wavs/up").symlink_to(tmp_path)
    (tmp_path / "all").mkdir()
    (tmp_path / "all/ann").symlink_to(tmp_path / "mine")
    corpus = read_corpus(tmp_path / "all")
    assert (who(corpus), corpus.skipped) == (["ann/c0: one two", "ann/c1: cafe hours"], [])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1. Go home", "one go home"),
        ("# 5 is *here*", "number five is here"),
        ("+ 5 degrees", "plus five degrees"),
        ("<I> am a <small> man", "i am a small man"),
        ("<speak> up, <i>now</i>", "speak up now"),
        ("see [this](that) and [these][those]", "see this that and these those"),
        ("- [x] marks it", "x marks it"),
        ("<!-- hidden --> words", "hidden words"),
        ("x < 5", "x less than five"),
    ],
)
def test_a_transcript_is_plain_text(make, text, words):
    assert said(make("c.wav", {"c.txt": text})) == {"c": words}


@pytest.mark.parametrize(
    ("audio", "texts", "cause"),
    [
        ("", {"README.txt": "Hi"}, "no metadata.csv"),
        ("c.wav", {}, "c.wav: it has no transcript"),
        ("c.wav", {"metadata.csv": "c|Привет"}, "line 1: cannot read 'П'"),
        ("c.wav", {"lines.csv": "d|Hi"}, "line 1: the audio 'd' is missing"),
        ("c.wav", {"lines.csv": b"PK\0\0\1"}, "is not UTF-8 text"),
        ("c.wav", {"metadata.csv": "file,speaker\nc,ann"}, 'no column called "text"'),
        ("c.wav", {"c.txt": "word " * 2000}, "too long"),
    ],
)
def test_without_any_clip_the_first_fault_is_the_error(make, audio, texts, cause):
    with pytest.raises(InputError, match=cause):
        make(audio, texts)


def test_limits(make, monkeypatch):
    monkeypatch.setattr(entry, "MAX_TABLE_BYTES", 5)
    with pytest.raises(InputError, match="larger than"):
        make(WAVS, {"metadata.csv": "c0|Hello"})
    monkeypatch.setattr(folders, "MAX_CORPUS_FILES", 2)
    with pytest.raises(InputError, match="more than 2 files"):
        make(WAVS, {})


@pytest.mark.parametrize("name", ["metadata.csv", "metadata.jsonl", "etc/txt.done.data"])
def test_any_table_gives_clips_or_faults(make, name):
    chance = random.Random(0)
    pieces = [*'|,;\t"\n\n (){}:/\\', "c0", "c1", "text", "file", "start", "Hi", "..", "1"]
    for _ in range(100):
        table = "".join(chance.choices(pieces, k=chance.randrange(30)))
        corpus = make("a/c0.wav a/c1.wav b/c.wav", {f"a/{name}": table, "b/c.txt": "Hi"})
        assert len(corpus.clips) + len(corpus.skipped) >= 3


@pytest.mark.slow
def test_the_real_ljspeech(ljspeech):
    corpus = read_corpus(ljspeech)
    rows = [line.split("|") for line in (ljspeech / "metadata.csv").read_text("utf-8").splitlines()]
    assert (said(corpus), corpus.skipped) == ({r[0]: spoken(read(r[-1])) for r in rows}, [])
