"""Eight-bit graphs and the GPU do not change what is said."""

import fixed
import numpy as np
import onnx
import onnxruntime
import pytest
from fixed import SENTENCES
from measures import level
from toys import in_floats

from fastspeech2 import InputError, Voice
from fastspeech2.audio.spectra import log_mel
from fastspeech2.inference import runtime
from fastspeech2.training.quantise import quantise
from fastspeech2.voices.file import INT8

pytestmark = pytest.mark.slow

TEXT = " ".join(SENTENCES * 4)


def assert_same(ours, theirs):
    np.testing.assert_array_equal(ours.samples, theirs.samples)
    assert ours.words == theirs.words


@pytest.mark.parametrize("is_stored", [False, True])
def test_eight_bits_sound_as_floats_do(fixed_voice, is_stored):
    """The fixed voice is older, and rounds its matrices as it loads."""
    floats = Voice(in_floats(fixed.voice_file()))
    voice = Voice(quantise(fixed.voice_file())) if is_stored else fixed_voice
    score = floats.plan(TEXT)
    ours, theirs = voice.speak(score).samples, floats.speak(score).samples
    assert not np.array_equal(ours, theirs)
    assert level(ours - theirs) < level(theirs) - 20
    assert np.abs(log_mel(ours) - log_mel(theirs)).mean() < 0.04  # a third of a dB
    assert voice.speak(TEXT).duration == pytest.approx(floats.speak(TEXT).duration, rel=0.01)


def test_no_sum_of_two_products_overflows_without_vnni():
    graphs = quantise(fixed.voice_file()).graphs
    for name in ("encode", "predict", "decode"):
        graph = onnx.load_model_from_string(graphs[name + INT8].onnx).graph
        matrices = {node.input[1] for node in graph.node if "Quantize" in node.op_type}
        found = [onnx.numpy_helper.to_array(x) for x in graph.initializer if x.name in matrices]
        assert len(found) == len(matrices) >= 6
        assert all(0 < 2 * 255 * np.abs(x.astype(int)).max() < 2**15 for x in found)


def test_without_a_gpu_cuda_is_a_clear_error(monkeypatch, fails, tmp_path):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [runtime.CPU])
    assert "onnxruntime-gpu" in fails("say", "Hi", "--device", "cuda", "-o", tmp_path / "a.wav")
    with pytest.raises(InputError, match="cpu or cuda, not 'tpu'"):
        Voice.load(device="tpu")


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cuda_never_falls_back_to_the_cpu(monkeypatch):
    if runtime.CUDA in onnxruntime.get_available_providers():
        pytest.skip("this needs ONNX Runtime's build for CPUs")
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [runtime.CUDA, runtime.CPU])
    with pytest.raises(InputError, match="cannot use a GPU"):
        Voice.load(device="cuda")


def test_a_gpu_is_given_the_graphs_in_floats(monkeypatch):
    moved = []
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [runtime.CUDA])
    monkeypatch.setattr(runtime, "_move_to_gpu", moved.append)
    floats = Voice(in_floats(fixed.voice_file()))
    assert_same(Voice.load(fixed.VOICE, device="cuda").speak(TEXT), floats.speak(TEXT))
    assert len(moved) == 3
