import json
import subprocess
import sys
from dataclasses import replace

import fixed
import numpy as np
import pytest
import soundfile
from bs4 import BeautifulSoup

from fastspeech2 import Speech, Voice
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main
from fastspeech2.evaluation.evaluate import evaluate
from fastspeech2.evaluation.statistics import FIGURE_FORMATS

LINE = "We all know the long way around the 3 yellow barns."


@pytest.fixture(scope="module")
def file():
    return fixed.voice_file()


def record(folder, samples, rate, name="clip"):
    (folder / "wavs").mkdir(parents=True)
    soundfile.write(folder / "wavs" / f"{name}.wav", samples, rate, "FLOAT")
    (folder / "metadata.csv").write_text(f"{name}|{LINE}\n", "utf-8")
    return folder


def measure(folder, **options):
    found = evaluate(fixed.VOICE, folder, judges=False, **options)
    return {name: estimate.value for name, estimate in found.voice.items()}


def noise(seed=0):
    return np.random.default_rng(seed).normal(0, 0.05, 24_000).astype(np.float32)


@pytest.mark.slow
def test_a_voice_is_nearest_to_its_own_speech_at_any_level(fixed_voice, tmp_path):
    samples = fixed_voice.speak(LINE).samples
    own = measure(record(tmp_path / "own", samples, 24_000))
    assert own["pitch_dtw"] < 0.01
    quiet = measure(record(tmp_path / "quiet", 0.05 * samples, 24_000))
    narrow = measure(record(tmp_path / "narrow", resample(samples, 24_000, 16_000), 16_000))
    other = measure(tmp_path / "own", speaker="bass")
    slow = measure(record(tmp_path / "slow", fixed_voice.speak(LINE, speed=0.75).samples, 24_000))
    for name in ("mcd", "energy_mae"):
        assert quiet[name] == pytest.approx(own[name], rel=1e-3)
        assert narrow[name] == pytest.approx(own[name], rel=0.2)  # a few boundaries move a frame
        assert max(own[name], slow[name]) < 0.65 * other[name]
    assert slow["pitch_sigma"] == own["pitch_sigma"]  # pitch is with its own durations


def test_a_voice_at_the_papers_rate_is_measured_in_step(file, tmp_path):
    paper = replace(file, config=file.config | {"sample_rate": 22_050})
    paper.save(tmp_path / "paper.voice")
    corpus = record(tmp_path / "own", Voice(paper).speak(LINE).samples, 22_050)
    (result,) = evaluate(tmp_path / "paper.voice", corpus, judges=False).results
    assert result.pitch_distance < 0.01
    assert np.corrcoef(result.voice.energy, result.recording.energy)[0, 1] > 0.95


@pytest.mark.slow
def test_the_command_prints_a_table_and_writes_json_and_a_report(
    fixed_voice, tmp_path, monkeypatch, capsys
):
    said = fixed_voice.speak(LINE.replace("yellow", "green")).samples
    corpus = record(tmp_path / "corpus", said, 24_000, "a&lt;b")
    monkeypatch.chdir(tmp_path)
    assert main(["evaluate", str(fixed.VOICE), str(corpus)]) == 0
    table = capsys.readouterr().out
    assert "cannot be known" in table
    assert all(kind.label in table for kind in FIGURE_FORMATS.values())

    data = json.loads((tmp_path / "fixed-evaluation/evaluation.json").read_text("utf-8"))
    (clip,) = data["clips"]
    assert (data["format"], data["held_out"], clip["text"]) == (1, None, LINE)
    assert clip["voice"]["word_errors"] == 0
    assert data["figures"]["recordings"]["word_errors"]["value"] == pytest.approx(1 / 11)
    assert 4 < clip["voice"]["predicted_mos"] < 5

    page = BeautifulSoup((tmp_path / "fixed-evaluation/report.html").read_bytes(), "html.parser")
    assert page.h3.text == "a&lt;b corpus"
    assert [tag["src"][:10] for tag in page(["audio", "img"])].count("data:audio") == 2
    assert all(tag["src"].startswith("data:") for tag in page(src=True))


@pytest.mark.slow
@pytest.mark.parametrize("gain", [1, 0, np.nan])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_noise_and_silence_have_no_pitch(file, corpus, tmp_path, monkeypatch, capsys, gain):
    replace(file, heard=[]).save(tmp_path / "new.voice")
    monkeypatch.setattr(Voice, "speak", lambda *_, **__: Speech(gain * noise(), []))
    options = ["--clips=2", "--no-judges", "--json", f"-o{tmp_path}"]
    assert main(["evaluate", str(tmp_path / "new.voice"), str(corpus), *options]) == 0
    data = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    found = {name: one["value"] for name, one in data["figures"]["voice"].items()}
    assert data["held_out"]
    assert [value for name, value in found.items() if "pitch" in name] == [None] * 5
    assert found["mcd"] > 5
    assert (tmp_path / "report.html").exists()


@pytest.mark.slow
def test_nothing_is_overwritten_unasked(corpus, tmp_path, fails):
    (tmp_path / "report.html").write_text("precious", "utf-8")
    command = ["evaluate", str(fixed.VOICE), str(corpus), "--clips=1", "--no-judges", "-o"]
    assert "--overwrite" in fails(*command, tmp_path)
    assert "not a folder" in fails(*command, tmp_path / "report.html")
    assert "in the corpus" in fails(*command, corpus / "low", "--overwrite")
    assert main([*command, str(tmp_path), "--no-report"]) == 0
    assert main([*command, str(tmp_path), "--no-report", "--overwrite"]) == 0
    assert (tmp_path / "report.html").read_text("utf-8") == "precious"


def test_a_missing_extra_is_named(corpus, monkeypatch, fails):
    monkeypatch.delitem(sys.modules, "fastspeech2.evaluation.evaluate")
    monkeypatch.setitem(sys.modules, "tqdm", None)
    assert "[evaluate]" in fails("evaluate", str(fixed.VOICE), corpus)


@pytest.mark.slow
def test_pytorch_is_only_for_the_judges(corpus, tmp_path):
    code = "import sys, fastspeech2.cli as c; assert 'matplotlib' not in sys.modules; "
    code += "sys.exit(c.main() or 'torch' in sys.modules)"
    command = ["evaluate", str(fixed.VOICE), corpus, "--clips=1", "--no-judges", "--json"]
    subprocess.run([sys.executable, "-c", code, *command], check=True, cwd=tmp_path)
    assert not any(tmp_path.iterdir())
