"""Raw audio, progress, and options of `say` that cannot be met."""

import io
import subprocess
import sys

import fixed
import pytest
import soundfile
from measures import level

from fastspeech2.cli import main

TEXT = '# “Café” prices\n\nIt costs **$38**, if a<b & c --> d. Say "hi"!'
VOICE = ["--voice", str(fixed.VOICE)]


def say(*arguments):
    assert main(["say", *map(str, arguments)]) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "rate", "encoding"),
    [("--format pcm --sample-rate 16000", 16_000, "PCM_16"), ("--format ulaw", 8000, "ULAW")],
)
def test_raw_sound_to_a_pipe(fixed_voice, options, rate, encoding):
    command = [sys.executable, "-m", "fastspeech2", "say", TEXT, *VOICE, "-o", "-"]
    data = subprocess.run([*command, *options.split()], capture_output=True, check=True).stdout
    heard, _ = soundfile.read(
        io.BytesIO(data), samplerate=rate, channels=1, format="RAW", subtype=encoding
    )
    speech = fixed_voice.speak(TEXT, sample_rate=rate)
    assert level(heard - speech.samples) < level(speech.samples) - 30
    assert data == speech.encode(options.split()[1])


def test_mu_law_in_a_wav_file(voice, tmp_path):
    say("Hello.", "--format", "ulaw", "-o", tmp_path / "a.wav")
    voice.speak("Hello.").save(tmp_path / "b.wav", "ulaw")
    for info in map(soundfile.info, tmp_path.iterdir()):
        assert (info.format, info.subtype, info.samplerate) == ("WAV", "ULAW", 8000)
        assert info.duration == pytest.approx(voice.speak("Hello.").duration, abs=1e-3)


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
        ("Hi -o a.wav --bitrate 64", "takes no bitrate"),
        ("Hi -o a.mp3 --bitrate 65", "one of 32, 40"),
        ("Hi -o a.mp3 --bitrate 192k --sample-rate 24000", "at most 160"),
        ("Hi -o a.mp3 --loudness 19", "from -40 to -14"),
        ("Hi -o a.mp3 --loudness nan", "from -40 to -14"),
        ("Hi -o a.wav --seed 3", "--variation"),
        ("Hi -o a.wav --speed 2 --duration 1", "not both"),
        ("Hi -o - --split line", "-o FILE"),
        ("Hi -o a.wav --split chapter", "no chapters"),
        ("-i in.srt --input-format text -o a.wav --split line", "line 2: cannot read '你'"),
    ],
)
def test_bad_options_write_nothing(fails, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("in.srt", "in.wav"):
        (tmp_path / name).write_text("Fine.\n你好", "utf-8")
    assert cause in fails("say", *arguments.split())
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["Fine.\n你好"] * 2


@pytest.mark.slow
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
