"""A resumed run keeps each option, or is refused with the cause."""

import shutil
from dataclasses import replace

import fixed
import pytest

from fastspeech2 import InputError
from fastspeech2.cli import main
from fastspeech2.model.config import stored
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.resuming import with_kept_options
from fastspeech2.training.run import Run
from fastspeech2.training.setup import set_up
from fastspeech2.training.warm_start import blocks_of
from fastspeech2.voices.file import VoiceFile

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared_graphs")]


def test_no_option_is_forgotten(corpus, tmp_path, monkeypatch, fails, capsys):
    def run(*arguments):
        status = main([*map(str, arguments)])
        capsys.readouterr()
        return status

    def interrupt(self, *given, after_step=Monitor.after_step):
        after_step(self, *given)
        raise KeyboardInterrupt

    grids, others, output = tmp_path / "grids", tmp_path / "others", tmp_path / "a.voice"
    assert run("align", corpus / "low", "-o", grids, "--encoding", "cp1252") == 0
    shutil.copytree(grids, others)
    train = ["train", corpus / "low", "-o", output]
    aligned, encoded = ["--alignments", grids], ["--encoding", "cp1252"]
    kept = ["--steps=3", "--about=Mine", "--licence=CC0", "--device=cpu", "--set=cpu_batch=2"]
    with monkeypatch.context() as patch:
        patch.setattr(Monitor, "after_step", interrupt)
        assert run(*train, *aligned, *encoded, *kept, "--set=seed=1") == 130

    twin = VoiceFile.load("en")  # with the same card
    twin.weights["encoder.symbol.weight"] = twin.weights["encoder.symbol.weight"] + 1
    twin.save(tmp_path / "twin.voice")
    same = [*aligned, *encoded, "--set=seed=1"]
    for options, cause in [
        (same[2:], f"with --alignments {grids}"),
        ([*same, "--alignments", others], f"with --alignments {grids}"),
        ([*aligned, "--set=seed=1"], "with --encoding cp1252"),
        ([*same, "--encoding=koi8-r"], "with --encoding cp1252"),
        (same[:-1], "with seed = 1"),
        ([*same, "--preset=fast-mel"], "with route = direct"),
        ([*same, "--language=characters"], "with --language en"),
        ([*same, "--accent=en-gb"], "with --accent low=en-us"),
        ([*same, "--from=scratch"], "another --from"),
        ([*same, "--from", tmp_path / "twin.voice"], "another --from"),
    ]:
        assert cause in fails(*train, *options)

    jobs = []
    with monkeypatch.context() as patch:
        patch.setattr("fastspeech2.training.train.train", jobs.append)
        run(*train, *same)
        run(*train, *same, "--minutes=5", "--set=cpu_batch=14", "--about=")
    left, given = map(with_kept_options, jobs)
    assert (left.steps, left.minutes, left.device, left.config.cpu_batch) == (3, None, "cpu", 2)
    assert (given.steps, given.minutes, given.about, given.config.cpu_batch) == (None, 5, "", 14)
    assert with_kept_options(fresh := replace(jobs[0], output=tmp_path / "b.voice")) == fresh

    shutil.rmtree(grids)  # so the others are the same ones, moved
    assert run(*train, *same, "--alignments", others, "--licence=MIT") == 0
    voice = VoiceFile.load(output)
    assert [voice.card[key] for key in ("steps", "about", "licence")] == [3, "Mine", "MIT"]
    assert (voice.config["cpu_batch"], voice.card["started_from"]) == (2, twin.card)


def test_an_older_model_keeps_its_sizes_under_the_present_preset(corpus, tmp_path, monkeypatch):
    jobs, train = [], ["train", str(corpus / "low"), "-o", str(tmp_path / "a.voice")]
    monkeypatch.setattr("fastspeech2.training.train.train", jobs.append)
    assert main([*train, "--preset=fast-mel", *fixed.FROM]) == main(train) == 0
    older = stored(fixed.voice_file().config)
    assert (jobs[0].config.route, blocks_of(jobs[0].config)) == ("mel", blocks_of(older))

    jobs[1].folder.mkdir()
    shutil.copy(fixed.DATA / "checkpoint-2.pt", jobs[1].checkpoint)
    assert (
        with_kept_options(jobs[1]).config == Run.load(jobs[1].checkpoint).config != jobs[1].config
    )
    assert jobs[0].config.cleaning
    assert not with_kept_options(jobs[1]).config.cleaning  # that run began before there was any


def test_a_run_resumes_whose_speaker_had_all_of_the_folders_name(corpus, tmp_path, monkeypatch):
    folder = shutil.copytree(corpus / "low", tmp_path / "x.corpus")
    base = fixed.voice_file()
    job = TrainingJob(folder, tmp_path / "a.voice", stored(base.config), base=base)
    run, _ = set_up(job)
    run.step, run.speakers = 1, [replace(run.speakers[0], name="x.corpus", sex="male")]
    run.save(job.checkpoint)
    run, _ = set_up(job)
    assert (run.step, [(one.name, one.sex) for one in run.speakers]) == (1, [("x", "male")])

    (folder / ".accent").write_text("en-gb", "utf-8")
    monkeypatch.delattr("fastspeech2.training.setup.prepare_clips")  # the refusal comes first
    with pytest.raises(InputError, match="a run with --accent x=en-us"):
        set_up(job)
