"""What a run survives, and what it keeps."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import fixed
import numpy as np
import pytest
import soundfile
import torch
from tiny import FAST

from fastspeech2 import InputError, Voice
from fastspeech2.fileio import atomic
from fastspeech2.model.config import stored
from fastspeech2.model.encoder import Encoder
from fastspeech2.training import monitor
from fastspeech2.training.export import export_weights
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.run import Run
from fastspeech2.training.setup import set_up
from fastspeech2.training.train import train
from fastspeech2.training.validation import Validator
from fastspeech2.voices.file import VoiceFile

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("shared_graphs")]


@pytest.fixture
def job(corpus, tmp_path):
    return TrainingJob(corpus / "low", tmp_path / "a.voice", FAST, steps=10)


def set_up_locked(job):
    with job.lock():
        return set_up(job)


def at_step(monkeypatch, step, action):
    after_step = Monitor.after_step

    def watched(self, *given):
        after_step(self, *given)
        if self._run.step == step:
            action(self._run)

    monkeypatch.setattr(Monitor, "after_step", watched)


def test_the_best_model_is_kept_through_an_interruption(longer_corpus, tmp_path, monkeypatch):
    job, kept = TrainingJob(longer_corpus, tmp_path / "a.voice", FAST, steps=20), {}

    def spoil(run):
        kept.update(export_weights(run.average))
        torch.nn.init.normal_(run.model.decoder.mel_head.bias, 500)

    def interrupt(run):
        raise KeyboardInterrupt

    monkeypatch.setattr(monitor, "SAVE_INTERVAL_SECONDS", 0)
    at_step(monkeypatch, 8, spoil)
    at_step(monkeypatch, 12, interrupt)
    with pytest.raises(KeyboardInterrupt):
        train(job)
    train(job)
    voice = VoiceFile.load(job.output)
    assert (voice.card["steps"], voice.card["best_step"], voice.card["clips"]) == (20, 8, 8)
    for name in kept.keys() - {"postfilter.amount"}:
        assert np.array_equal(voice.weights[name], kept[name]), name

    names = sorted(path.stem for path in (job.folder / "samples").glob("1-*"))
    assert names == ["1-final", "1-recorded", *(f"1-step-{n:06}" for n in (1, 2, 3, 5, 10))]
    assert soundfile.read(job.folder / "samples/1-final.wav")[0].std() > 1e-3


def test_a_run_ends_early_once_it_only_gets_worse(longer_corpus, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(monitor, "PATIENCE_STEPS", 10)
    at_step(monkeypatch, 1, lambda run: run.model.decoder.mel_head.bias.data.add_(500))
    caplog.set_level("INFO", "fastspeech2")
    run = train(TrainingJob(longer_corpus, tmp_path / "a.voice", FAST, minutes=60))
    assert (run.best_step, run.progress) == (1, 1)
    assert run.step < 40
    assert "stopped falling" in caplog.text


def test_progress_shows_the_time_left_and_the_held_out_loss(
    longer_corpus, tmp_path, monkeypatch, capsys
):
    found, losses = [], Validator.losses
    monkeypatch.setattr(Validator, "losses", lambda *x: found.append(losses(*x)) or found[-1])
    train(TrainingJob(longer_corpus, tmp_path / "a.voice", FAST, steps=10))
    last = capsys.readouterr().err.split("\r")[-1]
    assert " left, step 10," in last
    assert f"held-out loss {found[-1]['total']:.3f}" in last
    assert found[-1]["total"] < found[0]["total"]


def test_a_killed_run_keeps_others_out_until_it_dies_and_then_resumes(corpus, tmp_path, fails):
    command = [
        "train",
        str(corpus / "low"),
        "-o",
        str(tmp_path / "a.voice"),
        *fixed.FROM,
        "--steps",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "fastspeech2", *command, "9999"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(", step " in line for line in process.stderr)
            assert "another run is using" in fails(*command, 2)
        finally:
            process.kill()
    draft = tmp_path / "a.voice.run/.0123456789ab.part"
    draft.touch()
    step = Run.load(tmp_path / "a.voice.run/checkpoint.pt").step
    assert step > 0
    job = TrainingJob(
        corpus / "low",
        tmp_path / "a.voice",
        replace(stored(fixed.voice_file().config), cleaning=True),
        is_base_chosen=False,
    )
    train(replace(job, steps=step + 1))
    assert Voice.load(job.output).card["started_from"] == fixed.voice_file().card
    assert not draft.exists()


@pytest.mark.parametrize("place", ["checkpoint.pt", "1-final.wav", "a.voice"])
def test_a_full_disk_is_named_and_loses_nothing(job, monkeypatch, place):
    is_full = []

    @contextmanager
    def replacing(path, **options):
        with atomic.replacing(path, **options) as file:
            yield file
            if is_full and Path(path).name == place:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        for module in ("training.run", "training.samples", "voices.file"):
            patch.setattr(f"fastspeech2.{module}.replacing", replacing)
        at_step(patch, 5, is_full.append)
        with pytest.raises(InputError, match="the disk is full"):
            train(job)
    assert Run.load(job.checkpoint).step == (5 if place == "checkpoint.pt" else 10)
    assert not [*job.output.parent.rglob("*.part"), *job.output.parent.glob("*.voice")]
    assert train(job).step >= 10


def test_a_resumed_run_follows_its_recordings_or_refuses_them(job, corpus, tmp_path):
    job = replace(job, corpus=shutil.copytree(corpus / "low", tmp_path / "me"))
    run, _ = set_up_locked(job)
    run.save(job.checkpoint)
    shutil.copytree(corpus / "high", job.corpus, dirs_exist_ok=True)
    higher, _ = set_up_locked(job)  # nothing was learned, so it starts again
    assert higher.speakers[0].pitch > 1.5 * run.speakers[0].pitch

    run.step = 1
    run.save(job.checkpoint)
    with pytest.raises(InputError, match="other recordings of me"):
        set_up_locked(job)
    higher.step, true = 1, higher.speakers
    higher.speakers = [replace(true[0], pitch=1.1 * true[0].pitch)]
    higher.save(job.checkpoint)
    for path in (job.folder / "features").iterdir():
        path.write_bytes(b"")  # as after a power cut
    assert set_up_locked(job)[0].speakers == true


def test_runs_can_share_their_features(job, tmp_path):
    job = replace(job, features=tmp_path / "features")
    set_up_locked(job)
    written = {path: path.stat().st_mtime_ns for path in job.features.iterdir()}
    set_up_locked(replace(job, output=tmp_path / "b.voice"))
    assert written
    assert written == {path: path.stat().st_mtime_ns for path in job.features.iterdir()}
    assert not [*tmp_path.glob("*.run/features")]


def test_a_file_that_appears_during_the_run_is_not_overwritten(job, monkeypatch):
    at_step(monkeypatch, 3, lambda run: job.output.write_text("precious"))
    with pytest.raises(InputError, match="--overwrite"):
        train(job)
    assert job.output.read_text() == "precious"
    train(replace(job, overwrite=True))
    assert Voice.load(job.output).card["steps"] == 10


def test_a_run_that_is_no_longer_finite_stops_and_leaves_its_weights(job, monkeypatch):
    forward = Encoder.forward

    def spoil(run):
        monkeypatch.setattr(Encoder, "forward", lambda *given: forward(*given) * torch.nan)

    at_step(monkeypatch, 2, spoil)
    with pytest.raises(InputError, match="no longer finite"):
        train(replace(job, steps=50))
    saved = Run.load(job.checkpoint)
    for model in (saved.model, saved.average, saved.best):
        assert all(weight.isfinite().all() for weight in model.parameters())
    saved.model.encoder.symbol.weight.data[0] = torch.inf
    with pytest.raises(InputError, match="no longer finite"):
        saved.save(job.checkpoint)


def test_a_checkpoint_cannot_run_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"format": Trap()}, tmp_path / "checkpoint.pt")
    with pytest.raises(InputError, match="damaged"):
        Run.load(tmp_path / "checkpoint.pt")
    assert not (tmp_path / "ran").exists()
