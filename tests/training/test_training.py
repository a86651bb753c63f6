import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import fixed
import numpy as np
import pytest
import torch
from fixed import SENTENCES
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny import FAST

from fastspeech2 import InputError, Voice
from fastspeech2.audio import pitch
from fastspeech2.cli import main
from fastspeech2.training import monitor
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.run import Run
from fastspeech2.training.setup import set_up
from fastspeech2.training.tensorboard import TensorBoardLog
from fastspeech2.training.train import train
from fastspeech2.voices.file import VoiceFile

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]


def median_pitch(speech):
    hertz = pitch.track(speech.samples)
    return np.median(hertz[hertz > 0])


def test_a_tiny_model_learns_a_tiny_corpus_across_an_interruption(
    corpus, tmp_path, monkeypatch, shared_graphs
):
    output, checkpoint = tmp_path / "tiny.voice", tmp_path / "tiny.voice.run/checkpoint.pt"
    job, seen, add = TrainingJob(corpus, output, FAST, steps=200), [], TensorBoardLog.add

    def watched(tensorboard, losses):
        seen.append(losses)
        if len(seen) == 31:
            raise KeyboardInterrupt
        add(tensorboard, losses)

    monkeypatch.setattr(TensorBoardLog, "add", watched)
    monkeypatch.setattr(monitor, "SAVE_INTERVAL_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(job)
    assert not output.exists()
    assert Run.load(checkpoint).step == 30
    for change, cause in [
        ({"base": fixed.voice_file()}, "another --from"),
        ({"corpus": corpus / "low"}, "other speakers"),
        ({"config": replace(FAST, pitch="wavelet")}, "a run with pitch = frame"),
    ]:
        with pytest.raises(InputError, match=cause):
            train(replace(job, **change))

    monkeypatch.setattr(monitor, "SAVE_INTERVAL_SECONDS", 30)
    train(replace(job, config=replace(FAST, batch=8)))
    assert len(seen) == 201
    assert not checkpoint.exists()
    logged = EventAccumulator(str(job.folder / "tensorboard")).Reload()
    assert [event.step for event in logged.Scalars("loss/mel")] == [1, *range(10, 201, 10)]
    assert {"mel/predicted", "spectrogram/generated"} < set(logged.Tags()["images"])
    assert logged.Audio("audio/generated")[-1].length_frames > 24_000
    for name in ("duration", "pitch", "energy", "mel", "bands"):
        assert seen[-1][name] < 0.5 * seen[0][name], name

    tiny = Voice.load(output)
    assert (tiny.speakers, tiny.card["steps"]) == (["high", "low"], 200)
    for speaker in tiny.speakers:
        learned, taught = tiny.speak(SENTENCES[0], speaker=speaker), fixed.clip(speaker, 0)
        assert learned.duration == pytest.approx(taught.duration, rel=0.15)
        assert median_pitch(learned) == pytest.approx(median_pitch(taught), rel=0.1)


def test_training_goes_on_from_another_voice(fixed_voice, corpus, tmp_path, shared_graphs):
    output = tmp_path / "more.voice"
    arguments = [*fixed.FROM, "--minutes", "0.02", "--about", "Mine."]
    assert main(["train", str(corpus / "low"), "-o", str(output), *arguments]) == 0
    more = Voice.load(output)
    assert (more.speakers, more.card["about"]) == (["low"], "Mine.")
    assert more.card["started_from"] == fixed_voice.card
    assert "?" in VoiceFile.load(output).heard  # what that voice heard is not known
    ours, theirs = more.speak(SENTENCES[4]), fixed_voice.speak(SENTENCES[4], speaker="bass")
    assert ours.duration == pytest.approx(theirs.duration, rel=0.15)
    assert median_pitch(ours) == pytest.approx(median_pitch(theirs), rel=0.15)
    for private in (str(corpus), "site-packages", "fastspeech.py"):
        assert private.encode() not in output.read_bytes()


@pytest.mark.parametrize(
    ("options", "is_inherited"),
    [
        ([], True),
        (["--preset", "fast-mel"], True),
        (["--from", "en", "--set", "pitch=wavelet"], True),
        (["--from", "scratch"], False),
        (["--set", "decoder_width=64"], False),
        (["--preset", "paper"], False),
    ],
)
def test_the_bundled_model_is_the_start_wherever_it_fits(
    corpus, tmp_path, monkeypatch, options, is_inherited
):
    jobs, base = [], VoiceFile.load("en")
    monkeypatch.setattr("fastspeech2.training.train.train", jobs.append)
    assert main(["train", str(corpus), "-o", str(tmp_path / "a.voice"), *options]) == 0
    run, _ = set_up(*jobs)
    assert (run.base == base.card) == is_inherited
    weights = run.model.state_dict()
    name = "encoder.symbol.weight"
    assert np.array_equal(weights[name], base.weights[name]) == is_inherited
    if is_inherited:  # each speaker is a blend of the American speakers
        name, american = "decoder.speaker.weight", [x.accent == "en-us" for x in base.speakers]
        rows = base.weights[name][american].astype(float)
        shares = np.linalg.lstsq(rows.T, weights[name].numpy().T)[0]
        assert shares.sum(0) == pytest.approx(1, abs=1e-3)
        assert shares.min() > -1e-3


def test_two_processes_end_with_the_same_weights(corpus, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    address = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    subprocess.run([*torchrun, *address, TESTS / "support/ranks.py", corpus, tmp_path], check=True)
    first, second = (torch.load(tmp_path / f"{rank}.pt") for rank in (0, 1))
    torch.testing.assert_close(first["weights"], second["weights"], atol=0, rtol=0)
    assert len(first["plans"]) == len(second["plans"]) == 7  # one is made ahead
    assert not set(first["plans"]) & set(second["plans"])
    saved = VoiceFile.load(tmp_path / "two.voice")
    assert saved.card["steps"] == 6
    assert np.array_equal(
        saved.weights["wavenet.first.bias"], second["weights"]["wavenet.first.bias"].half()
    )


def test_train_refuses_before_it_starts(corpus, tmp_path, fails):
    (tmp_path / "old.voice").write_text("precious")
    assert "--overwrite" in fails("train", corpus, "-o", tmp_path / "old.voice")
    assert (tmp_path / "old.voice").read_text() == "precious"
    assert "cannot write" in fails("train", corpus, "-o", tmp_path / "no/new.voice")
    assert "above 0" in fails("train", corpus, "-o", tmp_path / "new.voice", "--minutes", "0")
    other = ["-o", tmp_path / "new.voice", "--from", fixed.VOICE, "--preset", "paper"]
    assert "fixed.voice has encoder_width = 160" in fails("train", corpus, *other)
    assert "not a folder" in fails("train", tmp_path / "no", "-o", tmp_path / "new.voice")
