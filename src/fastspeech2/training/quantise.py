"""A graph whose large matrices multiply in 8-bit integers, which a CPU does several times as fast.

The weights are rounded by nodes of the graph, and ONNX Runtime runs those once, when it loads.
So a voice file still holds one copy of them, and that one can be trained further.
"""

import re

import onnx
from onnx.helper import make_node

from fastspeech2.voices.file import Graph

# Without VNNI, x86 adds two products in 16 bits, and 2 * 255 * 64 is the most that fits.
MAX_WEIGHT = 64.0
LARGE_LAYERS = r"\.(blocks\.\d+\.(?!norm)|filter_head|project)"  # the others take little time


def quantise(graph: Graph) -> Graph:
    model = onnx.load_model_from_string(graph.onnx)
    nodes, variable = [*model.graph.node], {value.name for value in model.graph.input}
    large = {name for name in graph.weights if re.search(LARGE_LAYERS, name)}
    del model.graph.node[:]
    for node in nodes:
        is_variable = not variable.isdisjoint(node.input)
        if is_variable:
            variable.update(node.output)
        elif not large.isdisjoint(node.input):  # made from such weights and constants alone
            large.update(node.output)
        if is_variable and node.op_type == "MatMul" and node.input[1] in large:
            model.graph.node.extend(_product(*node.input, *node.output))
        else:
            model.graph.node.append(node)
    return Graph(model.SerializeToString(), graph.weights)


def _product(x: str, weight: str, y: str) -> list[onnx.NodeProto]:
    """x times the weight, with one scale for the input and one for each output."""
    nodes: list[onnx.NodeProto] = []

    def add(kind: str, *inputs: str, **attributes: float | list[int]) -> str:
        nodes.append(make_node(kind, inputs, [f"{y}.{len(nodes)}"], **attributes))  # type: ignore[arg-type]
        return nodes[-1].output[0]

    weight, row = add("Transpose", weight), add("Constant", value_ints=[1])  # rows load faster
    top, bottom = (add(kind, weight, row, keepdims=0) for kind in ("ReduceMax", "ReduceMin"))
    peaks = add("Max", top, add("Neg", bottom), add("Constant", value_float=1e-12))
    steps = add("Div", peaks, add("Constant", value_float=MAX_WEIGHT))
    zeros = add("Cast", add("Sub", steps, steps), to=onnx.TensorProto.INT8)
    whole = add("Transpose", add("QuantizeLinear", weight, steps, zeros, axis=0))
    rounded, step, zero = (f"{y}.{name}" for name in ("input", "step", "zero"))
    nodes.append(make_node("DynamicQuantizeLinear", [x], [rounded, step, zero]))
    sums = add("Cast", add("MatMulInteger", rounded, whole, zero), to=onnx.TensorProto.FLOAT)
    scale = add("Mul", step, steps)
    return [*nodes, make_node("Mul", [sums, scale], [y])]
