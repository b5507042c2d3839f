"""A network as an ONNX model, in float64 unless the user asks for less."""

import hashlib
import json
import math
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from neurodraw.core.engine.symbols import SYMBOLS, Symbol, given, in_order
from neurodraw.core.exchange.blocks import blocks_of, gathering, output_blocks
from neurodraw.core.exchange.traced import traced_activation, traced_inputs, traced_logits
from neurodraw.core.network.class_scores import are_logits
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project, to_object
from neurodraw.core.tasks.model import TableTask

OPSET, IR_VERSION = 17, 8
# The drawing rides along, with the digest of the graph that it describes.
DRAWING_KEY, DIGEST_KEY = "neurodraw.drawing", "neurodraw.graph_sha256"

_OPERATORS = {"lt": "Less", "le": "LessOrEqual", "gt": "Greater", "ge": "GreaterOrEqual", "eq": "Equal"}


def graph_digest(model: onnx.ModelProto) -> str:
    return hashlib.sha256(model.graph.SerializeToString(deterministic=True)).hexdigest()


def onnx_model(project: Project, precision: str = "float64") -> onnx.ModelProto:
    """Takes `features`; gives `outputs`, or `probabilities` and `label`."""
    predictor = Predictor(project)
    encoding, builder = predictor.encoding, _Builder(precision)
    sums = builder.network(predictor, builder.inputs(predictor))
    width = len(encoding.classes or encoding.targets)
    if encoding.classes:
        sums = builder.logits(predictor, sums)
        if predictor.graph.output_count == 1:
            sums = builder.node("Mul", sums, builder.constant([0, 1]))
        builder.node("Softmax", sums, axis=1, output="probabilities")
        best = builder.node("ArgMax", sums, axis=1, keepdims=0)
        builder.node("Gather", builder.constant(encoding.classes, object), best, output="label")
        outputs = [
            builder.port("probabilities", width),
            helper.make_tensor_value_info("label", TensorProto.STRING, ["rows"]),
        ]
    else:
        final = {None: "Identity", "softmax": "Softmax", "log_softmax": "LogSoftmax"}[encoding.final]
        outputs = [builder.port(builder.node(final, sums, output="outputs"), width)]
    inputs = [builder.port("features", len(encoding.features))]
    graph = helper.make_graph(builder.nodes, "network", inputs, outputs, builder.constants)
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION, producer_name="Neurodraw")
    # Neither a table's rows or path nor a teacher's notes leave with the model.
    task = None if isinstance(project.task, TableTask) else project.task
    kept = encoding if isinstance(project.task, TableTask) else project.encoding
    drawing = Project(project.network, task, encoding=kept, title=project.title)
    properties = {
        "features": msgspec.json.encode(encoding.features).decode(),
        "targets": msgspec.json.encode(encoding.targets).decode(),
        DRAWING_KEY: json.dumps(to_object(drawing), separators=(",", ":")),
        DIGEST_KEY: graph_digest(model),
    }
    helper.set_model_props(model, properties)
    return model


class _Builder:
    def __init__(self, precision: str) -> None:
        self.dtype = np.dtype(precision)
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def port(self, name: str, width: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(self.dtype), ["rows", width]
        )

    def constant(self, values: Any, dtype: Any = None) -> str:
        with np.errstate(over="ignore"):
            array = np.array(values, dtype or self.dtype)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operator: str, *inputs: str, output: str | None = None, **attributes: Any) -> str:
        output = output or f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def columns(self, values: str, places: Any) -> str:
        return self.node("Gather", values, self.constant(places, np.int64), axis=1)

    def joined(self, parts: Sequence[str]) -> str:
        return parts[0] if len(parts) == 1 else self.node("Concat", *parts, axis=1)

    def inputs(self, predictor: Predictor) -> str:
        coder, inputs = predictor.coder, "features"
        if not coder.copies:
            features = [self.columns("features", [i]) for i in range(len(predictor.encoding.features))]
            # Times a column of zeros, even a constant formula has a value in each row.
            traced = [
                symbol
                if any(s.operation == "given" for s in in_order([symbol]))
                else symbol + 0 * given(features[0])
                for symbol in traced_inputs(coder, features)
            ]
            inputs = self.joined([self.traced(symbol) for symbol in traced])
        if predictor.encoding.inputs:
            inputs = self.node("Sub", inputs, self.constant(coder.input_offsets))
            inputs = self.node("Div", inputs, self.constant(coder.input_scales))
        return inputs

    def network(self, predictor: Predictor, inputs: str) -> str:
        blocks, values = blocks_of(predictor.graph), [inputs]
        for block in blocks:
            owners, places = gathering(blocks, block)
            feeding = self.joined([values[owner] for owner in owners])
            feeding = feeding if places is None else self.columns(feeding, places)
            weights, biases = block.matrix(predictor.parameters), predictor.parameters[block.biases]
            sums = self.node("Gemm", feeding, self.constant(weights), self.constant(biases))
            values.append(self.traced(traced_activation(block.activation, sums)))
        outputs = self.joined(values[-output_blocks(blocks, predictor.graph) :])
        if not predictor.encoding.outputs:
            return outputs
        scaled = self.node("Mul", outputs, self.constant(predictor.coder.output_scales))
        return self.node("Add", scaled, self.constant(predictor.coder.output_offsets))

    def logits(self, predictor: Predictor, outputs: str) -> str:
        if are_logits(predictor.coder.output_activations):
            return outputs
        columns = [self.columns(outputs, [i]) for i in range(predictor.graph.output_count)]
        return self.joined([self.traced(each) for each in traced_logits(predictor.coder, columns)])

    def traced(self, result: Symbol) -> str:
        if _is_relu(result):
            return self.node("Relu", result.operands[2].value)
        names: dict[Symbol, str] = {}
        for symbol in in_order([result]):
            if symbol.operation == "number":
                names[symbol] = self.constant(symbol.value)
            elif symbol.operation == "given":
                names[symbol] = symbol.value
            else:
                names[symbol] = self.elementary(symbol.operation, [names[each] for each in symbol.operands])
        return names[result]

    def elementary(self, operation: str, operands: list[str]) -> str:
        x = given(operands[0])
        if operation == "log1p":
            return self.traced(SYMBOLS.log(1 + x))
        # onnxruntime has these two in float32 only.
        if operation == "erf" and self.dtype == np.float64:
            return self.traced(_erf(SYMBOLS, x))
        if operation == "atan" and self.dtype == np.float64:
            rough = self.node("Atan", self.node("Cast", operands[0], to=TensorProto.FLOAT))
            angle = given(self.node("Cast", rough, to=TensorProto.DOUBLE))
            sin, cos = SYMBOLS.sin(angle), SYMBOLS.cos(angle)
            return self.traced(angle + (x * cos - sin) / (cos + x * sin))  # The tangent of what is missing.
        return self.node(_OPERATORS.get(operation, operation.capitalize()), *operands)


def _is_relu(symbol: Symbol) -> bool:
    """where(z <= 0, 0, z), for which runtimes have one quick operator."""
    if symbol.operation != "where" or symbol.operands[0].operation != "le":
        return False
    (tested, bound), low, high = symbol.operands[0].operands, *symbol.operands[1:]
    return tested is high and high.operation == "given" and bound.value == low.value == 0


def _erf(m: Any, x: Symbol) -> Symbol:
    """1 - exp(-x²)·g(x) to about 1e-15: g is smooth in t = 3x/(x + 3) - 1, and past 6 nothing is left."""

    def g(t: Any) -> Any:
        return np.array([math.erfc(size) * math.exp(size * size) for size in 3 * (1 + t) / (2 - t)])

    series = np.polynomial.chebyshev.chebinterpolate(g, 18)
    highest, *coefficients = np.polynomial.chebyshev.cheb2poly(series)[::-1].tolist()
    size = m.abs(x)
    size = m.where(size > 6, 6, size)
    t, total = 3 * size / (size + 3) - 1, m.number(highest)
    for coefficient in coefficients:
        total = total * t + coefficient
    value = 1 - m.exp(-(size * size)) * total
    result: Symbol = m.where(x < 0, -value, value)
    return result
