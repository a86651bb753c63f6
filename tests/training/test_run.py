"""A run's clock, and the checkpoints of earlier releases."""

from dataclasses import replace
from pathlib import Path

import fixed
import pytest
import torch

from fastspeech2.model.config import PRESETS, stored
from fastspeech2.training import loop
from fastspeech2.training.run import Run

pytestmark = pytest.mark.slow

TESTS = Path(__file__).parents[1]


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
    widths = dict.fromkeys(["encoder_width", "predictor_width", "decoder_width"], 8)
    depths = {"encoder_layers": "ca", "heads": 2, "predictor_blocks": 1, "decoder_blocks": 1}
    assert run.config == replace(stored(fixed.voice_file().config), **widths, **depths)
    assert (run.step, run.seconds, run.progress, run.heard) == (1, 2, 0.25, heard)
    for model in (run.model, run.average, run.best):
        torch.testing.assert_close(dict(model.state_dict()), dict(state["model"]))
    # The optimiser finds its moments by their order.
    assert [*run.model.state_dict()] == [*state["model"]]
    optimiser = run.optimiser
    assert [m.shape for m in optimiser.momenta] == [m.shape for m in optimiser.matrices]
    for weight in optimiser.adam.param_groups[0]["params"]:
        assert optimiser.adam.state[weight]["exp_avg"].shape == weight.shape
