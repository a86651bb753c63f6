import fixed
import numpy as np
import pytest
import torch
from tiny import batch_of
from toys import in_floats

from fastspeech2 import Voice
from fastspeech2.audio import level
from fastspeech2.model.config import Config
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.model.length_regulator import CuedRegulator, Grid, LengthRegulator
from fastspeech2.model.transforms import overlap_add, power
from fastspeech2.training.optimiser import orthogonalise

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def file():
    return fixed.voice_file()


@pytest.fixture(scope="module")
def model(file):
    model = FastSpeech2(Config(**file.config), file.symbols, [s.pitch for s in file.speakers])
    model.load_state_dict({name: torch.tensor(value) for name, value in file.weights.items()})
    return model.eval().requires_grad_(False)


@pytest.mark.parametrize("speaker", [0, 1])
@pytest.mark.parametrize(
    "text", ["Oh.", "When the kettle boils, pour slowly and wait for a while."]
)
def test_the_exported_voice_matches_pytorch(file, model, text, speaker):
    voice = Voice(in_floats(file))
    score = voice.plan(text, speaker=voice.speakers[speaker])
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
    np.testing.assert_allclose(voice.speak(score).samples, level.limit(samples), atol=2e-4)


def test_length_regulators_repeat_each_state():
    cued = CuedRegulator(1, 1).requires_grad_(False)
    for parameter in cued.parameters():
        parameter.zero_()
    cued.project.weight.fill_(1)
    states = torch.tensor([[[1.0], [2], [3], [4]]])
    grid = Grid(torch.tensor([[2, 0, 3, 1]]), torch.arange(6)[None])
    for regulator in (LengthRegulator(), cued):
        assert regulator(states, grid).ravel().tolist() == [1, 1, 3, 3, 3, 4]


@pytest.mark.parametrize("shape", [(32, 96), (96, 32)])
def test_muon_evens_out_singular_values(shape):
    x = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    values = torch.linalg.svdvals(orthogonalise(x * torch.logspace(-3, -2, shape[1])))
    assert 0.6 < values.min() <= values.max() < 1.25


def test_the_transforms_own_gradients_are_right():
    torch.manual_seed(0)
    x = torch.randn(2, 64, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradcheck(lambda x: power(x, 16, 4), x)
    assert torch.autograd.gradcheck(lambda x: overlap_add(x.view(2, 4, 16), 4), x)
