"""Adapting a voice to a little speech."""

from copy import deepcopy
from dataclasses import replace

import fixed
import numpy as np
import pytest
import soundfile
import torch
from rooms import with_echo, with_noise
from torch import nn

from fastspeech2 import Voice
from fastspeech2.audio.conditions import CLEAN
from fastspeech2.audio.spectra import RATE
from fastspeech2.cli import main
from fastspeech2.corpus.features import load
from fastspeech2.model.config import stored
from fastspeech2.training import adaptation, monitor
from fastspeech2.training.adaptation import MAX_SPEECH_SECONDS, Adaptation, can_adapt
from fastspeech2.training.batches import Batches
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.losses import Objective
from fastspeech2.training.nearest_blend import nearest_blend
from fastspeech2.training.pitch_range import HEAD, match_range
from fastspeech2.training.run import Run
from fastspeech2.training.setup import set_up
from fastspeech2.training.shrinkage import shrink
from fastspeech2.training.train import train
from fastspeech2.voices.file import VoiceFile
from fastspeech2.voices.speakers import Speaker

pytestmark = pytest.mark.slow

BASE = fixed.voice_file()
CONFIG = stored(BASE.config)


def job_for(corpus, tmp_path):
    return TrainingJob(
        corpus, tmp_path / "a.voice", replace(CONFIG, cpu_batch=2, cleaning=True), base=BASE
    )


def test_more_speech_gets_more_steps_and_keeps_more():
    plans = [Adaptation(seconds, CLEAN) for seconds in (8, 15, 60, 600, MAX_SPEECH_SECONDS)]
    assert np.all(np.diff([one.steps for one in plans]) > 0)
    for name in BASE.weights:
        kept = [one.kept(name) for one in plans]
        assert 0 < kept[0] <= kept[-1] == 1
        assert kept == sorted(kept)
        ridges = [one.ridge(name) for one in plans]
        assert ridges == sorted(ridges, reverse=True)
        assert ridges[0] > 10 * ridges[-1] > 0


def test_only_little_speech_in_the_voices_language_is_an_adaptation():
    assert can_adapt(BASE, CONFIG, "en", 60)
    assert can_adapt(BASE, replace(CONFIG, wavenet_layers=3, upsampler_kernel=5), "en", 60)
    assert not can_adapt(BASE, CONFIG, "en", MAX_SPEECH_SECONDS)
    assert not can_adapt(BASE, CONFIG, "characters", 60)
    assert not can_adapt(BASE, replace(CONFIG, route="mel"), "en", 60)


def test_the_start_is_chosen_by_sound_within_the_accent(corpus, aligned):
    batches = Batches(aligned(corpus), CONFIG, BASE.symbols, ["high", "low"])
    highest = int(np.argmax([one.pitch for one in BASE.speakers]))
    high, low = (Speaker(name, 150, accent="en-us") for name in batches.speakers)
    assert nearest_blend(BASE, high, batches, "en").argmax() == highest
    assert nearest_blend(BASE, low, batches, "en").argmax() != highest
    speakers = [*BASE.speakers]
    speakers[highest] = replace(speakers[highest], accent="en-gb")
    assert nearest_blend(replace(BASE, speakers=speakers), high, batches, "en")[highest] == 0


def test_a_language_starts_from_its_own_bundled_voice(corpus, tmp_path, monkeypatch):
    jobs = []
    monkeypatch.setattr("fastspeech2.training.train.train", jobs.append)
    for options in (["--language", "de"], ["--language", "de", "--from", "en"]):
        assert main(["train", str(corpus), "-o", str(tmp_path / "a.voice"), *options]) == 0
    assert [job.base.card for job in jobs] == [VoiceFile.load(x).card for x in ("de", "en")]
    assert [can_adapt(job.base, job.config, job.language, 60) for job in jobs] == [True, False]


def test_a_room_is_trusted_less_and_the_model_is_heard_through_it(tmp_path, monkeypatch):
    (folder := tmp_path / "me").mkdir()
    for i, line in enumerate(fixed.SENTENCES):
        samples = with_noise(with_echo(np.pad(fixed.clip("high", i).samples, RATE // 4)))
        soundfile.write(folder / f"{i}.wav", samples / 2, RATE)
        (folder / f"{i}.txt").write_text(line, "utf-8")
    run, clips = set_up(job_for(folder, tmp_path))
    plan, name = clips.adaptation, "adaptor.contour_predictor.x"
    assert plan.conditions.faults() == ["noise", "echo"]
    clean = replace(plan, seconds=600, conditions=CLEAN)
    assert replace(plan, seconds=600).kept(name) < clean.kept(name)
    assert replace(plan, room=None).kept("decoder.x") < plan.kept("decoder.x")

    def decibels(samples):
        return 10 * np.log10(np.sum(np.square(samples, dtype=float)))

    torch.manual_seed(0)
    pauses = np.array([load(x.features)["samples"][:20].ravel() for x in clips.learned])
    noise = plan.room(torch.zeros(pauses.shape)).numpy()
    assert decibels(noise) == pytest.approx(decibels(pauses), abs=2)
    click = 1e6 * np.eye(1, RATE // 4, dtype=np.float32)
    simulated, true = plan.room(torch.tensor(click))[0].numpy(), with_echo(click[0])
    for part in (slice(1, RATE // 20), slice(RATE // 20, RATE // 10)):
        assert decibels(simulated[part]) == pytest.approx(decibels(true[part]), abs=3)
    assert Objective(run.model, plan).room is plan.room

    monkeypatch.delattr("fastspeech2.training.room.read_clip")  # no clip is read a second time
    torch.testing.assert_close(
        set_up(job_for(folder, tmp_path))[1].adaptation.room.noise, plan.room.noise
    )


def test_pulling_back_keeps_the_speakers_tempo(corpus, tmp_path):
    run, clips = set_up(job_for(corpus / "low", tmp_path))
    batch = Batches(clips.learned, run.config, run.symbols, ["low"])[[0, 1], 0]
    slow, before = deepcopy(run.best), run.best(batch.inputs).log_durations
    for layer in (slow.adaptor.duration_predictor.head, slow.adaptor.contour_predictor.head):
        layer.bias.data += 1
    clips.adaptation.pull_back(slow, run.start, [batch])
    torch.testing.assert_close(slow(batch.inputs).log_durations, before + 1)
    name = "adaptor.contour_predictor.head.bias"
    moved = slow.state_dict()[name] - run.start[name]
    assert moved.numpy() == pytest.approx(clips.adaptation.kept(name), abs=1e-4)


def test_shrinking_keeps_a_change_only_where_the_inputs_varied():
    torch.manual_seed(0)
    model, spreads = nn.Sequential(nn.Linear(30, 4)), torch.tensor([10.0] * 2 + [0.1] * 28)
    start, inputs = deepcopy(model.state_dict()), torch.randn(3, 2, 500, 30) * spreads + 5
    model[0].weight.data += 1
    mean = model(inputs).mean((0, 1, 2))
    shrink(model, start, [*inputs], lambda name: 1)
    kept = spreads**2 / (spreads**2 + spreads.square().mean())
    change = model[0].weight - start["0.weight"]
    torch.testing.assert_close(change, kept.expand(4, -1), atol=0.02, rtol=0)
    torch.testing.assert_close(model(inputs).mean((0, 1, 2)), mean, atol=1e-3, rtol=0)


def test_shrinking_reaches_every_layer_of_a_block(corpus, tmp_path):
    run, clips = set_up(job_for(corpus / "low", tmp_path))
    batch = Batches(clips.learned, run.config, run.symbols, ["low"])[[0, 1], 0]
    layers = {
        name: layer
        for name, layer in run.best.named_modules()
        if ".blocks." in name and isinstance(layer, nn.Linear)
    }
    for layer in layers.values():
        layer.weight.data += 0.01 * torch.randn_like(layer.weight)
    shrink(run.best, run.start, [batch.inputs], lambda name: 1e6)
    assert any(name.endswith("query") for name in layers)
    for name, layer in layers.items():
        torch.testing.assert_close(layer.weight, run.start[name + ".weight"], atol=1e-4, rtol=0)


def test_a_flat_melody_is_widened_and_nothing_else_changes(corpus, aligned):
    head = {HEAD + name: BASE.weights[HEAD + name].copy() for name in ("weight", "bias")}
    for tensor in head.values():
        tensor[::3] /= 2
    flat = replace(BASE, weights=BASE.weights | head)
    wide = match_range(flat, aligned(corpus / "high"))
    before, after = (Voice(x).plan("The kettle is on.").words[1].segments[1] for x in (flat, wide))
    octaves = (np.log2(np.array(x.pitch) / BASE.speakers[0].pitch) for x in (before, after))
    assert np.ptp(next(octaves)) * 1.3 < np.ptp(next(octaves))
    assert after.energy == pytest.approx(before.energy, abs=0.1)


def test_an_adaptation_sets_its_own_length_and_resumes(
    longer_corpus, tmp_path, monkeypatch, shared_graphs
):
    monkeypatch.setattr(adaptation, "STEPS_FOR_ONE_MINUTE", 1)
    monkeypatch.setattr(adaptation, "MIN_STEPS", 4)
    job, after_step = job_for(longer_corpus, tmp_path), monitor.Monitor.after_step

    def interrupt(*given):
        after_step(*given)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(monitor.Monitor, "after_step", interrupt)
        with pytest.raises(KeyboardInterrupt):
            train(job)
    start = Run.load(job.checkpoint).start
    run = train(replace(job, base=None, is_base_chosen=False))
    assert (run.step, run.best_step) == (4, 4)
    name = "encoder.position.weight"
    learned, kept = (one.state_dict()[name] - start[name] for one in (run.average, run.best))
    share = set_up(job)[1].adaptation.kept(name)
    assert (kept.norm() / learned.norm()).item() == pytest.approx(share, abs=0.01)
    assert share < 0.7
    last = Voice.load(job.output).plan("Is it ready?").words[-1]
    hertz = [x for segment in last.segments for x in segment.pitch if x]
    assert hertz[-1] > 1.2 * hertz[0]
