import json
import shutil
import subprocess
import sys
from dataclasses import replace

import fixed
import numpy as np
import pytest
import soundfile
from bs4 import BeautifulSoup
from scipy import stats

from fastspeech2 import InputError, Speech, Voice
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main
from fastspeech2.corpus.reader import read_corpus
from fastspeech2.evaluation import figures, measures
from fastspeech2.evaluation.clips import Waveform, cast, held_out
from fastspeech2.evaluation.evaluate import evaluate

LINE = "We all know the long way around the 3 yellow barns."
ALL = np.ones(90, bool)


@pytest.fixture(scope="module")
def file():
    return fixed.voice_file()


def record(folder, samples, rate, name="clip"):
    (folder / "wavs").mkdir(parents=True)
    soundfile.write(folder / "wavs" / f"{name}.wav", samples, rate, "FLOAT")
    (folder / "metadata.csv").write_text(f"{name}|{LINE}\n")
    return folder


def measure(folder, **options):
    found = evaluate(fixed.VOICE, folder, judges=False, **options)
    return {name: estimate.value for name, estimate in found.voice.items()}


def noise(seed=0):
    return np.random.default_rng(seed).normal(0, 0.05, 24_000).astype(np.float32)


@pytest.mark.parametrize("seed", range(10))
def test_dtw_finds_the_best_path(seed):
    rng = np.random.default_rng(seed)
    first, second = (rng.uniform(80, 300, rng.integers(1, 12)) for _ in range(2))
    best = np.full((len(first) + 1, len(second) + 1), np.inf)
    best[0, 0] = 0
    for i, j in np.ndindex(len(first), len(second)):
        cost = abs(first[i] - second[j])
        best[i + 1, j + 1] = cost + min(best[i, j + 1], best[i + 1, j], best[i, j] + cost)
    wanted = best[-1, -1] / (len(first) + len(second))
    assert measures.dtw_distance(first, second) == pytest.approx(wanted)
    assert measures.dtw_distance(first, first.repeat(3)) == pytest.approx(0, abs=1e-9)
    assert measures.dtw_distance(0 * first + 200, 0 * second + 207) == pytest.approx(7)


def test_distortion_is_the_rms_difference_in_decibels():
    top, hertz = 7360, np.fft.rfftfreq(1024, 1 / 24_000)
    ripple = 6 * np.cos(3 * np.pi * np.log1p(hertz / 700) / np.log1p(top / 700))
    flat = np.ones((1, len(hertz)))
    found = measures.distortion(flat, 5 * flat * 10 ** (ripple / 20), top)
    assert found == pytest.approx(6 / np.sqrt(2), rel=0.03)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 44_100])
def test_neither_level_nor_band_counts_as_a_difference(rate):
    top = measures.shared_band(rate, 24_000)
    wide = measures.magnitudes(Waveform(noise(), 24_000), ALL, top)
    narrow = measures.magnitudes(Waveform(0.1 * resample(noise(), 24_000, rate), rate), ALL, top)
    assert measures.distortion(wide, narrow, top).mean() < 0.02
    assert measures.energy(narrow) == pytest.approx(measures.energy(wide), abs=0.003)


def test_energy_is_an_amplitude_in_units_of_its_mean():
    tone = np.sin(np.arange(90 * 256) / 10) * np.repeat([0.1, 0.3], 45 * 256)
    energy = measures.energy(measures.magnitudes(Waveform(tone, 24_000), ALL, 7360))
    assert energy[[20, 70]] == pytest.approx([0.5, 1.5], abs=0.02)


def test_pitch_moments_are_those_of_all_frames_and_of_no_gap_between_speakers():
    rng = np.random.default_rng(0)
    contours = [150 + rng.gamma(3, 15, size) for size in (40, 0, 300, 90)]
    pooled = np.hstack(contours)
    wanted = {"sigma": pooled.std(), "skewness": stats.skew(pooled)}
    wanted["kurtosis"] = stats.kurtosis(pooled)
    found = figures.pitch_moments([*contours, pooled - 80], [*"aaaa", "b"])
    assert {name: found[f"pitch_{name}"].value for name in wanted} == pytest.approx(wanted)


def test_an_interval_is_about_two_standard_errors():
    values = np.random.default_rng(0).normal(5, 2, 200)
    found = figures.estimate([(value, 1) for value in values])
    assert found.value == pytest.approx(values.mean())
    assert (found.high - found.low) / 2 == pytest.approx(1.96 * stats.sem(values), rel=0.08)
    assert figures.estimate([(3, 2)]) == figures.Estimate(1.5, None, None)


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
    (trial,) = evaluate(tmp_path / "paper.voice", corpus, judges=False).results
    assert trial.pitch_distance < 0.01
    assert np.corrcoef(trial.voice.energy, trial.recording.energy)[0, 1] > 0.95


def test_only_clips_that_were_not_heard_are_chosen(file, corpus):
    clips = read_corpus(corpus).clips
    digests = sorted({clip.digest for clip in clips})
    voices = {"a": replace(file, heard=digests[:2]), "b": replace(file, heard=digests[4:])}
    chosen = held_out(corpus, voices, 50)
    assert sorted({clip.digest for clip in chosen}) == digests[2:4]
    assert held_out(corpus, voices, 1) == chosen[:1]
    assert {clip.speaker for clip in held_out(corpus, {"a": file}, 50, "low")} == {"low"}
    with pytest.raises(InputError, match="is held out from a"):
        held_out(corpus, {"a": replace(file, heard=digests)}, 50)


def test_a_damaged_clip_makes_way_for_the_next(file, corpus, tmp_path):
    copy = shutil.copytree(corpus / "high", tmp_path / "high")
    first, *rest = held_out(copy, {"a": file}, 3)
    first.audio.write_text("not audio")
    assert held_out(copy, {"a": file}, 2) == rest


def test_speakers_are_cast_by_option_then_by_name_then_by_pitch(file, corpus):
    clips = read_corpus(corpus).clips
    assert cast(file, clips) == {"high": "alto", "low": "bass"}
    assert cast(file, clips, "bass") == {"high": "bass", "low": "bass"}
    assert cast(file, [replace(clips[0], speaker="bass")]) == {"bass": "bass"}
    with pytest.raises(InputError, match="no speaker 'low'"):
        cast(file, clips, "low")


def test_the_command_prints_a_table_and_writes_json_and_a_report(
    fixed_voice, tmp_path, monkeypatch, capsys
):
    said = fixed_voice.speak(LINE.replace("yellow", "green")).samples
    corpus = record(tmp_path / "corpus", said, 24_000, "a&lt;b")
    monkeypatch.chdir(tmp_path)
    assert main(["evaluate", str(fixed.VOICE), str(corpus)]) == 0
    table = capsys.readouterr().out
    assert "cannot be known" in table
    assert all(kind.label in table for kind in figures.KINDS.values())

    data = json.loads((tmp_path / "fixed-evaluation/evaluation.json").read_text())
    (clip,) = data["clips"]
    assert (data["format"], data["held_out"], clip["text"]) == (1, None, LINE)
    assert clip["voice"]["word_errors"] == 0
    assert data["figures"]["recordings"]["word_errors"]["value"] == pytest.approx(1 / 11)
    assert 4 < clip["voice"]["predicted_mos"] < 5

    page = BeautifulSoup((tmp_path / "fixed-evaluation/report.html").read_bytes(), "html.parser")
    assert page.h3.text == "a&lt;b corpus"
    assert [tag["src"][:10] for tag in page(["audio", "img"])].count("data:audio") == 2
    assert all(tag["src"].startswith("data:") for tag in page(src=True))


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


def test_nothing_is_overwritten_unasked(corpus, tmp_path, fails):
    (tmp_path / "report.html").write_text("precious")
    command = ["evaluate", str(fixed.VOICE), str(corpus), "--clips=1", "--no-judges", "-o"]
    assert "--overwrite" in fails(*command, tmp_path)
    assert "not a folder" in fails(*command, tmp_path / "report.html")
    assert "in the corpus" in fails(*command, corpus / "low", "--overwrite")
    assert main([*command, str(tmp_path), "--no-report"]) == 0
    assert main([*command, str(tmp_path), "--no-report", "--overwrite"]) == 0
    assert (tmp_path / "report.html").read_text() == "precious"


def test_a_missing_extra_is_named(corpus, monkeypatch, fails):
    monkeypatch.delitem(sys.modules, "fastspeech2.evaluation.evaluate")
    monkeypatch.setitem(sys.modules, "tqdm", None)
    assert "[evaluate]" in fails("evaluate", str(fixed.VOICE), corpus)


def test_pytorch_is_only_for_the_judges(corpus, tmp_path):
    code = "import sys, fastspeech2.cli as c; assert 'matplotlib' not in sys.modules; "
    code += "sys.exit(c.main() or 'torch' in sys.modules)"
    command = ["evaluate", str(fixed.VOICE), corpus, "--clips=1", "--no-judges", "--json"]
    subprocess.run([sys.executable, "-c", code, *command], check=True, cwd=tmp_path)
    assert not any(tmp_path.iterdir())
