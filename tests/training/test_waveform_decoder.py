"""FastSpeech 2s's waveform decoder: its upsampler, and its start from a vocoder."""

from dataclasses import asdict, replace
from io import BytesIO

import fixed
import pytest
import torch
from tiny import PAPER, PAPER_2S, batch_of

from fastspeech2.alignment.aligner import Aligner
from fastspeech2.audio.spectra import HOP
from fastspeech2.model.upsamplers import FreeUpsampler, MelUpsampler, StateUpsampler
from fastspeech2.model.wavenet import CYCLE
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training import first_cycle, phase_advances
from fastspeech2.training.batches import Batches
from fastspeech2.training.device import InlineExecutor
from fastspeech2.training.export import export_weights
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.losses import Objective
from fastspeech2.training.run import Run
from fastspeech2.training.setup import set_up
from fastspeech2.training.waveform_decoder_start import has_matching_vocoder, start_from_vocoder
from fastspeech2.voices.speakers import Speaker

pytestmark = pytest.mark.slow

GROWN = replace(PAPER, wavenet_layers=PAPER.wavenet_layers + CYCLE, excitation_weight=1.0)
GROWN_2S = replace(GROWN, route="direct", upsampler_width=48)


def run_of(config):
    torch.manual_seed(0)
    speaker = Speaker("low", 120, 100, 150, 0.0, "en-us", None)
    return Run(config, list(SYMBOLS), [speaker], Aligner(**fixed.voice_file().aligner))


def voice_of(run):
    weights, config = export_weights(run.model), asdict(run.config)
    parts = {"symbols": run.symbols, "speakers": run.speakers, "weights": weights}
    return replace(fixed.voice_file(), config=config, **parts)


def test_the_upsampler_draws_lines_between_the_middles_of_frames():
    """So a steady state gives a steady guide, with nothing at the frame rate."""
    frames = torch.randn(2, 7, 3)
    lines = torch.nn.functional.interpolate(frames.mT, scale_factor=HOP, mode="linear").mT
    torch.testing.assert_close(StateUpsampler(5, 3, 9)(frames).through(torch.nn.Identity()), lines)


def test_the_vocoders_guide_is_its_mel_repeated_and_smoothed_four_times():
    upsampler, frames, layer = MelUpsampler(), torch.randn(2, 9, 80), torch.nn.Linear(80, 4, False)
    upsampler.kernels.data = torch.randn(4, 9) / 3
    x = frames.mT
    for kernel in upsampler.kernels:
        x = x.repeat_interleave(4, 2)
        x = torch.nn.functional.conv1d(x, kernel.expand(80, 1, -1), padding=4, groups=80)
    inner = slice(HOP // 2, -HOP // 2)  # here, each smoothing would cut off what has spread outside
    found = upsampler(frames).through(layer)
    torch.testing.assert_close(found[:, inner], layer(x.mT)[:, inner], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("config", [PAPER_2S, replace(PAPER_2S, upsampler_width=64), GROWN_2S])
def test_the_decoder_starts_with_the_guide_that_the_vocoder_had(config, corpus, aligned):
    vocoder, direct = run_of(PAPER), run_of(config)
    voice = voice_of(vocoder)
    batches = Batches(aligned(corpus / "low", 22_050), PAPER_2S, direct.symbols, ["low"])
    given = batches[[0], 0].inputs

    @torch.no_grad()
    def guide(model, features):
        upsample = model.wavenet.upsample
        frames = upsample.in_context(features, given.frame_mask)
        samples = int(given.frame_mask.sum()) * HOP
        return upsample(frames).through(model.wavenet.blocks[0].guide)[0, :samples]

    wanted = guide(vocoder.model, given.mel)
    direct.start_from(voice)
    start_from_vocoder(direct.model, voice, batches)
    found = guide(direct.model, direct.model.frame_states(given))
    assert (found - wanted).square().mean() < 0.5 * wanted.var(0).mean()


@torch.no_grad()
def test_a_decoder_that_learns_an_excitation_is_told_how_the_phase_advances(corpus, aligned):
    voice, direct = voice_of(run_of(PAPER)), run_of(GROWN_2S)
    batches = Batches(aligned(corpus / "low", 22_050), GROWN_2S, direct.symbols, ["low"])
    direct.start_from(voice)
    start_from_vocoder(direct.model, voice, batches)
    given = batches[[0], 0].inputs
    states, is_real = direct.model.frame_states(given), given.frame_mask[..., 0] > 0
    found = direct.model.wavenet.upsample.in_context(states, given.frame_mask)[is_real]
    wanted = phase_advances.for_guide(given.contours, 22_050)[is_real]
    error = found[:, : phase_advances.CHANNELS] - wanted
    assert error.square().mean() < 0.05 * wanted.var(0).mean()


@pytest.mark.parametrize("config", [GROWN, GROWN_2S])
def test_a_new_first_cycle_learns_the_excitation_and_keeps_the_vocoder_behind_it(
    config, corpus, tmp_path, monkeypatch
):
    voice = voice_of(run_of(PAPER))

    def started(steps):
        monkeypatch.setattr(first_cycle, "STEPS", steps)
        job = TrainingJob(corpus / "low", tmp_path / "a.voice", config, base=voice)
        with job.lock():
            run, clips = set_up(job)
        for copy in (run.average, run.best):  # which become the voice
            torch.testing.assert_close(copy.state_dict(), run.model.state_dict())
        batch = Batches(clips.learned, config, run.symbols, ["low"])[[0, 1], 0]
        return run.model.wavenet, Objective(run.model.eval())(batch)["excitation"]

    (_, untrained), (wavenet, error) = started(0), started(60)
    assert error < 0.5 * untrained
    for i, block in enumerate(wavenet.blocks[CYCLE:]):
        kept = voice.weights[f"wavenet.blocks.{i}.conv.weight"]
        assert torch.equal(block.conv.weight, torch.tensor(kept).float())
    assert not any(
        block.out.weight[config.wavenet_width :].any() for block in wavenet.blocks[:CYCLE]
    )


@pytest.mark.parametrize(
    ("old", "new", "fits"),
    [
        (PAPER, PAPER_2S, True),
        (PAPER, PAPER, False),
        (PAPER_2S, PAPER_2S, False),
        (PAPER, replace(PAPER_2S, wavenet_width=16), False),
        (PAPER, replace(PAPER_2S, upsampler_kernel=0), False),
        (replace(PAPER, generator="none"), PAPER_2S, False),
        (PAPER, GROWN_2S, True),
        (PAPER, replace(GROWN_2S, excitation_weight=0), False),
        (PAPER, replace(GROWN_2S, wavenet_layers=14), False),
    ],
)
def test_only_a_vocoder_of_the_same_size_or_a_cycle_less_is_a_start(old, new, fits):
    assert has_matching_vocoder(replace(fixed.voice_file(), config=asdict(old)), new) == fits


@pytest.mark.parametrize(
    ("old", "new", "grows"),
    [
        (PAPER, GROWN, True),
        (PAPER, GROWN_2S, True),
        (PAPER, replace(GROWN_2S, upsampler_kernel=0), False),
        (PAPER_2S, GROWN_2S, False),
        (GROWN, replace(GROWN, wavenet_layers=GROWN.wavenet_layers + CYCLE), False),
    ],
)
def test_only_a_vocoder_without_an_excitation_grows_and_only_with_its_guide(old, new, grows):
    assert first_cycle.grows(replace(fixed.voice_file(), config=asdict(old)), new) == grows


def test_phase_advances_never_take_most_of_the_guide():
    assert phase_advances.are_needed(GROWN_2S)
    assert not phase_advances.are_needed(replace(GROWN_2S, upsampler_width=32))


def test_a_checkpoint_of_format_6_keeps_its_upsampler_and_its_moments(voice):
    old = run_of(replace(PAPER_2S, upsampler_kernel=0))
    batch = batch_of(voice.plan("Hello.").sentences[0], old.config)
    Objective(old.model)(batch, True)["total"].backward()
    old.optimiser.step(1e-3, InlineExecutor())
    state = torch.load(BytesIO(old.to_bytes()))
    for key in ("upsampler_kernel", "wavenet_share", "band_weight", "compile"):
        del state["config"][key]
    for key in ("wavenet_only", "upsampler_width", "excitation_weight"):  # from formats 8 and 9
        del state["config"][key]
    adam = state["optimiser"]["adam"]  # which had a single group
    adam["param_groups"] = [adam["param_groups"][0] | {"params": sorted(adam["state"])}]
    torch.save(state | {"format": 6}, data := BytesIO())

    run = Run.from_bytes(data.getvalue())
    assert run.config == old.config
    assert isinstance(run.model.wavenet.upsample, FreeUpsampler)
    for new, weight in zip(run.model.parameters(), old.model.parameters(), strict=True):
        assert torch.equal(new, weight)
        torch.testing.assert_close(run.optimiser.adam.state[new], old.optimiser.adam.state[weight])
