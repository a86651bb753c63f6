"""The systems that are compared. Each runs on one thread, and streams by the sentence."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from huggingface_hub import hf_hub_download

from fastspeech2 import Voice  # before any peer, so that ONNX Runtime's telemetry is off

PIPER = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
# From espeak-ng's phonemes to Kokoro's.
REWRITES = "eɪ:A aɪ:I aʊ:W oʊ:O ɔɪ:Y dʒ:ʤ tʃ:ʧ ɚ:əɹ ɜ:ɜɹ ɾ:T ː: ɹɹ:ɹ"
FILLER = np.zeros(64 * 2**20 // 8)  # 64 MB


class System(NamedTuple):
    name: str
    rate: int
    stream: Callable[[str], Iterator[np.ndarray]]
    hello: list[str] | None = None  # a command that says so, into the file named after it

    def speak(self, text):
        return np.concatenate([*self.stream(text)])


def ours(name):
    """One for each of the voice's first two speakers."""
    voice = Voice.load(name)

    def system(speaker):
        def stream(text):
            return (chunk.samples for chunk in voice.stream(text, speaker=speaker))

        say = ["fastspeech2", "say", "Hello.", "--voice", name, "--speaker", speaker, "-o"]
        return System(speaker, voice.sample_rate, stream, [sys.executable, "-m", *say])

    return [*map(system, voice.speakers[:2])]


def piper():
    voice, path = _piper()
    voice.session = _session(path)  # Piper has no thread option

    def stream(text):
        return (chunk.audio_float_array for chunk in voice.synthesize(text))

    hello = [sys.executable, "-m", "piper", "-m", path, "Hello.", "-f"]
    return System("Piper", voice.config.sample_rate, stream, hello)


def hibari():
    from hibari import SAMPLE_RATE, Hibari

    model = Hibari(threads=1)
    hello = [sys.executable, "-m", "hibari", "Hello.", "-o"]
    return System("hibari", SAMPLE_RATE, lambda text: model.stream(text, seed=0), hello)


def kokoro(style_file):
    """As published, with espeak-ng's phonemes."""
    espeak, session = _piper()[0], _session(hf_hub_download(KOKORO, "onnx/model.onnx"))
    tokenizer = json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    styles = np.fromfile(style_file, np.float32).reshape(-1, 1, 256)

    def stream(text):
        for phonemes in map("".join, espeak.phonemize(text)):
            for rewrite in REWRITES.split():
                phonemes = phonemes.replace(*rewrite.split(":"))
            ids = [vocabulary[symbol] for symbol in phonemes if symbol in vocabulary]
            feed = {"input_ids": [[0, *ids, 0]], "style": styles[len(ids) - 1]}
            yield session.run(None, feed | {"speed": np.ones(1, np.float32)})[0][0]

    return System("Kokoro", 24_000, stream)


def empty_caches():
    """Or our second speaker would find the first one's model still in the processor's caches."""
    FILLER[:] += 1


def lines_of(path):
    return [line for line in Path(path).read_text("utf-8-sig").splitlines() if line.strip()]


def _piper():
    from piper import PiperVoice

    hf_hub_download(PIPER[0], PIPER[1] + ".json")
    path = hf_hub_download(*PIPER)
    return PiperVoice.load(path), path


def _session(path):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
