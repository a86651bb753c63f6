from dataclasses import asdict, replace

import fixed
import numpy as np
import pytest
import torch
from tiny import STRIDED, batch_of
from toys import in_floats

from fastspeech2 import Voice
from fastspeech2.audio import level
from fastspeech2.model.config import Config
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.length_regulator import CuedRegulator, Grid, LengthRegulator, owners_of
from fastspeech2.model.transforms import overlap_add, power
from fastspeech2.training.export import export_graphs, export_weights
from fastspeech2.training.optimiser import orthogonalise
from fastspeech2.training.quantise import quantise

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["trained", "strided"])
def model(request):
    """The fixed voice's model, or a random one in which each speaker has their own norms."""
    file, _ = fixed.voice_file(), torch.manual_seed(0)
    config = Config(**file.config) if request.param == "trained" else STRIDED
    model = FastSpeech2(config, file.symbols, [s.pitch for s in file.speakers])
    weights = file.weights
    if request.param == "strided":
        model.postfilter.amount.fill_(0.3)
        model.adaptor.contour_predictor.head.weight.data *= 0.03  # a pitch that a person could have
        model.adaptor.contour_predictor.head.bias.data *= 0
        for name, weight in model.named_parameters():
            if name.endswith("stack.speaker.weight"):
                torch.nn.init.normal_(weight, std=0.2)
        weights = export_weights(model)
    model.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    return model.eval().requires_grad_(False)


@pytest.fixture(scope="module")
def file(model):
    parts = {"weights": export_weights(model), "graphs": export_graphs(model)}
    return quantise(replace(fixed.voice_file(), config=asdict(model.config), **parts))


def frames_of(score):
    return sum(len(segment.pitch) for segment in score.sentences[0].segments)


def test_a_sentence_need_not_fill_its_last_step(file):
    voice = Voice(file)
    scores = [voice.plan("Oh" + " no" * n + ".") for n in range(8)]
    assert {frames_of(score) % 2 for score in scores} == {0, 1}
    for score in scores:
        assert len(voice.speak(score).samples) == frames_of(score) * 256


@pytest.mark.parametrize("speaker", [0, 1])
@pytest.mark.parametrize("text", ["Oh.", "When the kettle boils pour slowly and wait for a while."])
def test_the_exported_voice_matches_pytorch(file, model, text, speaker, monkeypatch):
    monkeypatch.setattr("fastspeech2.inference.prosody.MAX_SPACE_FRAMES", 200)  # no rule steps in
    voice = Voice(in_floats(file))
    texts = (text.replace(".", " no" * n + ".") for n in range(20))
    scores = (voice.plan(one, speaker=voice.speakers[speaker]) for one in texts)
    score = next(one for one in scores if frames_of(one) % model.config.stride == 0)
    given = batch_of(score.sentences[0], model.config, speaker).inputs
    out = model(given)
    guess = model.adaptor.contours(out.variances, model.centres[given.speaker])

    spoken = given.durations > 3
    assert (out.log_durations.expm1() - given.durations)[spoken].abs().max() < 0.501
    voiced = given.contours.voicing > 0
    tuned = guess.pitch * 2 ** (file.speakers[speaker].tuning / 12)
    assert (tuned - given.contours.pitch)[voiced].abs().max() < 0.06
    assert (guess.energy - given.contours.energy).abs().max() < 0.06
    samples = level.follow(out.samples[0].numpy(), given.contours.energy[0].numpy())
    # Training cuts the noise off at both ends, and speaking takes it from an endless loop.
    spoken, inner = voice.speak(score).samples, slice(256, -256)
    # Pulses that are made at a lower rate alias a little where a harmonic comes or goes.
    tolerance = 2e-4 if model.config.voiced_band == 1 else 1e-3
    np.testing.assert_allclose(spoken[inner], level.limit(samples)[inner], atol=tolerance)


def test_length_regulators_repeat_each_state():
    cued = CuedRegulator(1, 1, 1).requires_grad_(False)
    for parameter in cued.parameters():
        parameter.zero_()
    cued.project.weight.fill_(1)
    states = torch.tensor([[[1.0], [2], [3], [4]]])
    durations, frames = torch.tensor([[2, 0, 3, 1]]), torch.arange(6)[None]
    grid = Grid(durations, frames, owners_of(durations, frames))
    for regulator in (LengthRegulator(), cued):
        assert regulator(states, grid).ravel().tolist() == [1, 1, 3, 3, 3, 4]


@pytest.mark.parametrize("shape", [(32, 96), (96, 32)])
def test_muon_evens_out_singular_values(shape):
    x = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonalise(x[None] * torch.logspace(-3, -2, shape[1])))
    assert 0.6 < values.min() <= values.max() < 1.25


def test_the_transforms_own_gradients_are_right():
    torch.manual_seed(0)
    x = torch.randn(2, 64, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(lambda x: power(x, 16, 4), x)
    window = torch.rand(16, dtype=torch.double)
    assert torch.autograd.gradcheck(lambda x: overlap_add(x.view(2, 4, 16), window, 4), x)
