"""Graphs whose large matrices multiply in 8-bit integers, which a CPU does several times as fast.

They hold those matrices ready rounded, because rounding them would be most of a voice's loading.
"""

import re
from dataclasses import replace

import numpy as np
import onnx
import onnxscript.optimizer
from onnx import helper, numpy_helper
from onnx.helper import make_node

from fastspeech2.inference.runtime import Runtime
from fastspeech2.voices.file import INT8, Graph, Tensors, VoiceFile

# Without VNNI, x86 adds two products in 16 bits, and 2 * 255 * 64 is the most that fits.
MAX_WEIGHT = 64
LARGE_LAYERS = r"\.(blocks\.\d+\.(?!norm)|filter_head|project)"  # the others take little time
DOMAIN = "com.microsoft"  # of ONNX Runtime's own operators


def quantise(file: VoiceFile) -> VoiceFile:
    """Make a voice's 8-bit graphs anew. A later change to its large layers does not reach them."""
    if not file.architecture.is_fast:
        return file
    floats = {name: graph for name, graph in file.graphs.items() if not name.endswith(INT8)}
    rounded = {name + INT8: _in_8_bits(graph, file.weights) for name, graph in floats.items()}
    return replace(file, graphs=floats | rounded)


def _in_8_bits(graph: Graph, weights: Tensors) -> Graph:
    model = onnx.load_model_from_string(graph.onnx)
    large = _large_constants(model, {name: weights[name] for name in graph.weights})
    nodes, constants = model.graph.node, {}
    sums = {node.input[0]: node for node in nodes if node.op_type == "Add"}
    for node in nodes:
        if node.op_type == "MatMul" and node.input[1] in large:
            # Every such layer has a bias, and ONNX Runtime has one operator for it all.
            (x, name), total = node.input, sums[node.output[0]]
            whole, steps = f"{name}.whole", f"{name}.steps"
            constants[whole], constants[steps] = _rounded(large[name])
            inputs = x, whole, steps, "", total.input[1]
            total.CopyFrom(make_node("DynamicQuantizeMatMul", inputs, total.output, domain=DOMAIN))
        else:
            constants |= {f"{name}.stored": large[name] for name in node.input if name in large}
            node.input[:] = [f"{name}.stored" if name in large else name for name in node.input]
    model.graph.initializer.extend(map(numpy_helper.from_array, constants.values(), constants))
    model.opset_import.add(domain=DOMAIN, version=1)
    onnxscript.optimizer.remove_unused_nodes(model)
    used = {tensor.name for tensor in model.graph.initializer}
    return Graph(model.SerializeToString(), [name for name in graph.weights if name in used])


def _large_constants(model: onnx.ModelProto, weights: Tensors) -> Tensors:
    """What the graph works out from the large layers' weights, before it uses its inputs."""
    variable = {value.name for value in model.graph.input}
    large, steps, wanted = {name for name in weights if re.search(LARGE_LAYERS, name)}, [], set()
    for node in model.graph.node:
        if not variable.isdisjoint(node.input):
            variable.update(node.output)
            wanted |= large.intersection(node.input)
            continue
        steps.append(node)
        if not large.isdisjoint(node.input):
            large.update(node.output)
    constants = [
        numpy_helper.from_array(weights[x.name].astype("f"), x.name) if x.name in weights else x
        for x in model.graph.initializer
    ]
    names, runtime = sorted(wanted), Runtime()
    outputs = [*map(helper.make_empty_tensor_value_info, names)]
    part = helper.make_model(
        helper.make_graph(steps, "constants", [], outputs, constants),
        opset_imports=model.opset_import,
        ir_version=model.ir_version,
    )
    values = runtime.session(part.SerializeToString(), runtime.options()).run(names, {})
    return dict(zip(names, values, strict=True))


def _rounded(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the scale of each column."""
    steps = np.abs(matrix).max(0).clip(1e-12) / MAX_WEIGHT
    return np.rint(matrix / steps).astype(np.int8), steps
