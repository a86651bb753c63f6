"""A book's files, read back by other people's readers, and going on after an interruption."""

import json
import signal
import subprocess
import sys
import time

import av
import epubs
import fixed
import mutagen
import numpy as np
import psutil
import pyloudnorm
import pytest
import soundfile

from fastspeech2 import Lexicon
from fastspeech2.audio import files
from fastspeech2.books import epub, plain
from fastspeech2.books.narrator import Narrator, Settings
from fastspeech2.cli import main
from fastspeech2.speech.options import Options
from fastspeech2.text.english.keywords import KEYWORDS

TITLES = ["Rain", "Sun & <b>", "Fog"]
SAY = ["say", "--voice", str(fixed.VOICE)]


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bodies = [
        f"<h2>{n}</h2><p>{line}</p>"
        for n, line in zip(["I", "II", "III"], fixed.SENTENCES, strict=False)
    ]
    bodies[2] += "<p>Quexlor met Quexlor’s friend Vorbash in 北京.</p>"
    contents = [("a", "Rain"), ("b", "Sun &amp; &lt;b>"), ("c", "Fog")]
    return epubs.build(tmp_path / "book.epub", dict(zip("abc", bodies, strict=True)), contents)


@pytest.fixture
def narrated(monkeypatch):
    """The chapters that were spoken. Those in `failing` are interrupted."""

    class Narrated(list):
        failing = ()

    def narrate(self, job, reached, real=Narrator.narrate):
        if job.chapter.number in found.failing:
            raise KeyboardInterrupt
        found.append(job.chapter.number)
        real(self, job, reached)

    found = Narrated()
    monkeypatch.setattr(Narrator, "narrate", narrate)
    return found


def say(options, status=0):
    assert main([*SAY, "-i", "book.epub", *options.split()]) == status


def names(book):
    return sorted(path.name for path in book.parent.iterdir() if path != book)


def test_an_m4b_has_its_chapters_tags_and_cover(book, caplog):
    say("-o a.m4b")
    file = mutagen.File("a.m4b")
    assert (file["©nam"], file["©ART"], file["stik"]) == (["Salt & Rope"], ["Zoë Marsh"], [2])
    assert bytes(file["covr"][0]) == epubs.picture()
    assert [chapter.title for chapter in file.chapters] == TITLES
    assert pyloudnorm.Meter(24_000).integrated_loudness(files.read("a.m4b", 60)) == pytest.approx(
        -19, abs=0.5
    )
    assert "北京" in caplog.text
    assert names(book) == ["a.m4b"]


@pytest.mark.parametrize("kind", ["m4b", "mp3", "opus", "flac"])
def test_the_marks_and_the_timestamps_of_one_file_fit_its_audio(book, kind):
    say(f"-o a.{kind} --timestamps a.json")
    words = json.loads(book.with_name("a.json").read_bytes())["words"]
    starts = [
        word["start"] for word in words if word["span"][0] == 0 or word["text"] in ("II", "III")
    ]
    samples = files.read(f"a.{kind}", 60)
    assert len(starts) == 3
    for start in starts:
        heard = np.argmax(np.abs(samples[round((start - 0.9) * 24_000) :]) > 0.01) / 24_000
        assert 0.88 < heard < 1.0
    with av.open(f"a.{kind}") as file:
        marks = [float(one["start"] * one["time_base"]) + 1 for one in file.chapters()]
    assert marks == pytest.approx([] if kind == "flac" else starts, abs=0.005)


@pytest.mark.parametrize("kind", ["mp3", "m4a", "flac", "ogg", "opus", "wav", "aac"])
def test_split_files_are_numbered_and_tagged(book, kind):
    say(f"-o a.{kind} --split chapter --chapters 2")
    assert names(book) == [f"a-002.{kind}"]
    with av.open(f"a-002.{kind}") as file:
        tags = {k.lower(): v for k, v in (file.streams.audio[0].metadata | file.metadata).items()}
        assert bool(file.streams.video) == (kind in ("mp3", "m4a", "flac"))
    found = [tags[key] for key in ("title", "artist", "album", "track")]
    assert found == [TITLES[1], "Zoë Marsh", "Salt & Rope", "2/3"]


def test_the_documented_command_meets_acx(book):
    epubs.build(book, {"a": f"<h1>I</h1>{' '.join(fixed.SENTENCES[:5])}"})
    say("--split chapter --sample-rate 44100 --bitrate 192 -o a.mp3")
    for name in names(book):
        info, (samples, rate) = mutagen.File(name).info, soundfile.read(name)
        assert (round(info.bitrate, -3), info.bitrate_mode, rate) == (
            192_000,
            mutagen.mp3.BitrateMode.CBR,
            44_100,
        )
        assert -23 < 20 * np.log10(samples.std()) < -18
        assert np.abs(samples).max() < 10 ** (-3 / 20)
        (heard,) = np.nonzero(np.abs(samples) > 10 ** (-60 / 20))
        assert 0.95 < heard[0] / rate < 5
        assert 1 < (len(samples) - heard[-1]) / rate < 5


@pytest.mark.parametrize("options", ["-o a.m4b", "-o a.wav --split chapter --timestamps a.srt"])
def test_an_interrupted_run_goes_on_and_gives_the_same_files(book, narrated, options):
    say(options)
    whole = {name: book.with_name(name).read_bytes() for name in names(book)}
    for name in whole:
        book.with_name(name).unlink()
    narrated.failing = [3]
    say(options, 130)
    narrated[:], narrated.failing = [], []
    say(options)
    assert narrated == [3]
    assert {name: book.with_name(name).read_bytes() for name in names(book)} == whole


@pytest.mark.parametrize("change", ["option", "lexicon", "damage"])
def test_a_stale_chapter_is_spoken_again(book, narrated, change):
    lexicon = book.with_name("words")
    lexicon.write_text("the DH IY1", "utf-8")
    book.with_name("a.m4b").write_bytes(b"precious")
    narrated.failing = [2]
    say("-o a.m4b --lexicon words", 130)
    assert book.with_name("a.m4b").read_bytes() == b"precious"
    if change == "lexicon":
        lexicon.write_text("the DH AH1", "utf-8")
    elif change == "damage":
        next(book.parent.glob("a.m4b.chapters/*.aac")).write_bytes(b"")
    narrated[:], narrated.failing = [], []
    say("-o a.m4b --lexicon words" + " --speed 1.1" * (change == "option"))
    assert (narrated, names(book)) == ([1, 2, 3], ["a.m4b", "words"])


def test_what_the_user_keeps_under_the_folders_name_stays(book, fails):
    (file := book.with_name("a.wav.chapters")).write_text("mine", "utf-8")
    assert "rename that file" in fails(*SAY, "-i", book, "-o", "a.wav")
    (folder := book.with_name("b.wav.chapters")).mkdir()
    file = file.rename(folder / "001-notes.txt")
    assert main([*SAY, "-i", str(book), "--chapters", "1", "-o", "b.wav"]) == 0
    assert [*folder.iterdir()] == [file]


def test_a_dry_run_lists_the_chapters_and_is_a_lexicon(book, capsys):
    say("--dry-run -o a.wav")
    report = capsys.readouterr().out
    assert names(book) == []
    rows = [line.split(None, 4) for line in report.splitlines()[2:6]]
    assert [row[4] for row in rows[:3]] == TITLES
    say("-o a.wav")
    assert int(rows[3][2][-2:]) == pytest.approx(soundfile.info("a.wav").duration, abs=1)
    assert [line.split("\t")[::2] for line in report.splitlines()[-2:]] == [
        ["quexlor", "# 2"],
        ["vorbash", "# 1"],
    ]
    book.with_name("words").write_text(report, "utf-8")
    Lexicon.load("words")
    say("--dry-run --lexicon words")
    assert "quexlor" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--chapters 2-9", "has 1 to 3"),
        ("--chapters 3-2", "has 1 to 3"),
        ("--chapters two", "such as 3-7"),
        ("--split line", "--split chapter"),
        ("--duration 9", "--duration"),
        ("--unreadable error", "in chapter 3 (Fog)"),
    ],
)
def test_bad_options_write_nothing(book, fails, options, cause):
    assert cause in fails(*SAY, "-i", book, "-o", "a.m4b", *options.split())
    assert names(book) == []


@pytest.mark.parametrize("source", ["epub", "text"])
def test_layout_is_heard(tmp_path, source):
    if source == "epub":
        body = "<h2>I</h2><p>I <i>never</i> went.</p><hr/><p>Go.</p><p>On.</p>"
        book = epub.read(epubs.build(tmp_path / "a", {"a": body}))
    else:
        book = plain.read(
            "I\n\nI _never_\nwent.\n\n* * *\n\nGo.\n\nOn.\n\nII\n\nx", "auto", KEYWORDS
        )
    narrator = Narrator(Settings(str(fixed.VOICE), Options()))
    words = [word for sentence in narrator.read(book.chapters()[0]) for word in sentence]
    assert [word.spoken for word in words] == "one i never went go on".split()
    assert [word.spoken for word in words if word.style.emphasis] == ["never"]
    assert [word.after.rest for word in words[:-1]] == [1.2, 0, 0, 2.0, 0.65]
    assert all(book.text[slice(*word.span)] == word.text for word in words)


def test_a_plain_book_needs_no_extra(book, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    text = "Title: Salt\n*** START OF THE PROJECT GUTENBERG EBOOK ***\n\nI\n\nGo.\n\nII\n\nOn."
    assert main([*SAY, text, "-o", "a.mp3", "--timestamps", "a.json"]) == 0
    times = json.loads(book.with_name("a.json").read_bytes())
    assert [word["spoken"] for word in times["words"]] == ["one", "go", "two", "on"]
    assert soundfile.info("a.mp3").duration == pytest.approx(times["duration"], abs=0.001)
    assert mutagen.File("a.mp3")["TIT2"] == "Salt"


@pytest.mark.slow
def test_several_processes_give_the_same_file(book, caplog):
    say("-o a.m4b --threads 2")
    assert "北京" in caplog.text
    say("-o b.m4b --threads 1")
    assert book.with_name("a.m4b").read_bytes() == book.with_name("b.m4b").read_bytes()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGTERM"])
def test_a_kill_leaves_no_worker_and_keeps_the_whole_chapters(book, narrated, stop):
    epubs.build(book, {"a": "Hello.", "b": "Good morning to you all. " * 3000})
    command = [
        sys.executable,
        "-m",
        "fastspeech2",
        *SAY,
        "-i",
        book,
        "-o",
        "a.m4b",
        "--threads",
        "2",
    ]
    with subprocess.Popen(command) as process:
        while not any(book.parent.glob("a.m4b.chapters/*.done")):
            assert process.poll() is None
            time.sleep(0.05)
        children = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, stop))
    _, alive = psutil.wait_procs(children, 20)
    assert [one for one in alive if one.status() != psutil.STATUS_ZOMBIE] == []
    say("-o a.m4b --chapters 1")
    assert (narrated, names(book)) == ([], ["a.m4b"])
