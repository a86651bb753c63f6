"""A voice with broken weights or graphs is refused, and training never writes one."""

import random
from dataclasses import replace

import numpy as np
import onnx
import pytest
from tiny import FAST
from toys import model

from fastspeech2 import InputError
from fastspeech2.training.job import TrainingJob
from fastspeech2.training.monitor import Monitor
from fastspeech2.training.train import train
from fastspeech2.voices.graph import initializer_shapes, is_finite

pytestmark = pytest.mark.slow


def spoiled(tensor, rng):
    tensor = tensor.copy()
    tensor.flat[rng.randrange(tensor.size)] = rng.choice([np.nan, np.inf, -np.inf])
    return tensor


@pytest.mark.parametrize("seed", range(6))
def test_one_number_that_is_not_finite_is_found(file, refuses, seed):
    rng = random.Random(seed)
    name = rng.choice(sorted(file.weights))
    refuses(replace(file, weights=file.weights | {name: spoiled(file.weights[name], rng)}), name)
    name = rng.choice(["means", "covariances"])
    refuses(replace(file, aligner=file.aligner | {name: spoiled(file.aligner[name], rng)}), name)

    name = sorted(file.graphs)[seed]
    proto = onnx.load_model_from_string(file.graphs[name].onnx)
    tensor = rng.choice([t for t in proto.graph.initializer if t.raw_data and t.data_type == 1])
    tensor.raw_data = spoiled(onnx.numpy_helper.to_array(tensor), rng).tobytes()
    graph = replace(file.graphs[name], onnx=proto.SerializeToString())
    refuses(replace(file, graphs=file.graphs | {name: graph}), name)


@pytest.mark.parametrize(
    "constant",
    ["value_float = X", "value_floats = [1.0, X]", "value = float {X}", "value = double {X}"],
)
def test_a_constant_of_a_node_is_found(constant):
    text = f"() => (float y) {{ y = Constant<{constant}>() }}"
    assert is_finite(model(text.replace("X", "2.5")))
    assert not is_finite(model(text.replace("X", "inf")))


def test_shapes_are_read_as_onnx_reads_them(file):
    for graph in file.graphs.values():
        tensors = onnx.load_model_from_string(graph.onnx).graph.initializer
        assert initializer_shapes(graph.onnx) == {t.name: tuple(t.dims) for t in tensors}


def test_training_refuses_a_voice_that_lacks_a_weight_of_its_own(file, corpus, tmp_path, fails):
    del file.weights["decoder.mel_head.bias"]  # speaking does not need it
    file.save(tmp_path / "a.voice")
    options = ["-o", tmp_path / "b.voice", "--from", tmp_path / "a.voice"]
    assert "a.voice is damaged" in fails("train", corpus, *options)


def test_weights_that_overflow_are_not_written(corpus, tmp_path, monkeypatch, shared_graphs):
    def close(self, real=Monitor.close):
        self._run.best.decoder.mel_head.bias.data.fill_(1e6)
        real(self)

    monkeypatch.setattr(Monitor, "close", close)
    job = TrainingJob(corpus / "low", tmp_path / "a.voice", FAST, steps=1)
    with pytest.raises(InputError, match="training has failed: decoder.mel_head.bias"):
        train(job)
    assert (job.output.exists(), job.checkpoint.exists()) == (False, True)
