"""Kokoro-82M's ONNX export, with its residual blocks computed by PyTorch.

Those blocks' long convolutions are three quarters of Kokoro's time. In bfloat16, where the
processor has it, they are several times as fast, and the error is 45 dB below the speech.
Most of the silence at both ends is left out as well.
"""

from pathlib import Path

import numba
import numpy as np
import onnx
import onnxruntime
import torch
from numpy.typing import NDArray

Array = NDArray[np.float32]
NODE = "/decoder/decoder/generator/"
WEIGHT = "decoder.decoder.generator."
PITCH = [f"encoder.predictor.F0_proj.{name}" for name in ("weight", "bias")]  # they give Hz
PRECISION = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
ROUND = 960  # lengths are padded to its multiples: kernels are compiled anew for every shape
_TURNS = np.linspace(0, 0.5, 200)
COSINE = tuple(np.polyfit(_TURNS**2, np.cos(2 * np.pi * _TURNS), 6).astype(np.float32))


@numba.njit(fastmath={"contract"}, cache=True)
def snake(x: Array, scale: Array, shift: Array, out: Array) -> None:
    """v - cos v in one pass. Unlike a call to cos, the polynomial vectorises."""
    for t in range(x.shape[0]):
        for c in range(x.shape[1]):
            v = x[t, c] * scale[c] + shift[c]
            turns = v * np.float32(0.5 / np.pi)
            square, cos = (turns - np.rint(turns)) ** 2, np.float32(0)
            for term in COSINE:
                cos = cos * square + term
            out[t, c] = v - cos


@numba.njit(cache=True)
def moments(x: Array, counts: Array) -> tuple[Array, Array]:
    # In float64, because some channels are nearly constant.
    first, second = np.zeros(x.shape[1]), np.zeros(x.shape[1])
    for t, share in enumerate(counts / counts.astype(np.float64).sum()):
        for c in range(x.shape[1]):
            first[c] += share * x[t, c]
            second[c] += share * x[t, c] * x[t, c]
    return first.astype(np.float32), (second - first * first).astype(np.float32)


class Layer:
    """Adaptive instance norm, the snake activation, and a dilated convolution."""

    def __init__(self, weight: Array, bias: Array, alpha: Array, fc: tuple[Array, Array], gap: int):
        self.gap, self.fc, self.alpha, self.bias = gap, fc, alpha.ravel(), bias
        # snake(y) = (v - cos v + 1) / 2a with v = 2ay: the constants move into the weights.
        scaled = torch.tensor(weight / (2 * self.alpha[:, None]))  # [out, in, kernel]
        self.sums = scaled.sum(2).numpy()
        self.weight = scaled[:, :, None].to(PRECISION, memory_format=torch.channels_last)

    def __call__(self, x: Array, counts: Array, style: Array) -> Array:
        """[time, channels] to the same. Row t stands for counts[t] rows."""
        length, channels = x.shape
        mean, variance = moments(x, counts)
        gamma, beta = np.split(self.fc[0] @ style + self.fc[1], 2)
        scale = 2 * self.alpha * (1 + gamma) / np.sqrt(variance + 1e-5)
        shift = 2 * self.alpha * beta - mean * scale

        left = self.weight.shape[3] // 2 * self.gap
        rows = -(-length // ROUND) * ROUND + 2 * left
        padded = np.full((rows, channels), -1, np.float32)  # what zero becomes
        snake(x, scale, shift, padded[left:])
        # Without its mean, a nearly constant channel keeps its detail in bfloat16.
        middle = padded[left : left + length : 16].mean(0)
        padded -= middle
        image = torch.from_numpy(padded).to(PRECISION)[None, None].permute(0, 3, 1, 2)
        out = torch.conv2d(image, self.weight, dilation=(1, self.gap))[0, :, 0, :length]
        return out.T.float().numpy() + (self.bias + self.sums @ (middle + 1))


class Kokoro:
    """Token ids and a style vector to samples at 24 kHz, on one thread."""

    def __init__(self, path: Path):
        torch.set_num_threads(1)
        model = onnx.load(path)
        self.weights = {t.name: onnx.numpy_helper.to_array(t) for t in model.graph.initializer}
        self.inputs = {node.name: node.input for node in model.graph.node}
        self.stages = [
            [self._block(f"noise_res.{stage}")]
            + [self._block(f"resblocks.{3 * stage + i}") for i in range(3)]
            for stage in range(2)
        ]
        sources = ["noise_convs.0/Conv", "noise_convs.1/Conv", "ups.0/ConvTranspose"]
        outputs = ["/encoder/Clip_output_0", *map(_out, sources)]
        self.head = _part(model, ["input_ids", "style", "speed", *PITCH], outputs)
        self.middle = _part(model, [_out("Div_2")], [_out("reflection_pad/Pad")])
        self.tail = _part(model, [_out("Div_4")], ["waveform"])

    def __call__(self, ids: list[int], style: Array, speed: float, semitones: float) -> Array:
        feed = {"input_ids": [ids], "style": style[None], "speed": np.float32([speed])}
        feed |= {name: self.weights[name] * np.float32(2 ** (semitones / 12)) for name in PITCH}
        durations, *sources, x = self.head.run(None, feed)
        frames = _frame_counts(durations.ravel())
        x = x[..., frames.repeat(x.shape[2] // len(frames)) > 0]
        for (first, *blocks), source, after in zip(
            self.stages, sources, (self.middle, self.tail), strict=True
        ):
            step, extra = divmod(source.shape[2], len(frames))
            counts = np.pad(frames.repeat(step), (0, extra), constant_values=1)
            source, counts = source[0].T[counts > 0], counts[counts > 0]
            x = _residual(first, source, counts, style[:128]) + x[0].T.copy()
            x = np.mean([_residual(block, x, counts, style[:128]) for block in blocks], axis=0)
            (x,) = after.run(None, {after.get_inputs()[0].name: x.T[None].copy()})
        return np.asarray(x[0])

    def _block(self, name: str) -> list[tuple[Layer, Layer]]:
        def layer(half: int, index: int) -> Layer:
            _, weight, bias = self.inputs[f"{NODE}{name}/convs{half}.{index}/Conv"]
            fc = f"{WEIGHT}{name}.adain{half}.{index}.fc"
            return Layer(
                self.weights[weight],
                self.weights[bias],
                self.weights[f"{WEIGHT}{name}.alpha{half}.{index}"],
                (self.weights[f"{fc}.weight"], self.weights[f"{fc}.bias"]),
                gap=2 * index + 1 if half == 1 else 1,
            )

        return [(layer(1, index), layer(2, index)) for index in range(3)]


def _frame_counts(durations: Array) -> Array:
    """How many frames each frame stands for: two stand in for the silence at each end.

    Simply cutting the silence moves the instance norms' statistics, and costs 0.5 Distill-MOS.
    """
    counts = np.ones(int(durations.sum()), np.float32)
    for start, end in ((2, int(durations[0]) - 6), (len(counts) - 15, len(counts) - 2)):
        if end - start > 2:
            counts[start:end] = 0
            counts[(start + end) // 2 - 1 :][:2] = (end - start) / 2
    return counts


def _residual(block: list[tuple[Layer, Layer]], x: Array, counts: Array, style: Array) -> Array:
    for first, second in block:
        x = x + second(first(x, counts, style), counts, style)
    return x


def _out(node: str) -> str:
    return f"{NODE}{node}_output_0"


def _part(
    model: onnx.ModelProto, inputs: list[str], outputs: list[str]
) -> onnxruntime.InferenceSession:
    """The part of the graph between some of its tensors."""
    known = {v.name for v in (*model.graph.value_info, *model.graph.input, *model.graph.output)}
    for name in {*inputs, *outputs} - known:
        model.graph.value_info.append(
            onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3  # it warns of weights that are inputs too
    part = onnx.utils.Extractor(model).extract_model(inputs, outputs)
    return onnxruntime.InferenceSession(part.SerializeToString(), options)
