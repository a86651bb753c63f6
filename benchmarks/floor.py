"""The least time that a `fast` voice's arithmetic could take on this core, and what it takes."""

import argparse
import re
import time
import timeit
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
import onnxruntime
from onnx import helper
from threadpoolctl import threadpool_limits

from fastspeech2 import Voice
from fastspeech2.audio.source_filter import SIZE
from fastspeech2.audio.spectra import HOP
from fastspeech2.inference.runtime import Runtime
from fastspeech2.training.quantise import LARGE_LAYERS
from fastspeech2.voices.file import VoiceFile

SIDE = 1024  # of the matrices on which the peak is measured
BY_SYMBOL = ("encoder.", "duration_predictor.", "regulator.project.")
UNUSED = ("mel_head.", "symbol.", "speaker.", "filter_head.")  # not run, or not as they are


def peak(kind, left, right):
    """Operations a second, in ONNX Runtime's product of two large matrices."""
    x, matrix = np.ones((SIDE, SIDE), left), np.ones((SIDE, SIDE), right)
    graph = helper.make_graph(
        [helper.make_node(kind, ["x", "matrix"], ["y"])],
        kind,
        [helper.make_tensor_value_info("x", helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)],
        [helper.make_empty_tensor_value_info("y")],
        [onnx.numpy_helper.from_array(matrix, "matrix")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    session = Runtime().session(model.SerializeToString(), Runtime().options())
    return (
        2 * SIDE**3 / min(timeit.repeat(lambda: session.run(None, {"x": x}), number=1, repeat=50))
    )


def operations(file, symbols, frames):
    """Of the matrix products and transforms: in 8 bits, and in float32."""
    counts, architecture = np.zeros(2), file.architecture
    for name, weight in file.weights.items():
        if weight.ndim > 1 and not any(part in name for part in UNUSED):
            is_by_symbol = any(part in name for part in BY_SYMBOL)
            uses = symbols if is_by_symbol else frames / architecture.frames_per_step
            is_8_bit = weight.ndim == 2 and re.search(LARGE_LAYERS, name)
            counts[int(not is_8_bit)] += 2 * weight.size * uses
    sizes = np.array([architecture.voiced_band * SIZE, SIZE])  # of the two transforms
    head = 2 * architecture.decoder_width * ((sizes // 2 + 1) @ [2, 1])
    return (
        counts
        + np.array([head, 2.5 * sizes @ np.log2(sizes)]) * frames * architecture.frame_filters
    )


def share(work, owner, name):
    """Of the work's processor time, that is spent in one function."""
    function, times = getattr(owner, name), []

    def timed(*arguments, **keywords):
        began = time.thread_time()
        result = function(*arguments, **keywords)
        times.append(time.thread_time() - began)
        return result

    with patch.object(owner, name, timed):
        whole = timeit.timeit(work, timer=time.thread_time, number=3)
    return sum(times) / whole


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", nargs="?", default=Path(__file__).with_name("everyday.txt"))
    parser.add_argument("--voice", default="en")
    args = parser.parse_args()
    voice, text = Voice.load(args.voice), Path(args.text).read_text("utf-8-sig")

    segments = [segment for one in voice.plan(text).sentences for segment in one.segments]
    frames = sum(len(segment.energy) for segment in segments)
    seconds = frames * HOP / voice.sample_rate
    counts = operations(VoiceFile.load(args.voice), len(segments), frames) / seconds
    with threadpool_limits(1):
        peaks = peak("MatMulInteger", np.uint8, np.int8), peak("MatMul", np.float32, np.float32)
        speak = partial(voice.speak, text)
        taken = min(timeit.repeat(speak, number=1, repeat=9)) / seconds
        graphs = share(speak, onnxruntime.InferenceSession, "run")
        transforms = share(speak, np.fft, "rfft") + share(speak, np.fft, "irfft")
    print("For each second of audio:")
    for kind, count, most in zip(("8 bits", "float32"), counts, peaks, strict=True):
        print(
            f"  {kind}: {count / 1e6:.0f} million operations, at {most / 1e9:.0f} billion a second"
        )
    floor = sum(counts / peaks)
    print(f"  floor {1000 * floor:.2f} ms, taken {1000 * taken:.2f} ms: {taken / floor:.1f} times")
    print(f"  of that, {graphs:.0%} in ONNX Runtime and {transforms:.0%} in FFTs")


if __name__ == "__main__":
    main()
