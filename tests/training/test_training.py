import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import fixed
import numpy as np
import pytest
import soundfile
import torch
from fixed import SENTENCES
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny import FAST, PAPER_2S

from fastspeech2 import InputError, Voice
from fastspeech2.alignment.aligner import Aligner
from fastspeech2.audio import pitch
from fastspeech2.audio.resampling import resample
from fastspeech2.cli import main
from fastspeech2.corpus.prepare import prepare
from fastspeech2.corpus.reader import Clip
from fastspeech2.corpus.recordings import Utterance
from fastspeech2.corpus.summary import profiles
from fastspeech2.model.config import PRESETS, Config
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.text import read
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training import loop, monitor
from fastspeech2.training.batches import Batches
from fastspeech2.training.device import Engine
from fastspeech2.training.held_out import hold_out
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.losses import Objective
from fastspeech2.training.run import Run
from fastspeech2.training.setup import begin
from fastspeech2.training.tensorboard import Board
from fastspeech2.training.train import train
from fastspeech2.training.tuning import tune
from fastspeech2.voices.file import Speaker, VoiceFile

TESTS = Path(__file__).parents[1]


def aligned(corpus, cache, rate=24_000, adapt=False):
    aligner = Aligner(**fixed.voice_file().aligner)
    return prepare(corpus, cache, rate, aligner=aligner, adapt=adapt).utterances


def median_pitch(speech):
    hertz = pitch.track(speech.samples)
    return np.median(hertz[hertz > 0])


def test_a_tiny_model_learns_a_tiny_corpus_across_an_interruption(
    corpus, tmp_path, monkeypatch, shared_graphs
):
    output, checkpoint = tmp_path / "tiny.voice", tmp_path / "tiny.voice.run/checkpoint.pt"
    job, seen, add = TrainingJob(corpus, output, FAST, steps=200), [], Board.add

    def watched(board, losses):
        seen.append(losses)
        if len(seen) == 31:
            raise KeyboardInterrupt
        add(board, losses)

    monkeypatch.setattr(Board, "add", watched)
    monkeypatch.setattr(monitor, "SAVE_EVERY", 0)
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

    monkeypatch.setattr(monitor, "SAVE_EVERY", 30)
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


def test_training_goes_on_from_another_voice(fixed_voice, corpus, tmp_path):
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
    run, _ = begin(*jobs)
    assert (run.base == base.card) == is_inherited
    weights = run.model.state_dict()
    nearest = [base.nearest(speaker.name, speaker.pitch) for speaker in run.speakers]
    for name, rows in [("encoder.symbol.weight", ...), ("decoder.speaker.weight", nearest)]:
        assert np.array_equal(weights[name], base.weights[name][rows]) == is_inherited


def test_a_voice_is_tuned_to_its_speakers_median_pitch(corpus, tmp_path):
    file = fixed.voice_file()
    file = replace(file, speakers=[Speaker("high", 200), Speaker("low", 112)])
    tuned = tune(file, aligned(corpus, tmp_path))
    tuned.save(tmp_path / "a.voice")
    assert VoiceFile.load(tmp_path / "a.voice").speakers == tuned.speakers
    for speaker, lines in zip(tuned.speakers, [SENTENCES, SENTENCES[:3]], strict=True):
        speech = Voice(tuned).speak(" ".join(lines), speaker=speaker.name)
        assert median_pitch(speech) == pytest.approx(speaker.pitch, rel=0.025)
        assert abs(speaker.tuning) > 0.5


def test_long_silence_at_a_clips_ends_is_not_learned(corpus, tmp_path):
    folder = shutil.copytree(corpus / "high", tmp_path / "mine")
    speech, rate = soundfile.read(folder / "wavs/c0.wav")
    noise = np.random.default_rng(0).normal(0, 3e-4, len(speech) + 13 * rate)
    soundfile.write(folder / "wavs/c0.wav", noise + np.pad(speech, (5 * rate, 8 * rate)), rate)
    padded = [u for u in aligned(folder, tmp_path / "cache") if u.clip.name == "c0"]
    whole = replace(FAST, slice_frames=0, wave_frames=0)
    batch = Batches(padded, whole, list(SYMBOLS), ["mine"])[[0], 0]
    frames = int(batch.inputs.durations.sum())
    assert frames == batch.inputs.frame_mask.sum()
    assert frames * 256 == pytest.approx(len(speech), abs=0.3 * rate)
    loudest = [int(np.abs(x).argmax()) for x in (batch.samples[0].numpy(), speech)]
    assert loudest[0] == pytest.approx(loudest[1], abs=0.15 * rate)


def test_a_narrow_clip_says_nothing_of_what_lies_above_it(corpus, tmp_path):
    folder = shutil.copytree(corpus / "high", tmp_path / "mine")
    soundfile.write(
        folder / "wavs/c0.wav", resample(fixed.clip("high", 0).samples, 24_000, 8000), 8000
    )
    # Adapted, as in a new run. Otherwise the aligner doubts a clip whose every "s" is cut away.
    utterances = sorted(aligned(folder, tmp_path / "cache", adapt=True), key=lambda u: u.clip.name)
    (profile,) = profiles(utterances)
    batches = Batches(utterances, FAST, list(SYMBOLS), ["mine"], [profile.band])
    narrow, wide = batches[[0], 0], batches[[1], 0]
    assert (narrow.tops.item(), wide.tops.item()) == (pytest.approx(3900, abs=200), np.inf)

    objective = Objective(FastSpeech2(FAST, list(SYMBOLS), [200]).eval())
    for batch in (narrow, wide):
        size = batch.samples.shape[1]
        whistle = 0.1 * torch.sin(2 * torch.arange(size)) * torch.hann_window(size)
        mel = batch.inputs.mel + 50 * (torch.arange(80) > 70)
        other = batch._replace(
            samples=batch.samples + whistle, inputs=batch.inputs._replace(mel=mel)
        )
        before, after = objective(batch), objective(other)
        for name in ("mel", "bands"):
            assert (abs(before[name] - after[name]) < 1e-3) == (batch is narrow)


def test_batches_hold_every_clip_and_slices_match_their_frames(corpus, tmp_path):
    file = fixed.voice_file()
    utterances = aligned(corpus, tmp_path) * 20
    batches = Batches(utterances, FAST, file.symbols, ["high", "low"])
    plans = list(batches.plans(7, np.random.default_rng(0)))
    assert sorted(i for places, _ in plans for i in places) == list(range(len(utterances)))
    given = batches[plans[0]].inputs
    assert torch.all(given.frames < given.durations.sum(1)[given.sentence, None])


def test_an_accelerator_gets_its_own_batch_size_from_other_processes(corpus, tmp_path):
    run = Run.load(TESTS / "data/checkpoint-1.pt")
    run.config = replace(run.config, batch=3, cpu_batch=1)
    utterances = aligned(corpus / "high", tmp_path)
    batches = Batches(utterances, run.config, run.symbols, ["high"])
    batch = next(loop._stream(run, batches, Engine(torch.device("meta"))))
    assert (batch.inputs.contours.pitch.device.type, len(batch.samples)) == ("meta", 3)


def test_the_papers_decoder_gets_whole_sentences_and_its_wavenet_20480_samples(corpus, tmp_path):
    file = fixed.voice_file()
    utterances = aligned(corpus, tmp_path, 22_050)
    batch = Batches(utterances, PRESETS["paper-2s"], file.symbols, ["high", "low"])[
        [*range(8)] * 6, 0
    ]
    given = batch.inputs
    assert given.frame_mask.sum((1, 2)).tolist() == given.durations.sum(1).tolist()
    assert batch.samples.shape == (8, 20_480)
    # The samples are those of the window's frames, which their energy shows.
    heard = 10 * np.log10(batch.samples.square().reshape(8, 20, -1).mean(2).numpy() + 1e-8)
    energy = given.contours.energy.gather(1, given.window).reshape(8, 20, -1).mean(2)
    assert np.corrcoef(heard.ravel(), energy.ravel())[0, 1] > 0.95
    assert FastSpeech2(PAPER_2S, file.symbols, [200, 100])(given).samples.shape == (8, 20_480)


def test_held_out_texts_are_never_learned_from_and_no_speaker_is_lost():
    def said(speaker, number):
        return Utterance(Clip("", speaker, Path(), read(f"Number {number}.")), Path(), [], None)

    clips = [
        said(name, n) for name, size in [("a", 200), ("b", 200), ("c", 7)] for n in range(size)
    ]
    learned, held = hold_out(clips, 50)
    assert (len(learned), len(held)) == (387, 20)
    assert not {u.clip.digest for u in learned} & {u.clip.digest for u in held}
    assert {u.clip.speaker for u in held} == {"a", "b"}
    assert [len(hold_out(clips, most)[1]) for most in (0, 7)] == [0, 6]
    assert hold_out(clips[::-1], 50)[1] == held[::-1]
    assert [len(hold_out(clips[:size], 50)[1]) for size in (7, 8, 30, 100)] == [0, 1, 3, 5]
    newcomer = [said("d", n) for n in range(300, 308)]
    known = {u.clip.digest for u in clips}
    assert sum(u.clip.speaker == "d" for u in hold_out(clips + newcomer, 50, known)[1]) == 1
    heard = {u.clip.digest for u in held}
    assert not heard & {u.clip.digest for u in hold_out(clips, 50, heard)[1]}


def test_the_minutes_end_a_run_and_the_papers_rate_follows_them(monkeypatch):
    run = Run.load(TESTS / "data/checkpoint-1.pt")  # a quarter done, in 2 s
    monkeypatch.setattr(loop.time, "monotonic", iter([100, 130, 161]).__next__)
    clock = loop.Clock(run, 60, None)
    assert [clock.read(), clock.read()] == [(32, 0.625), (63, 1)]
    run.optimiser.config = PRESETS["paper"]
    for step in (1000, 4000, 50_000, 160_000):
        transformer = 256**-0.5 * min(step**-0.5, step * 4000**-1.5)
        assert run.optimiser.rate(step, step / 160_000) == pytest.approx(transformer, rel=0.02)


@pytest.mark.parametrize(("number", "heard"), [(1, ["?"]), (2, ["0123456789"])])
def test_a_checkpoint_of_an_older_format_opens_whole(number, heard):
    path = TESTS / f"data/checkpoint-{number}.pt"
    state, run = torch.load(path), Run.load(path)
    assert (state["format"], run.language) == (number, "en")
    assert run.config == Config(8, "ca", 5, 2, 8, 1, 15, 8, 1, 7)
    assert (run.step, run.seconds, run.progress, run.heard) == (1, 2, 0.25, heard)
    for model in (run.model, run.average, run.best):
        torch.testing.assert_close(dict(model.state_dict()), dict(state["model"]))
    # The optimiser finds its moments by their order.
    assert [*run.model.state_dict()] == [*state["model"]]
    optimiser = run.optimiser
    assert [m.shape for m in optimiser.momenta] == [m.shape for m in optimiser.matrices]
    for weight in optimiser.adam.param_groups[0]["params"]:
        assert optimiser.adam.state[weight]["exp_avg"].shape == weight.shape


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
