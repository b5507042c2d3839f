"""A multilayer perceptron in ONNX as an editable drawing."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from msgspec.structs import replace
from onnx import external_data_helper, helper, numpy_helper

from neurodraw.core.exchange.onnx_affine import Affine, Drawing, joined
from neurodraw.core.exchange.onnx_export import DIGEST_KEY, DRAWING_KEY, graph_digest
from neurodraw.core.exchange.onnx_operators import OPERATORS, Label, Normalised, Unfit, Value
from neurodraw.core.fileformat.text import parse_json
from neurodraw.core.files import StrPath, read_bytes
from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.network.binding import Columns
from neurodraw.core.network.model import Network
from neurodraw.core.network.templates import check_size
from neurodraw.core.project import Project, from_object
from neurodraw.core.tasks.model import Column, Encoding, Scaling, TableTask

MAX_MODEL_BYTES = 256 << 20
MAX_NODES = 20_000
# What NumPy, SciPy and onnx raise on tensors and attributes that make no sense.
_MALFORMED = (
    ArithmeticError,
    AttributeError,
    LookupError,
    OSError,
    TypeError,
    ValueError,
    onnx.checker.ValidationError,
)


def import_onnx(path: StrPath) -> Project:
    return read_model(path)[0]


def read_model(path: StrPath) -> tuple[Project, list[Path]]:
    """The drawing, and the files that it came from: weights may lie beside the model."""
    try:
        model = onnx.load_model_from_string(read_bytes(path, MAX_MODEL_BYTES))
    except DecodeError:
        model = onnx.ModelProto()
    if not model.graph.output:
        raise InputError(tr("{path} is not an ONNX model, or it is damaged.").format(path=path))
    properties = {entry.key: entry.value for entry in model.metadata_props}
    if isinstance(properties.get(DRAWING_KEY), str) and properties.get(DIGEST_KEY) == graph_digest(model):
        project = from_object(parse_json(properties[DRAWING_KEY].encode()))
        return replace(project, task=None) if isinstance(project.task, TableTask) else project, [Path(path)]
    try:
        with np.errstate(all="ignore"):
            reader = _Import(model, Path(path))
            return reader.project(), reader.files
    except InputError:
        raise
    except _MALFORMED as error:
        raise InputError(tr("The model is damaged: {reason}").format(reason=str(error)[:200])) from error


class _Import:
    def __init__(self, model: onnx.ModelProto, path: Path) -> None:
        graph = model.graph
        unknown = sorted({_operator(node) for node in graph.node} - OPERATORS.keys())
        if unknown:
            message = tr(
                "The model uses {operators}, which a drawn network cannot do. Only perceptrons import."
            )
            raise InputError(message.format(operators=listed(unknown)))
        if len(graph.node) > MAX_NODES:
            raise InputError(tr("A model may have at most {limit:,} operators.").format(limit=MAX_NODES))
        opset = next((each.version for each in model.opset_import if each.domain in ("", "ai.onnx")), 1)
        self.graph, self.folder, self.drawing = graph, path.parent, Drawing(opset)
        self.names: list[str] = []
        """Of the inputs, where the model gives them."""
        self.files = [path]
        self.numbers = 0
        self.values: dict[str, Value] = {tensor.name: self._array(tensor) for tensor in graph.initializer}
        self.ports = [port for port in graph.input if port.name not in self.values]
        self.scaling: tuple[Scaling, ...] = ()

    def _array(self, tensor: onnx.TensorProto) -> np.ndarray:
        self.numbers += abs(math.prod(tensor.dims))
        check_size(0, self.numbers // 2)
        if external_data_helper.uses_external_data(tensor):
            self.files.append(self.folder / external_data_helper.ExternalDataInfo(tensor).location)
            # onnx itself refuses a location outside the model's folder.
            external_data_helper.load_external_data_for_tensor(tensor, str(self.folder))
            tensor.data_location = onnx.TensorProto.DEFAULT
        return numpy_helper.to_array(tensor)

    def project(self) -> Project:
        for port in self.ports:
            sizes = [size.dim_value for size in port.type.tensor_type.shape.dim]
            row = sizes[1:] or [sizes[0] or 1] if sizes else [0]
            if min(row) < 1:
                message = tr("The model does not say how many values its input “{name}” has.")
                raise InputError(message.format(name=port.name[:100]))
            if len(sizes) > 1:
                self.drawing.rows = max(self.drawing.rows, sizes[0])
            self.values[port.name] = self.drawing.add_inputs((1, *row) if len(sizes) > 1 else (row[0],))
            if (len(self.ports) > 1 or math.prod(row) == 1) and isinstance(port.name, str):
                self.names += _names_within(port.name, math.prod(row))
        for node in self.graph.node:
            self.values[node.output[0]] = self._result(node)
        return self._ending([self.values[port.name] for port in self.graph.output])

    def _result(self, node: onnx.NodeProto) -> Value:
        operands = [self.values[name] if name else None for name in node.input]
        attributes = {attribute.name: self._attribute(attribute) for attribute in node.attribute}
        try:
            result = OPERATORS[node.op_type](self.drawing, *operands, **attributes)
        except (Unfit, TypeError, IndexError) as error:
            message = tr("The model uses {operator} in a way that a drawn network cannot do.")
            # Only the last step may be a softmax, so what follows one is not to blame.
            early = any(isinstance(operand, Normalised) for operand in operands)
            raise InputError(message.format(operator="Softmax" if early else node.op_type)) from error
        if node.op_type == "Scaler" and isinstance(result, Affine) and self._alone_reads_input(node):
            # Kept as the drawing's scaling, it leaves the first layer's weights as they were trained.
            scales = 1 / result.weights.diagonal()
            if np.isfinite(scales * result.offsets).all() and scales.all():
                self.scaling = tuple(map(Scaling, (-result.offsets * scales).tolist(), scales.tolist()))
                return self.values[node.input[0]]
        if isinstance(result, Affine) and not result.width:
            raise ValueError(f"{node.op_type} gives nothing")
        return result

    def _attribute(self, attribute: onnx.AttributeProto) -> Any:
        value = helper.get_attribute_value(attribute)
        return self._array(value) if isinstance(value, onnx.TensorProto) else value

    def _alone_reads_input(self, node: onnx.NodeProto) -> bool:
        name = node.input[0]
        return [port.name for port in self.ports] == [name] and sum(
            name in n.input for n in self.graph.node
        ) == 1

    def _ending(self, results: list[Value]) -> Project:
        label = next((result for result in results if isinstance(result, Label)), None)
        sums = [result for result in results if isinstance(result, Affine)]
        final = None
        if label:
            outputs = self._logits(label.sums)
        elif len(results) == 1 and isinstance(results[0], Normalised):
            outputs, final = results[0].sums, results[0].final
        elif len(sums) == len(results):
            outputs = joined(sums)
        else:
            raise InputError(tr("The model's outputs are neither numbers nor one set of classes."))
        if not self.drawing.inputs:
            raise InputError(tr("The model has no input."))
        # Under a softmax, a class's output must stay a logit.
        softmax = any(isinstance(value, Normalised) for value in self.values.values())
        network = self.drawing.network(outputs, not label or (outputs is label.sums and not softmax))
        names = tuple(self.names) if len(set(filter(None, self.names))) == self.drawing.inputs else ()
        network = Columns(names).name_all(network)
        features = tuple(Column(neuron.name) for neuron in network.inputs)
        named = len(names) == len(self.ports) > 1  # A lone input is mostly called X or input.
        if label:
            encoding = Encoding(features, (Column("class", label.classes),), self.scaling, named=named)
            return Project(_labelled(network, label.classes), encoding=encoding)
        targets = tuple(Column(neuron.id) for neuron in network.outputs)
        plain = not (self.scaling or final or named)
        return Project(
            network,
            encoding=None if plain else Encoding(features, targets, self.scaling, named=named, final=final),
        )

    def _logits(self, scores: Affine) -> Affine:
        """Two classes scored as 1 - σ(z) and σ(z) are one output, z."""
        drawing = self.drawing
        if scores.width == 2 and drawing.groups and drawing.groups[-1][0] == "sigmoid":
            weights, sums = scores.weights, drawing.groups[-1][1]
            pattern = weights.indices.tolist(), weights.data.tolist(), scores.offsets.tolist()
            if sums.width == 1 and pattern == ([drawing.count - 1] * 2, [-1, 1], [1, 0]):
                drawing.supersede_newest()
                return sums
        return scores


def _names_within(port: str, count: int) -> list[str]:
    return [port] if count == 1 else [f"{port}_{number + 1}" for number in range(count)]


def _operator(node: onnx.NodeProto) -> str:
    return (
        str(node.op_type) if node.domain in ("", "ai.onnx", "ai.onnx.ml") else f"{node.domain}.{node.op_type}"
    )


def _labelled(network: Network, classes: tuple[str, ...]) -> Network:
    labels = iter(classes if len(network.outputs) > 1 else classes[1:])
    neurons = tuple(replace(n, label=next(labels)) if n.kind == "output" else n for n in network.neurons)
    return Network(neurons, network.synapses)
