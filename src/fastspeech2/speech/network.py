"""The exported model, on ONNX Runtime. Its methods are those of `model.fastspeech.FastSpeech2`."""

from functools import lru_cache

import numpy as np
import onnxruntime

from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError
from fastspeech2.speech.voice_file import VoiceFile


class Network:
    def __init__(self, file: VoiceFile, threads: int):
        self._ids = {symbol: i for i, symbol in enumerate(file.symbols)}
        # The largest first, so that the others fit into what its loading frees.
        self._sessions = {n: _session(file, n, threads) for n in ("decode", "encode", "predict")}
        # A sentence is encoded to plan it, and again moments later to voice it.
        self.encode = lru_cache(maxsize=4)(self._encode)

    def _encode(self, symbols: tuple[str, ...], speaker: int) -> list[Floats]:
        if unknown := set(symbols) - self._ids.keys():
            raise InputError(f"this voice has no symbol {min(unknown)!r}")
        return self._run("encode", speaker, symbols=np.array([self._ids[s] for s in symbols]))

    def predict(self, states: Floats, speaker: int, durations: list[int]) -> list[Floats]:
        return self._run("predict", speaker, states=states, **_timing(durations))

    def decode(
        self, states: Floats, speaker: int, durations: list[int], **contours: Floats
    ) -> list[Floats]:
        return self._run("decode", speaker, states=states, **_timing(durations), **contours)

    def _run(self, graph: str, speaker: int, **inputs: np.ndarray) -> list[Floats]:
        feed = {name: value[None] for name, value in inputs.items()}
        outputs = self._sessions[graph].run(None, feed | {"speaker": np.array([speaker])})
        return [output[0] for output in outputs]


def _timing(durations: list[int]) -> dict[str, np.ndarray]:
    return {"durations": np.array(durations), "frames": np.arange(sum(durations))}


def _session(file: VoiceFile, name: str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4  # failures are raised
    options.enable_mem_pattern = False  # it would keep a plan for every sentence length
    # A graph may name files to read weights from. Under a plain file, there are none to find.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", __file__
    )
    graph = file.graphs[name]
    arrays = [file.weights[weight].astype(np.float32) for weight in graph.weights]
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
    options.add_external_initializers(graph.weights, values)
    return onnxruntime.InferenceSession(
        graph.onnx, options, ["CPUExecutionProvider"], enable_fallback=False
    )
