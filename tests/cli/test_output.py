"""Timestamps, sample rates, raw sound and split files."""

import io
import json
import random
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import soxr
from measures import level
from praatio import textgrid

from fastspeech2 import InputError
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main

TEXT = '# “Café” prices\n\nIt costs **$38**, if a<b & c --> d. Say "hi"!'


def say(*arguments):
    assert main(["say", *map(str, arguments)]) == 0


def test_json_timestamps(voice, tmp_path):
    say(TEXT, "-o", tmp_path / "a.wav", "--timestamps", tmp_path / "a.json")
    data, speech = json.loads((tmp_path / "a.json").read_bytes()), voice.speak(TEXT)
    assert data["duration"] == pytest.approx(soundfile.info(tmp_path / "a.wav").duration, abs=1e-5)
    for entry, word in zip(data["words"], speech.words, strict=True):
        assert TEXT[slice(*entry["span"])] == entry["text"] == word.text
        assert [phoneme["symbol"] for phoneme in entry["phonemes"]] == word.phonemes
        assert entry["phonemes"][0]["start"] == entry["start"] == word.start
        assert entry["phonemes"][-1]["end"] == entry["end"] == word.end


def test_textgrid_timestamps(voice, tmp_path):
    speech = voice.speak(TEXT + " 5'10\"")
    speech.save_timestamps(tmp_path / "a.TextGrid")
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False)
    assert [tuple(e) for e in grid.getTier("words").entries] == [
        (word.start, word.end, word.text) for word in speech.words
    ]
    phones = [entry.label for entry in grid.getTier("phones").entries]
    assert phones == [phoneme for word in speech.words for phoneme in word.phonemes]


@pytest.mark.parametrize(
    ("name", "middle"),
    [("a.srt", "if a<\u2060b & c --\u2060> d."), ("a.vtt", "if a&lt;b &amp; c --&gt; d.")],
)
def test_captions_keep_punctuation_and_can_be_spoken_again(voice, tmp_path, name, middle):
    speech = voice.speak(TEXT)
    speech.save_timestamps(tmp_path / name)
    captions = (tmp_path / name).read_text("utf-8")
    texts = [block.splitlines()[-1] for block in captions.split("\n\n") if " --> " in block]
    assert texts == ["“Café” prices", f"It costs $38, {middle}", 'Say "hi"!']
    again = voice.speak(captions)
    assert [word.spoken for word in again.words] == [word.spoken for word in speech.words]
    assert again.words[2].start == pytest.approx(speech.words[2].start, abs=2e-3)


def test_long_sentences_give_short_captions(voice, tmp_path):
    text = "over the hill and far away, " * 12 + "we went."
    voice.speak(text).save_timestamps(tmp_path / "a.srt")
    blocks = [block.splitlines()[2:] for block in (tmp_path / "a.srt").read_text().split("\n\n")]
    assert all(len(lines) <= 2 and all(len(line) <= 42 for line in lines) for lines in blocks)
    assert " ".join(line for lines in blocks for line in lines) == text


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100, 48_000, 12_345])
def test_sample_rates(voice, rate):
    plain, speech = voice.speak(TEXT), voice.speak(TEXT, sample_rate=rate)
    assert (speech.sample_rate, speech.words) == (rate, plain.words)
    assert 0 <= speech.duration - plain.duration < 1 / rate
    first, expected = (
        next(voice.stream(TEXT, sample_rate=rate)),
        soxr.resample(plain.samples, 24_000, rate),
    )
    assert level(first.samples - expected[: len(first.samples)]) < level(first.samples) - 25


def test_resampling_does_not_alias():
    tone = (np.sin(2 * np.pi * 4200 * np.arange(24_000) / 24_000) * np.hanning(24_000)).astype("f")
    assert level(resample(tone, 24_000, 8000)) < -90
    assert level(resample(tone, 24_000, 44_100)) == pytest.approx(level(tone), abs=0.01)


@pytest.mark.parametrize(
    ("options", "rate", "encoding"),
    [("--format pcm --sample-rate 16000", 16_000, "PCM_16"), ("--format ulaw", 8000, "ULAW")],
)
def test_raw_sound_to_a_pipe(voice, options, rate, encoding):
    command = [sys.executable, "-m", "fastspeech2", "say", TEXT, "-o", "-", *options.split()]
    data = subprocess.run(command, capture_output=True, check=True).stdout
    heard, _ = soundfile.read(
        io.BytesIO(data), samplerate=rate, channels=1, format="RAW", subtype=encoding
    )
    speech = voice.speak(TEXT, sample_rate=rate)
    assert level(heard - speech.samples) < level(speech.samples) - 30
    assert data == speech.encode(options.split()[1])


def test_mu_law_in_a_wav_file(voice, tmp_path):
    say("Hello.", "--format", "ulaw", "-o", tmp_path / "a.wav")
    voice.speak("Hello.").save(tmp_path / "b.wav", "ulaw")
    for info in map(soundfile.info, tmp_path.iterdir()):
        assert (info.format, info.subtype, info.samplerate) == ("WAV", "ULAW", 8000)
        assert info.duration == pytest.approx(voice.speak("Hello.").duration, abs=1e-3)


@pytest.mark.parametrize(
    ("split", "text", "firsts"),
    [
        ("line", "One.\r\n\r\n***\r\nTwo and\r\nthree", ["One", "Two", "three"]),
        ("chapter", "# One\nText.\n\nMore.\n# Two\nText.", ["One", "Two"]),
    ],
)
def test_a_file_for_each_part(tmp_path, split, text, firsts):
    say(text, "--split", split, "-o", tmp_path / "a.flac", "--timestamps", tmp_path / "a.json")
    assert len(list(tmp_path.iterdir())) == 2 * len(firsts)
    for number, first in enumerate(firsts, 1):
        data = json.loads((tmp_path / f"a-{number:03}.json").read_text())
        assert text[slice(*data["words"][0]["span"])] == first
        assert soundfile.info(tmp_path / f"a-{number:03}.flac").duration == pytest.approx(
            data["duration"]
        )


def test_a_parts_omissions_count_from_the_start_of_the_text(tmp_path, caplog):
    say(
        "One.\nTwo 你好.\n世界", "--split", "line", "--unreadable", "skip", "-o", tmp_path / "a.wav"
    )
    assert sorted(record.args for record in caplog.records) == [("世界", 13), ("你好", 9)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-i in.srt -o a.wav --timestamps in.srt", "something else"),
        ("Hi --like in.wav -o in.wav", "something else"),
        ("Hi --like in.wav -o a.wav", "not audio"),
        ("Hi --like no.wav -o a.wav", "no.wav"),
        ("Hi -o a.wav --timestamps a.txt", ".TextGrid"),
        ("Hi -o a.wav --timestamps no/a.json", "folder"),
        ("Hi -o a.wav --format pcm", "no name for pcm"),
        ("Hi -o a.mp3 --sample-rate 96000", "44100"),
        ("Hi -o a.ulaw --sample-rate 16000", "8000"),
        ("Hi -o a.wav --sample-rate 5", "sample rate"),
        ("Hi -o a.wav --seed 3", "--variation"),
        ("Hi -o a.wav --speed 2 --duration 1", "not both"),
        ("Hi -o - --split line", "-o FILE"),
        ("Hi -o a.wav --split chapter", "no chapters"),
        ("-i in.srt -o a.wav --split line", "line 2: cannot read '你'"),
    ],
)
def test_bad_options_write_nothing(fails, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("in.srt", "in.wav"):
        (tmp_path / name).write_text("Fine.\n你好", "utf-8")
    assert cause in fails("say", *arguments.split())
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["Fine.\n你好"] * 2


def test_a_long_text_shows_progress_and_omissions(tmp_path):
    text = "Hello. 你好 there." + " " * 10_000 + "Goodbye."
    command = [
        sys.executable,
        "-m",
        "fastspeech2",
        "say",
        "--unreadable",
        "skip",
        "-o",
        tmp_path / "a.wav",
    ]
    done = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    assert "100%" in done.stderr.decode()
    assert done.stderr.decode().count("'你好' at offset 7") == 1


@pytest.mark.parametrize("seed", range(60))
def test_any_string_gives_timed_speech_or_a_clear_error(voice, seed):
    rng = random.Random(seed)
    pools = [(32, 127), (32, 127), (97, 123), (32, 33), (0, 0x370), (0x2000, 0x3400), (0, 0x110000)]
    text = "".join(chr(rng.randrange(*rng.choice(pools))) for _ in range(rng.randrange(60)))
    try:
        speech = voice.speak(text, unreadable="skip" if seed % 4 else "error")
    except InputError as error:
        assert "cannot read" in str(error) or "nothing to say" in str(error)  # noqa: PT017
        return
    spans = [word.span for word in speech.words]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    times = [time for word in speech.words for pair in word.phoneme_times for time in pair]
    assert [0, *times, speech.duration] == sorted([0, *times, speech.duration])
    assert np.abs(speech.samples).max() < 1
