"""The parts of the paper, and its switches, on untrained models."""

from dataclasses import replace

import librosa
import numpy as np
import pytest
import torch
from tiny import FAST, FAST_MEL, PAPER, PAPER_2S, batch_of
from torch.nn.functional import pad

from fastspeech2.audio import files, pitch, spectra
from fastspeech2.audio.source_filter import fill_unvoiced
from fastspeech2.audio.spectra import FRAME, HOP
from fastspeech2.inference.wavenet import CONTEXT_FRAMES
from fastspeech2.model import wavelets
from fastspeech2.model.config import PRESETS
from fastspeech2.model.contours import Contours, Variances
from fastspeech2.model.embeddings import Bins
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.length_regulator import Grid
from fastspeech2.model.light_blocks import LightStack
from fastspeech2.model.mel_postfilter import STRENGTH, MelPostfilter
from fastspeech2.model.wavenet import WaveNet
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training.device import Hardware
from fastspeech2.training.losses import Objective
from fastspeech2.training.spectral_losses import multi_resolution

pytestmark = pytest.mark.slow

SWITCHES = [
    {},
    {"energy": "none"},
    {"pitch": "none"},
    {"pitch": "frame"},
    {"pitch": "wavelet"},
    {"pitch": "phoneme", "energy": "phoneme"},
    {"route": "direct", "mel_decoder": False},
]


@pytest.fixture(scope="module")
def sentence(fixed_voice):
    return fixed_voice.plan("Pad me out.").sentences[0]


def build(config):
    torch.manual_seed(0)
    return FastSpeech2(config, list(SYMBOLS), [200.0])


def reached(model, loss):
    """The names of the model's parts that this loss teaches."""
    model.zero_grad()
    loss.backward(retain_graph=True)
    taught = (n for n, p in model.named_parameters() if p.grad is not None and p.grad.any())
    return {name.partition(".")[0] for name in taught}


def round_trip(hertz):
    octaves = torch.tensor(fill_unvoiced(hertz)).log2()
    return octaves, wavelets.invert(*wavelets.transform(octaves, FRAME))


def test_wavelets_give_back_real_contours(ljspeech):
    for path in sorted((ljspeech / "wavs").iterdir())[::5]:
        octaves, back = round_trip(pitch.track(files.read(path, 60)))
        assert np.corrcoef(octaves, back)[0, 1] > 0.95
        assert (back - octaves).abs().mean() < 1 / 12


@pytest.mark.parametrize("seed", range(8))
def test_wavelets_give_back_a_random_melody(seed):
    rng = np.random.default_rng(seed)
    knots = rng.normal(7.5, 0.3, rng.integers(4, 200))
    hertz = 2 ** np.interp(np.arange(15 * len(knots)) / 15, np.arange(len(knots)), knots)
    octaves, back = round_trip(hertz.astype(np.float32))
    assert np.corrcoef(octaves, back)[0, 1] > 0.95
    torch.testing.assert_close((back.mean(), back.std()), (octaves.mean(), octaves.std()))


@pytest.mark.parametrize("hertz", [[200] * 50, [200], [200, 210], [0] * 50, [0], [0, 0, 120, 0]])
def test_wavelets_keep_flat_short_and_unvoiced_contours(hertz):
    octaves, back = round_trip(np.float32(hertz))
    torch.testing.assert_close(back, octaves, atol=0.01, rtol=0)


def test_each_wavelet_is_the_papers():
    octaves = torch.randn(300, generator=torch.Generator().manual_seed(0))
    components, (mean, spread) = wavelets.transform(octaves, 0.005)
    for i in range(1, 11):
        scale = 2 ** (i + 1)
        u = (np.arange(300) - 120) / scale
        hat = 2 / (3**0.5 * np.pi**0.25) * (1 - u**2) * np.exp(-(u**2) / 2) / scale**0.5
        wanted = hat @ ((octaves - mean) / spread).numpy() * (i + 2.5) ** -2.5
        assert components[120, i - 1] / wavelets.GAIN == pytest.approx(wanted, abs=1e-6)


def test_the_papers_mel_is_hifigans(fixed_voice):
    samples = np.pad(fixed_voice.speak("Check this.", sample_rate=22_050).samples, (0, 5000))
    padded, window = torch.tensor(np.pad(samples, 384, "reflect")), torch.hann_window(1024)
    spectrum = torch.stft(padded, 1024, 256, 1024, window, False, return_complex=True).numpy()
    filters = librosa.filters.mel(sr=22_050, n_fft=1024, n_mels=80, fmin=0, fmax=8000)
    wanted = np.log(np.maximum(filters @ np.sqrt(np.abs(spectrum) ** 2 + 1e-9), 1e-5))
    np.testing.assert_allclose(spectra.paper_mel(samples), wanted.T, atol=1e-3)


def test_the_presets_have_the_sizes_that_the_docs_give():
    sizes = [sum(p.numel() for p in build(config).parameters()) for config in PRESETS.values()]
    assert sizes == [2_426_831, 3_072_699, 25_883_797, 25_937_761]


@pytest.mark.parametrize(
    ("key", "part", "units"),
    [("encoder", "encoder", 240), ("predictor", "adaptor", 144), ("decoder", "decoder", 288)],
)
def test_an_expansion_narrows_the_mlps_of_its_own_part(key, part, units):
    usual = build(PRESETS["fast"]).state_dict()
    narrow = build(replace(PRESETS["fast"], **{f"{key}_expansion": 1.5})).state_dict()
    changed = {name for name in usual if usual[name].shape != narrow[name].shape}
    assert {name.split(".")[0] for name in changed} == {part}
    assert {len(narrow[name]) for name in changed if ".expand." in name} == {units}


def test_the_mel_postfilter_restores_ripple_and_keeps_the_level_and_the_mean():
    ripple = (torch.pi / 80 * (torch.arange(80) + 0.5) * 30).cos()
    level, depth = torch.randn(2, 500, 1, generator=torch.Generator().manual_seed(0))
    depth, tilt, postfilter = depth - depth.mean(), torch.linspace(-2, -7, 80), MelPostfilter()
    blurred = tilt + level + depth * ripple
    torch.testing.assert_close(postfilter(blurred), blurred)
    postfilter.fit(blurred, tilt + 3 * level + 2 * depth * ripple)
    wanted = tilt + level + 2**STRENGTH * depth * ripple
    torch.testing.assert_close(postfilter(blurred), wanted, atol=1e-3, rtol=0)


def test_pitch_bins_are_log_spaced_and_energy_bins_uniform():
    def bins(config, hertz, voicing, energy):
        embed = Bins(config)
        (embed.pitch or embed.energy).weight.data[:, 0] = torch.arange(256)
        given = Contours(*(torch.tensor([x]).float() for x in (hertz, voicing, energy)))
        return embed.of(given, None, None)[0, :, 0].tolist()

    hertz, energy = [90, 180, 360, 9000, 180], 20 * np.log10([0.05, 0.1, 0.15, 9, 1e-4])
    given = hertz, [1, 1, 1, 1, 0], energy.tolist()
    assert bins(replace(PAPER, energy="none"), *given) == [45, 122, 199, 255, 0]
    assert bins(replace(PAPER, pitch="none"), *given) == [40, 80, 121, 255, 0]


@pytest.mark.parametrize("switch", SWITCHES, ids=str)
@pytest.mark.parametrize("preset", [FAST, FAST_MEL, replace(PAPER, generator="source-filter")])
def test_padding_changes_no_loss(sentence, preset, switch):
    config = replace(preset, **switch)
    objective, plain = Objective(build(config)).eval(), batch_of(sentence, config)
    given = plain.inputs

    def longer(x, by=30, value=0):
        return pad(x, (0, 0) * (x.ndim - 2) + (0, by), value=value)

    padded = given._replace(
        symbols=longer(given.symbols, 9, 20),
        **{name: longer(getattr(given, name), 9) for name in ("symbol_mask", "durations")},
        **{n: longer(getattr(given, n)) for n in ("frames", "frame_mask", "window", "window_mask")},
        contours=Contours(*(longer(contour, value=0.7) for contour in given.contours)),
        mel=longer(given.mel, value=4),
        pulses=longer(given.pulses, 30 * HOP, 3),
        noise=longer(given.noise, 30 * HOP, -2),
    )
    batch = plain._replace(
        inputs=padded, components=longer(plain.components), samples=longer(plain.samples, 30 * HOP)
    )
    torch.testing.assert_close(objective(plain), objective(batch), atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("switch", SWITCHES, ids=str)
@pytest.mark.parametrize("preset", [FAST, FAST_MEL, PAPER, PAPER_2S])
def test_every_weight_learns_on_a_device_that_is_not_the_cpu(sentence, preset, switch):
    """PyTorch's meta device refuses to mix with the CPU, as a GPU does."""
    config, device = replace(preset, **switch), torch.device("meta")
    model = build(config).to(device)
    Objective(model)(batch_of(sentence, config).to(device), True)["total"].backward()
    assert [name for name, weight in model.named_parameters() if weight.grad is None] == []


@pytest.mark.parametrize("preset", [FAST, PAPER])
@pytest.mark.parametrize("name", ["pitch", "energy"])
def test_a_variance_that_is_off_reaches_neither_decoder_nor_encoder(sentence, preset, name):
    for kind, is_used in [("none", False), ("frame", True)]:
        config = replace(preset, **{name: kind})
        model, batch = build(config).eval(), batch_of(sentence, config)
        given = batch.inputs
        changes = {key: getattr(given.contours, key).flip(1) for key in Contours._fields}
        changes = {k: x for k, x in changes.items() if (k == "energy") == (name == "energy")}
        other = given._replace(contours=given.contours._replace(**changes))
        assert torch.equal(model(given).mel, model(other).mel) != is_used
        assert ("encoder" in reached(model, Objective(model)(batch)[name])) == is_used


@pytest.mark.parametrize("preset", [FAST, PAPER])
def test_phoneme_level_variances_are_one_value_for_each_phoneme(preset):
    model = build(replace(preset, pitch="phoneme", energy="phoneme")).eval()
    states, centre = torch.randn(1, 2, preset.encoder_width), torch.tensor([200.0])
    grid = Grid(torch.tensor([[2, 3]]), torch.arange(5)[None], torch.tensor([[0, 0, 1, 1, 1]]))
    guess = model.adaptor.predict(states, grid, torch.ones(1, 1))
    for contour in (guess.pitch, guess.energy):
        assert contour.unique_consecutive(return_counts=True)[1].tolist() == [2, 3]

    def added(hertz, energy):
        given = Contours(torch.tensor([hertz]), torch.ones(1, 5), torch.tensor([energy]))
        return model.adaptor(states, grid, given, centre)

    moving = added([100.0, 400, 75, 150, 300], [-20.0, -30, -45, -40, -35])
    torch.testing.assert_close(moving, added([200.0] * 2 + [150] * 3, [-25.0] * 2 + [-40] * 3))


@pytest.mark.parametrize("config", [FAST, PAPER, replace(PAPER, pitch="frame")])
def test_perfect_predictions_give_back_the_contours(sentence, config):
    adaptor, batch = build(config).adaptor, batch_of(sentence, config)
    true, centre = batch.inputs.contours, torch.tensor([200.0])
    back = adaptor.contours(adaptor.targets(true, batch.components, batch.moments, centre), centre)
    assert (back.pitch / true.pitch).log2().abs().mean() < 0.5 / 12
    assert (back.energy - true.energy)[true.energy > -68].abs().max() < 0.01


def test_only_the_papers_predicted_pitch_has_its_steps_smoothed():
    stairs = torch.arange(80).div(20).floor()[None, :, None]
    guess = Variances(stairs, torch.zeros(1, 2), torch.ones(1, 80), torch.zeros(1, 80))
    light, smooth = (build(config).adaptor.smoothed(guess).pitch for config in (FAST, PAPER))
    assert light.equal(stairs)
    assert smooth.diff(dim=1).max() < 0.1
    assert smooth[0, [0, 30, 79], 0].tolist() == pytest.approx([0, 1, 3], abs=0.02)


def test_a_decoder_without_blocks_is_linear_and_reads_no_padding():
    decoder, speaker = build(replace(PAPER, decoder_blocks=0)).decoder, torch.ones(1, 1)
    a, b = torch.randn(2, 1, 20, PAPER.decoder_width)
    mask = (torch.arange(20) < 12).float()[None, :, None]
    mean = (decoder(a, speaker, mask) + decoder(b, speaker, mask)) / 2
    torch.testing.assert_close(decoder((a + b) / 2, speaker, mask), mean)
    torch.testing.assert_close(decoder(a, speaker, mask)[:, :12], decoder(a[:, :12], speaker, None))


@pytest.mark.parametrize("config", [FAST_MEL, PAPER_2S])
def test_mixed_precision_rounds_the_losses_and_no_more(sentence, config, monkeypatch):
    monkeypatch.setattr(Hardware, "has_bfloat16", True)
    batch, hardware = batch_of(sentence, config), Hardware(torch.device("cpu"))
    exact, mixed = (
        hardware.wrap(Objective(build(config)), replace(config, mixed_precision=on))(batch, True)
        for on in (False, True)
    )
    assert exact["total"] != mixed["total"]
    torch.testing.assert_close(mixed, exact, rtol=0.05, atol=0.01)


def test_depthwise_convolutions_stay_in_float32_on_a_cpu():
    stack, types = LightStack(FAST, 0, 8, 3, "c", 3), []
    stack.is_mixed = True
    for layer in (stack.blocks[0].conv, stack.blocks[0].expand):
        layer.register_forward_hook(lambda _, given, out: types.append(out.dtype))
    stack(torch.zeros(1, 64, 8), None, None)
    assert types == [torch.float32, torch.bfloat16]


def test_each_loss_teaches_the_parts_that_the_paper_says(sentence):
    for config, sound in [(PAPER, {"wavenet"}), (PAPER_2S, {"encoder", "adaptor", "wavenet"})]:
        model, batch = build(config), batch_of(sentence, config)
        assert "adversarial" not in Objective(model)(batch)
        losses = Objective(model)(batch, True)
        assert reached(model, losses["mel"]) == {"encoder", "adaptor", "decoder"}
        assert reached(model, losses["stft"]) == reached(model, losses["adversarial"]) == sound
        assert reached(model, losses["discriminator"]) == {"discriminator"}
        total = losses.pop("total")
        torch.testing.assert_close(total, sum(losses.values()) + 3 * losses["adversarial"])


def test_the_stft_loss_is_convergence_plus_log_error():
    samples = torch.randn(2, 8000, generator=torch.Generator().manual_seed(0))
    assert multi_resolution(samples, samples) == 0
    assert multi_resolution(samples / 2, samples) == pytest.approx(0.5 + np.log(2), abs=1e-3)


@pytest.mark.parametrize(("preset", "width"), [("paper", 80), ("paper-2s", 256)])
def test_the_wavenet_looks_both_ways_and_no_further_than_speaking_allows(preset, width):
    features = torch.randn(1, 41, width, dtype=torch.float64, requires_grad=True)
    wavenet = WaveNet(replace(PRESETS[preset], wavenet_width=8)).double().requires_grad_(False)
    frames = wavenet.upsample.in_context(features, None)
    samples = wavenet(frames, torch.randn(1, 41 * HOP, dtype=torch.float64)).samples
    samples[0, 20 * HOP : 21 * HOP].sum().backward()
    seen = features.grad[0].any(1).nonzero() - 20
    assert -CONTEXT_FRAMES <= seen.min() <= -12
    assert 12 <= seen.max() <= CONTEXT_FRAMES


@pytest.mark.parametrize(("dropout", "in_blocks"), [(0.5, 0.1), (0.05, 0.05), (0.0, 0.0)])
def test_fft_blocks_have_the_papers_dropout_or_less(dropout, in_blocks):
    model = FastSpeech2(replace(PAPER, dropout=dropout), list(SYMBOLS), [150.0])
    assert {part.stack.blocks[0].dropout.p for part in (model.encoder, model.decoder)} == {
        in_blocks
    }
