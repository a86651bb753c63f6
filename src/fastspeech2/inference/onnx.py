"""The exported model, on ONNX Runtime. docs/design.md describes its graphs."""

import os
from dataclasses import replace
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import ArrayLike

from fastspeech2.audio.source_filter import fill_unvoiced
from fastspeech2.audio.spectra import Floats
from fastspeech2.errors import InputError
from fastspeech2.inference.runtime import Runtime
from fastspeech2.voices.file import INT8, VoiceFile
from fastspeech2.voices.speakers import Blend, Speakers

GRAPHS = ("decode", "encode", "predict", "vocode")
CACHED_SENTENCES = 12  # for each worker: more than are ever between planning and rendering
ONE_CORE = Runtime()


class OnnxBackend:
    def __init__(self, file: VoiceFile, runtime: Runtime = ONE_CORE):
        self.rate, self.architecture = file.sample_rate, file.architecture
        self.language, self.symbols = file.language, frozenset(file.symbols)
        self.has_vocoder = "vocode" in file.graphs
        self._ids = {symbol: i for i, symbol in enumerate(file.symbols)}
        # A light model's steps are too short to share out, so each thread takes a sentence.
        self.workers, self.runtime = 1, runtime
        if self.architecture.is_fast or runtime.device == "cuda":
            self.workers = min(runtime.threads, os.cpu_count() or 1)
            self.runtime = replace(runtime, threads=1)
        # The largest first, so that the others fit into what its loading frees.
        names = GRAPHS if self.has_vocoder else GRAPHS[:-1]
        self._sessions = {name: _session(file, name, self.runtime) for name in names}
        # An export drops the inputs that its model does not use.
        self._inputs = {n: [x.name for x in s.get_inputs()] for n, s in self._sessions.items()}
        self.speakers = Speakers(file.speakers, "shares" in self._inputs["encode"])
        # A sentence is encoded to plan it, and again moments later to voice it.
        self.encode = lru_cache(maxsize=CACHED_SENTENCES * self.workers)(self._encode)

    def _encode(self, symbols: tuple[str, ...], blend: Blend) -> list[Floats]:
        if unknown := set(symbols) - self.symbols:
            raise InputError(f"this voice has no symbol {min(unknown)!r}")
        return self._run("encode", **_who(blend), symbols=[self._ids[s] for s in symbols])

    def predict(self, states: Floats, blend: Blend, durations: list[int]) -> list[Floats]:
        """Pitch, voicing and energy."""
        pitch, *rest = self._run_on_frames("predict", states, blend, durations, {})
        return [pitch * 2 ** (blend.speaker.tuning / 12), *rest]

    def decode(
        self, states: Floats, blend: Blend, durations: list[int], pitch: Floats, energy: Floats
    ) -> list[Floats]:
        """The filters, or if the voice has a vocoder, its features: [frames, width]."""
        contours = _melody(pitch) | {"energy": energy}
        return self._run_on_frames("decode", states, blend, durations, contours)

    def filters(self, features: Floats, pitch: Floats) -> list[Floats]:
        return self._run("vocode", features=features, **_melody(pitch))

    def wavenet(self, features: Floats, noise: Floats) -> Floats:
        return self._run("vocode", features=features, noise=noise)[0]

    def _run_on_frames(
        self,
        graph: str,
        states: Floats,
        blend: Blend,
        durations: list[int],
        contours: dict[str, np.ndarray],
    ) -> list[Floats]:
        """A graph takes whole steps. So the last frame is repeated to fill one, and then cut."""
        count, lengths = sum(durations), np.array(durations)
        frames = np.arange(count + -count % self.architecture.frames_per_step)
        contours = contours | {"owners": np.arange(len(lengths)).repeat(lengths)}
        inputs = {name: x.take(frames, mode="clip") for name, x in contours.items()}
        outputs = self._run(
            graph, states=states, durations=lengths, frames=frames, **_who(blend), **inputs
        )
        return [output[: len(output) * count // len(frames)] for output in outputs]

    def _run(self, graph: str, **inputs: ArrayLike) -> list[Floats]:
        feed = {name: np.asarray(inputs[name])[None] for name in self._inputs[graph]}
        return [output[0] for output in self._sessions[graph].run(None, feed)]


def _who(blend: Blend) -> dict[str, ArrayLike]:
    """Before format 5, a graph took one speaker's index."""
    return {"shares": blend.shares, "speaker": blend.shares.argmax()}


def _melody(pitch: Floats) -> dict[str, np.ndarray]:
    return {"pitch": fill_unvoiced(pitch), "voicing": (pitch > 0).astype(np.float32)}


def _session(file: VoiceFile, name: str, runtime: Runtime) -> onnxruntime.InferenceSession:
    options = runtime.options()
    # A graph may name files to read weights from. Under a plain file, there are none to find.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", __file__
    )
    has_int8 = runtime.device == "cpu" and name + INT8 in file.graphs
    graph = file.graphs[name + INT8 if has_int8 else name]
    arrays = [file.weights[weight].astype(np.float32) for weight in graph.weights]
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
    options.add_external_initializers(graph.weights, values)
    return runtime.session(graph.onnx, options)
