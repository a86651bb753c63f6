"""Steps that are replayed as CUDA graphs. Most of these tests need an NVIDIA GPU."""

from copy import deepcopy
from dataclasses import replace

import pytest
import torch
from tiny import FAST_MEL, PAPER, PAPER_2S, STRIDED, batch_of
from torch.utils._python_dispatch import TorchDispatchMode

from fastspeech2.audio.conditions import CLEAN
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.text.symbols import SYMBOLS
from fastspeech2.training.adaptation import Adaptation
from fastspeech2.training.device import Hardware, InlineExecutor
from fastspeech2.training.gradients import Gradients, GraphedGradients
from fastspeech2.training.losses import Objective
from fastspeech2.training.optimiser import Optimiser
from fastspeech2.training.room import Room

pytestmark = pytest.mark.slow
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")
EXCITED = replace(PAPER_2S, wavenet_layers=11, excitation_weight=1.0)
CONFIGS = [STRIDED, FAST_MEL, PAPER, PAPER_2S, EXCITED]
DEVICES = ["cpu", pytest.param("cuda", marks=needs_gpu)]


@pytest.fixture(scope="module")
def sentences(voice):
    """Two lengths, each of an even number of frames."""
    planned = (voice.plan(f"Count {'to ' * n}ten.").sentences[0] for n in range(20))
    return [one for one in planned if batch_of(one, PAPER).inputs.frames.shape[1] % 2 == 0][:2]


def build(config, device="cpu"):
    torch.manual_seed(0)
    return FastSpeech2(config, list(SYMBOLS), [200.0]).to(device)


@pytest.mark.parametrize("config", CONFIGS)
def test_a_step_reads_no_value_and_takes_no_tensor_from_the_host(sentences, config):
    """A graph could hold neither."""
    config, operations = replace(config, sample_rate=PAPER.sample_rate), set()
    batch = batch_of(sentences[0], config).to(torch.device("meta"))  # whose values cannot be read
    adaptation = Adaptation(60, CLEAN, Room(CLEAN)) if config.has_source_filter else None
    step = Gradients(Objective(build(config, "meta"), adaptation), InlineExecutor())

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            if any(torch.is_tensor(x) and x.is_cpu and x.ndim for x in args):
                operations.add(operation)
            return operation(*args, **kwargs or {})

    next(step([batch], True))  # its constants are copied now
    with Watch():
        next(step([batch], True))
    assert not operations


@needs_gpu
@pytest.mark.parametrize("config", [*CONFIGS, replace(PAPER, compile=True)])
def test_graphs_give_the_same_gradients(sentences, config):
    config = replace(config, sample_rate=PAPER.sample_rate, mixed_precision=False)
    device = torch.device("cuda")
    plain = Objective(build(config, device).eval())  # without dropout
    graphed = Hardware(device).wrap(deepcopy(plain), config)
    steps = Gradients(plain, InlineExecutor()), GraphedGradients(graphed, InlineExecutor())
    for number in range(12):  # each kind runs plainly, is recorded, and is replayed
        batch = batch_of(sentences[number % 2], config)
        batch = batch._replace(samples=batch.samples * (1 + number / 10)).to(device)
        wanted, found = (next(step([batch], number >= 6)) for step in steps)
        torch.testing.assert_close(found, wanted, rtol=1e-2, atol=1e-4)
        wanted, found = (
            torch.cat([p.grad.flatten() for p in one.parameters() if p.grad is not None])
            for one in (plain, graphed)
        )
        assert (found - wanted).norm() < 0.05 * wanted.norm()


@pytest.mark.parametrize("device", DEVICES)
def test_a_gradient_that_is_not_finite_changes_nothing(sentences, device):
    model = build(replace(PAPER, optimiser="muon"), device)
    optimiser, pool = Optimiser(model), InlineExecutor()
    batch = batch_of(sentences[0], PAPER).to(torch.device(device))
    step, first = Gradients(Objective(model), pool), deepcopy(model.state_dict())
    next(step([batch], True))
    assert optimiser.step(1e-3, pool)
    before = deepcopy([model.state_dict(), optimiser.momenta, optimiser.adam.state_dict()["state"]])
    assert not any(torch.equal(first[name], x) for name, x in before[0].items() if "guide" in name)

    next(step([batch._replace(samples=batch.samples * torch.nan)], True))
    assert not optimiser.step(1e-3, pool)
    after = [model.state_dict(), optimiser.momenta, optimiser.adam.state_dict()["state"]]
    torch.testing.assert_close(after, before, rtol=0, atol=0)
