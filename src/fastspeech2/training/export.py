"""A trained model to the graphs and weights of a voice file."""

import inspect
import logging
import warnings
from collections.abc import Callable

import onnx
import onnxscript.optimizer
import torch
from torch import Tensor, nn

from fastspeech2.audio.spectra import HOP, MELS
from fastspeech2.model.fastspeech import FastSpeech2
from fastspeech2.voices.file import Graph, Tensors


def export_weights(model: FastSpeech2) -> Tensors:
    """In half precision, for half the size."""
    return {name: value.half().cpu().numpy() for name, value in model.state_dict().items()}


def export_graphs(model: FastSpeech2) -> dict[str, Graph]:
    config = model.config
    length = config.frames_per_step * torch.export.Dim("steps")
    symbols, frames = {1: torch.export.Dim("symbols")}, {1: length}
    width = MELS if config.outputs_mel else config.decoder_width
    inputs = {
        "symbols": (torch.zeros(1, 7, dtype=torch.long), symbols),
        "states": (torch.zeros(1, 7, config.encoder_width), symbols),
        "shares": (torch.ones(1, len(model.centres)), None),
        "durations": (torch.full((1, 7), 5), symbols),
        "frames": (torch.arange(36)[None], frames),
        "owners": (torch.zeros(1, 36, dtype=torch.long), frames),
        **{name: (torch.ones(1, 36), frames) for name in ("pitch", "voicing", "energy")},
        "features": (torch.zeros(1, 36, width), frames),
        "noise": (torch.zeros(1, 36 * HOP), {1: HOP * length}),
    }
    methods: dict[str, Callable[..., tuple[Tensor | None, ...]]] = {
        "encode": model.encode,
        "predict": model.predict,
        "decode": model.decode,
    }
    if config.has_generator and not config.decodes_filters:
        methods["vocode"] = model.generate if config.has_wavenet else model.vocode
    graphs = {}
    for graph, method in methods.items():
        names = list(inspect.signature(method).parameters)
        examples, shapes = zip(*(inputs[name] for name in names), strict=True)
        given = dict(zip(names, examples, strict=True))
        proto = onnx_of(_Method(model, method.__name__).eval(), given, (shapes,))
        graphs[graph] = _without_weights(proto, model)
    return graphs


def onnx_of(
    module: nn.Module, examples: dict[str, Tensor], shapes: tuple[object, ...]
) -> onnx.ModelProto:
    """examples: of the inputs, by name. shapes: their axes that may have any length."""
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        program = torch.onnx.export(
            module,
            tuple(examples.values()),
            input_names=list(examples),
            dynamic_shapes=shapes,
            opset_version=20,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    return program.model_proto


def without_notes(proto: onnx.ModelProto) -> onnx.ModelProto:
    """The exporter's notes hold stack traces, with this machine's paths."""
    graph = proto.graph
    del graph.value_info[:]
    for item in (proto, graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        item.ClearField("metadata_props")  # type: ignore[attr-defined, unused-ignore]
    return proto


class _Method(nn.Module):
    def __init__(self, model: FastSpeech2, name: str):
        super().__init__()
        self.model, self.name = model, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(getattr(self.model, self.name)(*inputs))


def _without_weights(proto: onnx.ModelProto, model: FastSpeech2) -> Graph:
    """Leaves only the weights' names, so that one copy of them serves speaking and training."""
    shapes = {name: list(value.shape) for name, value in model.state_dict().items()}
    renamed = {f"model.{name}": name for name in shapes}
    graph, real = proto.graph, onnx.TensorProto.FLOAT
    # As inputs, the optimiser cannot fold them into constants of other names.
    for tensor in [tensor for tensor in graph.initializer if tensor.name in renamed]:
        graph.input.append(onnx.helper.make_tensor_value_info(tensor.name, real, tensor.dims))
        graph.initializer.remove(tensor)
    proto = onnxscript.optimizer.optimize(proto)
    graph = proto.graph

    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
    for value in [value for value in graph.input if value.name in renamed]:
        graph.input.remove(value)
    used = sorted({name for node in graph.node for name in node.input} & shapes.keys())
    for name in used:
        tensor = graph.initializer.add(name=name, data_type=real, dims=shapes[name])
        tensor.data_location = onnx.TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="weights")
    return Graph(without_notes(proto).SerializeToString(), used)
