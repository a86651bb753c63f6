"""Features, their cache, and the `check` command."""

import os
import shutil
from pathlib import Path

import fixed
import memos
import numpy as np
import pytest
import soundfile
from fixed import SENTENCES

from fastspeech2.audio import files
from fastspeech2.audio.level import SPEECH_DB
from fastspeech2.audio.resampling import resample
from fastspeech2.audio.spectra import RATE
from fastspeech2.cli import main
from fastspeech2.corpus import features
from fastspeech2.corpus.prepare import prepare
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.corpus.skipped import SkippedClip, describe_skipped


@pytest.fixture
def folder(corpus, tmp_path):
    return shutil.copytree(corpus / "high", tmp_path / "mine")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.slow
def test_check_names_each_fault_once_and_changes_nothing(folder, capsys):
    speech, rate = soundfile.read(folder / "wavs/c0.wav")
    soundfile.write(folder / "wavs/quiet.wav", np.zeros(9000), 16000)
    soundfile.write(folder / "wavs/nan.wav", np.full(9000, np.nan), 16000, "FLOAT")
    soundfile.write(folder / "wavs/loud.wav", (20 * speech).clip(-1, 1), rate)
    soundfile.write(folder / "wavs/endless.wav", np.tile(speech, 60), rate)
    for name in ("mute", "foreign", "hurried"):
        soundfile.write(folder / f"wavs/{name}.wav", speech, rate)
    (folder / "wavs/void.wav").touch()
    causes = {"quiet": "silent", "nan": "finite", "loud": "clipped", "endless": "long"}
    causes |= {"void": "empty", "gone": "missing"}
    rows = [f"{name}|{SENTENCES[0]}" for name in causes]
    rows += ["mute|", "foreign|你好", "hurried|" + "word " * 99]
    causes |= {"line 13": "no transcript", "line 14": "你", "hurried": "too short"}
    with (folder / "metadata.csv").open("a", encoding="utf-8") as table:
        table.write("\n".join(rows))

    before = contents(folder)
    assert main(["check", str(folder), *fixed.FROM]) == 1
    first, *lines, _, speaker = capsys.readouterr().out.splitlines()
    assert (first, len(lines)) == ("Left out, 9 in all:", 9)
    for name, cause in causes.items():
        assert any(name in line and cause in line for line in lines), name
    assert speaker.startswith("  mine: 6 clips")
    assert contents(folder) == before


@pytest.mark.slow
def test_check_describes_each_speaker_of_a_clean_corpus(corpus, capsys):
    assert main(["check", str(corpus), *fixed.FROM]) == 0
    first, _, high, low = capsys.readouterr().out.splitlines()
    assert first == "Nothing is left out."
    for line, name, pitch in [(high, "high: 6 clips", 200), (low, "low: 3 clips", 118)]:
        assert name in line
        assert float(line.split("pitch ")[1].split()[0]) == pytest.approx(pitch, rel=0.15)


@pytest.mark.slow
def test_check_names_clips_whose_transcripts_are_swapped(fixed_voice, tmp_path, capsys):
    lines = (
        (Path(__file__).parents[2] / "benchmarks/everyday.txt").read_text("utf-8").splitlines()[:20]
    )
    for i, line in enumerate(lines):
        fixed_voice.speak(line).save(tmp_path / f"c{i}.wav")
        (tmp_path / f"c{ {3: 8, 8: 3}.get(i, i) }.txt").write_text(line, "utf-8")
    assert main(["check", str(tmp_path), *fixed.FROM]) == 1
    _, first, second, _, speaker = capsys.readouterr().out.splitlines()
    assert "c3.wav: its transcript does not match" in first
    assert "c8.wav: its transcript does not match" in second
    assert "18 clips" in speaker


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c1|Two men saw|Two men saw|a shoe.", "cut in pieces"),
        ("c1|Two men saw\na shoe.", "go on in the next line"),
    ],
)
def test_a_row_that_would_lose_words_is_left_out(folder, row, cause):
    table = folder / "metadata.csv"
    table.write_text(table.read_text("utf-8").replace(f"c1|{SENTENCES[1]}", row), "utf-8")
    clips, faults = read_corpus(folder)
    assert "c1" not in [clip.name for clip in clips]
    assert cause in faults[0].reason


def test_a_runs_own_folder_is_not_part_of_the_corpus(folder):
    (folder / "me.run/features").mkdir(parents=True)
    shutil.copy(folder / "wavs/c0.wav", folder / "me.run/1-final.wav")
    assert not read_corpus(folder).skipped


@pytest.mark.slow
def test_folders_that_are_taken_as_one_speaker_are_named(folder, capsys):
    (folder / "bob").mkdir()
    (folder / "wavs/c0.wav").rename(folder / "bob/c0.wav")
    assert main(["check", str(folder), *fixed.FROM]) == 0
    assert "The folders bob, wavs are taken as one speaker" in capsys.readouterr().out


@pytest.mark.slow
def test_a_speaker_who_only_whispers_is_left_out(corpus, tmp_path):
    folder = shutil.copytree(corpus, tmp_path / "both")
    for i, path in enumerate((folder / "low/wavs").iterdir()):
        hiss = np.random.default_rng(i).normal(0, 0.05, 48_000)
        soundfile.write(path, hiss * np.sin(np.arange(48_000) / 3000) ** 2, 24_000)
    prepared = prepare(folder, tmp_path / "cache")
    assert {utterance.clip.speaker for utterance in prepared.utterances} == {"high"}
    assert ["no voiced speech" in fault.reason for fault in prepared.skipped] == [True] * 3


def test_a_files_name_cannot_command_the_terminal():
    assert describe_skipped([SkippedClip("a\x1b[2J\nक़.wav", "bad")]) == ["a\\x1b[2J\\nक़.wav: bad"]


@pytest.mark.slow
def test_an_edited_clip_or_transcript_is_never_stale(folder, tmp_path, monkeypatch):
    first = {u.clip.name: u for u in prepare(folder, tmp_path / "cache").utterances}
    samples, rate = soundfile.read(folder / "wavs/c0.wav")
    soundfile.write(folder / "wavs/c0.wav", np.roll(samples, 300), rate)  # of the same size
    table = folder / "metadata.csv"
    table.write_text(table.read_text("utf-8").replace("a shoe", "the shoe"), "utf-8")
    calls, extract = [], features.extract
    monkeypatch.setattr(features, "extract", lambda *x: calls.append(x) or extract(*x))
    second = {u.clip.name: u for u in prepare(folder, tmp_path / "cache").utterances}
    assert len(calls) == 1
    assert [name for name in first if first[name].features != second[name].features] == ["c0"]
    assert [name for name in first if first[name].symbols != second[name].symbols] == ["c1"]


def test_rate_channels_and_level_do_not_matter(tmp_path):
    found = []
    for rate, channels, level in [(16000, 1, 0.05), (44100, 2, 0.8)]:
        sine = level * np.sin(2 * np.pi * 180 * np.arange(rate) / rate)
        soundfile.write(tmp_path / "a.flac", np.tile(sine[:, None], channels), rate)
        found.append(features.extract(files.read(tmp_path / "a.flac", 60))[5:-5])
    for record in found:
        assert record["pitch"] == pytest.approx(180, abs=0.5)
        assert record["energy"] == pytest.approx(SPEECH_DB, abs=0.3)


@pytest.mark.slow
def test_check_names_transcripts_that_lack_only_their_first_word(tmp_path, capsys):
    for i, line in enumerate(memos.LINES):
        memos.save(tmp_path / f"c{i}.wav", [line])
        text = line.split(" ", 1)[1] if i in (1, 4, 7) else line  # My, Nobody and The
        (tmp_path / f"c{i}.txt").write_text(text, "utf-8")
    assert main(["check", str(tmp_path), *fixed.FROM]) == 1
    _, *lines, _, _ = capsys.readouterr().out.splitlines()
    reason = "its transcript lacks the first word that is said"
    assert lines == [f"  {tmp_path / f'c{i}.wav'}: {reason}" for i in (1, 4, 7)]


@pytest.mark.slow
def test_check_names_clips_of_a_low_sample_rate_and_keeps_them(tmp_path, capsys):
    def check(*rates):
        for i, (lowest, rate) in enumerate(rates):
            samples = resample(resample(memos.said(memos.LINES[i]), 24_000, lowest), lowest, rate)
            soundfile.write(tmp_path / f"c{i}.wav", samples, rate)
            (tmp_path / f"c{i}.txt").write_text(memos.LINES[i], "utf-8")
        assert main(["check", str(tmp_path), *fixed.FROM]) == 0
        return [line.rpartition(os.sep)[2] for line in capsys.readouterr().out.splitlines()[4:]]

    assert check((16_000, 16_000), (8000, 48_000), *[(24_000, 24_000)] * 4) == [
        "c0.wav: sampled at 16000 Hz",
        "c1.wav: sound only up to about 4000 Hz",
    ]
    assert check(*[(16_000, 16_000)] * 6) == [
        f"  all 6 clips of {tmp_path.name}: sampled at 16000 Hz"
    ]


def test_a_rumble_is_not_taken_for_the_speakers_pitch(tmp_path):
    surveys = []
    for level in (0, 1):
        (folder := tmp_path / str(level)).mkdir()
        for i, line in enumerate(SENTENCES[:3]):
            samples = np.pad(fixed.clip("high", i).samples, RATE // 2)
            rumble = samples.std() * np.sin(2 * np.pi * 45 * np.arange(len(samples)) / RATE)
            soundfile.write(folder / f"{i}.wav", (samples + level * rumble) / 2, RATE)
            (folder / f"{i}.txt").write_text(line, "utf-8")
        surveys += features.survey_speakers(read_corpus(folder).clips).values()
    clean, rumbling = surveys
    assert [*rumbling.pitch_range] == pytest.approx([*clean.pitch_range], rel=0.2)
    assert "rumble" in rumbling.conditions.faults()


def test_a_voice_as_low_as_a_rumble_keeps_its_range(tmp_path, fixed_voice):
    for i, line in enumerate(SENTENCES[:3]):
        fixed_voice.speak(line, speaker="bass", pitch=-9).save(tmp_path / f"{i}.wav")
        (tmp_path / f"{i}.txt").write_text(line, "utf-8")
    planned = fixed_voice.plan(SENTENCES[0], speaker="bass", pitch=-9).words
    median = np.median([x for word in planned for one in word.segments for x in one.pitch if x])
    (survey,) = features.survey_speakers(read_corpus(tmp_path).clips).values()
    assert survey.pitch_range.low < median < 75
