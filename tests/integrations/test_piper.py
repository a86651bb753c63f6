"""`fastspeech2 piper`, driven as scripts for Piper drive it."""

import io
import json
import os
import random
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soundfile

from fastspeech2.cli import main
from fastspeech2.cli.piper import IGNORED
from fastspeech2.integrations import pacing, voices
from fastspeech2.integrations.piper import lines
from fastspeech2.integrations.piper.models import Model

COMMAND = [sys.executable, "-m", "fastspeech2", "piper"]


@pytest.fixture
def piper(tmp_path, monkeypatch, capsysbinary):
    """Runs the command in an empty folder, and returns its standard output or its error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pacing, "time", type("Stopped", (), {"monotonic": lambda: 0.0}))

    def run(flags, text="Hello there.\n", status=0):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["piper", *flags.split()]) == status
        out, error = capsysbinary.readouterr()
        return error.decode() if status else out

    return run


def raw(data):
    return np.frombuffer(data, "<i2") / 2**15


def pcm(path):
    return soundfile.read(path, dtype="int16")[0].tobytes()


def test_every_output_has_the_same_samples_in_either_spelling(piper, voice):
    expected = voice.speak("Hello there.", sample_rate=22_050).encode("pcm")
    for dash in "-_":
        plain = f"--model en --no{dash}normalize"
        assert piper(f"{plain} --output{dash}raw") == expected
        assert piper(f"{plain} --output{dash}file a{dash}.wav").strip() == f"a{dash}.wav".encode()
        assert pcm(f"a{dash}.wav") == expected
        assert pcm(piper(f"{plain} --output{dash}dir new/folder").decode().strip()) == expected
    for flags in ("-f -", ""):
        assert pcm(io.BytesIO(piper(f"--no-normalize {flags}"))) == expected
    assert piper("--no-normalize --output-raw -- Hello there.", "") == expected
    assert soundfile.info("a-.wav").samplerate == 22_050


@pytest.mark.parametrize(
    ("name", "rate", "sex"),
    [
        ("en_US-lessac-medium", 22_050, "female"),
        ("/opt/piper/en_US-ryan-high.onnx", 22_050, "male"),
        (r"C:\piper\en_GB-alan-low.onnx", 16_000, "male"),
        ("af_heart", 22_050, "female"),
        ("en-us-amy-low", 16_000, "female"),
        ("en-joe-x-low.onnx", 16_000, "male"),
        ("en_US-libritts_r-medium", 22_050, "female"),
    ],
)
def test_a_name_gives_the_rate_and_the_speaker(name, rate, sex):
    model = Model.find(name, None, [])
    speakers = model.voice.models.backend.speakers
    accent = "en-gb" if "en_GB" in name else "en-us"
    assert model.rate == rate
    assert model.speaker(None) == speakers.matching(speakers.all[0], accent, sex).name


def test_a_name_maps_by_its_language(monkeypatch, voice):
    asked = []
    monkeypatch.setattr(voices, "for_language", lambda code: asked.append(code) or voice)
    for name in ("de_DE-eva_k-x_low", "pt_PT-tugão-medium.onnx", "fr-siwis-low"):
        Model.find(name, None, [])
    assert asked == ["de_DE", "pt_PT", "fr"]


def test_a_config_gives_the_language_and_the_rate(piper):
    Path("voices").mkdir()
    config = {"audio": {"sample_rate": 44_100}, "espeak": {"voice": "en-us"}}
    Path("voices/mine.onnx.json").write_text(json.dumps(config))
    named = "mine.onnx -c voices/mine.onnx.json"
    for flags in ("voices/mine.onnx", "mine --data-dir voices", named):
        assert soundfile.info(io.BytesIO(piper(f"-m {flags}"))).samplerate == 44_100
    Path("voices/mine.onnx.json").write_text("[]")
    assert "not the config of a Piper voice" in piper("-m voices/mine.onnx", status=1)


def test_the_controls(piper, voice):
    plain = raw(piper("--output-raw"))
    assert np.abs(plain).max() == pytest.approx(0.9, abs=0.001)
    assert raw(piper("--output-raw --volume 0.5")) == pytest.approx(plain / 2, abs=1e-4)
    assert 0.95 < np.abs(raw(piper("--output-raw --volume 3"))).max() < 1
    assert len(raw(piper("--output-raw --length_scale 2"))) / len(plain) == pytest.approx(2, 0.05)
    by_name = piper(f"--output-raw -m en -s {voice.speakers[1]}")
    assert by_name == piper("--output-raw -m en --speaker 1") != piper("--output-raw")
    assert by_name == piper(f"--output-raw -m en --speaker {1 + 9 * len(voice.speakers)}")


@pytest.mark.parametrize("text", ["One. Two. Three.", "One.\n\nTwo.\r\nThree."])
@pytest.mark.parametrize("output", ["--output-raw", "-f -"])
def test_the_silence_is_between_sentences_and_between_lines(piper, text, output):
    short, long = (len(piper(f"{output} --sentence_silence {s}", text)) for s in (0.2, 1.2))
    assert (long - short) / 2 / 22_050 == pytest.approx(2, abs=0.001)


def test_a_folder_gets_a_file_for_each_line(piper, monkeypatch):
    monkeypatch.setattr("time.time_ns", lambda: 1000)
    paths = piper("-d out", "One.\n\n...\n你好 <break time='1s'/>\n").decode().splitlines()
    assert sorted(paths) == paths == sorted(map(str, Path("out").absolute().iterdir()))
    assert [np.any(soundfile.read(path)[0]) for path in paths] == [True, False, True]
    piper("-d named --output-dir-naming text", "../Is it: yes?\n" + "A b " * 60)
    names = sorted(path.name for path in Path("named").iterdir())
    assert names == ["..Is it yes.wav", ("A b " * 50).strip() + ".wav"]


def test_lines_of_json(piper, voice, caplog):
    rows = [
        {"text": "One.", "output_file": "a.wav", "speaker_id": 1.0},
        {"text": "One.", "output_file": "b.wav", "speaker": voice.speakers[1]},
        {"text": "One.", "speaker": "p239"},
    ]
    text = "\n".join(map(json.dumps, rows))
    *_, last = piper("--json-input", text).decode().splitlines()
    assert pcm("a.wav") == pcm("b.wav") == piper("--output-raw -s 1", "One.")
    assert pcm(last) == piper("--output-raw", "One.") == piper("--json_input --output_raw", text)
    assert "line 3: there is no speaker 'p239'" in caplog.text


@pytest.mark.parametrize("names", IGNORED)
def test_a_flag_with_no_meaning_says_so(piper, caplog, names):
    flag = f"--{names.split()[-1].replace('-', '_')}{' 1' * IGNORED[names][0]}"
    assert piper(f"--output-raw {flag} -q", "Hi") == piper("--output-raw", "Hi")
    assert caplog.messages == []
    piper(f"--output-raw {flag}", "Hi")
    assert [message.split(":")[0] for message in caplog.messages] == [
        f"--{names.split()[0]} has no effect"
    ]


@pytest.mark.parametrize(
    ("flags", "text", "cause"),
    [
        ("-m ka_GE-natia-medium", "Hi.", "no bundled voice speaks ka_GE"),
        ("-m mine.onnx", "Hi.", "cannot tell the language of mine.onnx"),
        ("--length-scale 0", "Hi.", "--length-scale must be from 0.25 to 4, not 0"),
        ("--volume nan", "Hi.", "--volume must be"),
        ("--sentence-silence -1", "Hi.", "must be from 0 to 60 seconds"),
        ("-s -1", "Hi.", "must be 0 or more"),
        ("-s nobody", "Hi.", "no speaker 'nobody'"),
        ("-i gone.txt", "", "gone.txt"),
        ("-i out/old.wav", "", "uses it for something else"),
        ("", "\n \n", "no words"),
        ("", b"Hi.\ncaf\xe9", "not UTF-8 text at line 2"),
        ("--json-input", '{"text": "Hi."}\nHi.', "line 2 is not JSON"),
        ("--json-input", '["Hi."]', 'line 1 needs a string under "text"'),
        ("--json-input", '{"text": "Hi.", "speaker_id": 1.5}', "line 1: its speaker"),
        ("--json-input", '{"text": "Hi.", "output_file": "no/a.wav"}', "line 1: cannot write"),
    ],
)
def test_a_mistake_gets_one_line_and_spares_the_old_file(piper, old, flags, text, cause):
    (line,) = piper(f"-f {old} {flags}", text, status=1).splitlines()
    assert cause in line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_input_files(piper, encoding):
    Path("a.txt").write_text("Café one.\r\n", encoding, newline="")
    Path("b.txt").write_text("Two.", encoding)
    expected = piper("--output-raw", "Café one.\nTwo.")
    assert piper("--output-raw -i a.txt --input_file b.txt", "") == expected


@pytest.mark.parametrize("seed", range(20))
def test_lines_and_their_numbers_do_not_depend_on_how_the_text_is_cut(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(["a", "b c", " ", "\n", "\r\n", "\r"], k=30))
    cuts = [0, *sorted(rng.choices(range(len(text)), k=15)), len(text)]
    found = lines.parse([[text[a:b] for a, b in pairwise(cuts)]], is_json=False)
    expected = [(n, one.strip()) for n, one in enumerate(text.splitlines(), 1) if one.strip()]
    assert [(line.number, line.text) for line in found] == expected


@pytest.mark.slow
def test_each_line_is_answered_before_the_next_and_a_closed_pipe_ends_it_quietly(tmp_path):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--json-input", "-d", tmp_path], text=True, **pipes) as child:
        for text in ("One.", "Two."):
            print(json.dumps({"text": text}), file=child.stdin, flush=True)
            assert soundfile.info(child.stdout.readline().strip()).duration > 0.3
    assert child.returncode == 0
    with subprocess.Popen([*COMMAND, "--output_raw"], bufsize=0, **pipes) as child:
        child.stdin.write(b"One.\n")
        assert child.stdout.read(1000)
        child.stdout.close()
        assert child.communicate(b"Two.\n")[1] == b""
    assert child.returncode == 0


@pytest.mark.slow
@pytest.mark.skipif(
    not (shutil.which("piper") and "PIPER_MODEL" in os.environ),
    reason="it needs Piper's command, and a voice's .onnx file in PIPER_MODEL",
)
def test_one_script_gets_like_results_from_piper_itself(tmp_path):
    results = []
    for number, command in enumerate([["piper"], COMMAND]):
        folder, text = tmp_path / str(number), b"Hello there. How are you?\nFine, thanks.\n"
        script = [*command, "-m", os.environ["PIPER_MODEL"], "--volume", "0.5", "--noise_w", "0.5"]
        subprocess.run([*script, "--output_dir", folder], input=text, check=True)
        data = subprocess.check_output([*script, "--output-raw"], input=text)
        infos = map(soundfile.info, sorted(folder.iterdir()))
        formats = [(one.samplerate, one.channels, one.subtype) for one in infos]
        results.append((formats, len(data), np.abs(raw(data)).max()))
    theirs, ours = results
    assert ours[0] == theirs[0]
    assert ours[1] == pytest.approx(theirs[1], rel=0.3)
    assert ours[2] == pytest.approx(theirs[2], rel=0.15)
