"""What a batch holds of each clip."""

import shutil
from dataclasses import replace
from pathlib import Path

import fixed
import numpy as np
import pytest
import soundfile
import torch
from tiny import FAST, PAPER_2S

from fastspeech2.audio.resampling import resample
from fastspeech2.corpus.summary import profiles
from fastspeech2.model.config import PRESETS
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training import loop
from fastspeech2.training.batches import Batches
from fastspeech2.training.device import Hardware
from fastspeech2.training.losses import Objective
from fastspeech2.training.run import Run

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]


def test_long_silence_at_a_clips_ends_is_not_learned(corpus, aligned, tmp_path):
    folder = shutil.copytree(corpus / "high", tmp_path / "mine")
    speech, rate = soundfile.read(folder / "wavs/c0.wav")
    noise = np.random.default_rng(0).normal(0, 3e-4, len(speech) + 13 * rate)
    soundfile.write(folder / "wavs/c0.wav", noise + np.pad(speech, (5 * rate, 8 * rate)), rate)
    padded = [u for u in aligned(folder) if u.clip.name == "c0"]
    whole = replace(FAST, slice_frames=0, wave_frames=0)
    batch = Batches(padded, whole, list(SYMBOLS), ["mine"])[[0], 0]
    frames = int(batch.inputs.durations.sum())
    assert frames == batch.inputs.frame_mask.sum()
    assert frames * 256 == pytest.approx(len(speech), abs=0.3 * rate)
    loudest = [int(np.abs(x).argmax()) for x in (batch.samples[0].numpy(), speech)]
    assert loudest[0] == pytest.approx(loudest[1], abs=0.15 * rate)


def test_a_narrow_clip_says_nothing_of_what_lies_above_it(corpus, aligned, tmp_path):
    folder = shutil.copytree(corpus / "high", tmp_path / "mine")
    soundfile.write(
        folder / "wavs/c0.wav", resample(fixed.clip("high", 0).samples, 24_000, 8000), 8000
    )
    # Adapted, as in a new run. Otherwise the aligner doubts a clip whose every "s" is cut away.
    utterances = sorted(aligned(folder, adapt=True), key=lambda u: u.clip.name)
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


def test_batches_hold_every_clip_and_slices_match_their_frames(corpus, aligned):
    file = fixed.voice_file()
    utterances = aligned(corpus) * 20
    batches = Batches(utterances, FAST, file.symbols, ["high", "low"])
    plans = list(batches.plans(7, np.random.default_rng(0)))
    assert sorted(i for places, _ in plans for i in places) == list(range(len(utterances)))
    given = batches[plans[0]].inputs
    assert torch.all(given.frames < given.durations.sum(1)[given.sentence, None])


def test_an_accelerator_gets_its_own_batch_size_from_other_processes(corpus, aligned):
    run = Run.load(TESTS / "data/checkpoint-1.pt")
    run.config = replace(run.config, batch=3, cpu_batch=1)
    utterances = aligned(corpus / "high")
    batches = Batches(utterances, run.config, run.symbols, ["high"])
    batch = next(loop._stream(run, batches, Hardware(torch.device("meta"))))
    assert (batch.inputs.contours.pitch.device.type, len(batch.samples)) == ("meta", 3)


def test_the_papers_decoder_gets_whole_sentences_and_its_wavenet_20480_samples(corpus, aligned):
    file = fixed.voice_file()
    utterances = aligned(corpus, 22_050)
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
