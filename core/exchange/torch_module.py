"""A network as a trainable torch.nn.Module."""

from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from neurodraw.core.engine.torch_backend import namespace
from neurodraw.core.exchange.blocks import blocks_of, gathering, output_blocks
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.class_scores import are_logits, logit
from neurodraw.core.pipeline.prediction import Predictor
from neurodraw.core.project import Project
from neurodraw.core.tasks.port_coding import Computed, OneHot


class NetworkModule(nn.Module):
    """[row, feature] in the user's units, with a category as its index, to the targets in theirs.

    A classifier gives one logit for each class, as `nn.CrossEntropyLoss` takes them. The module is float64.
    Only drawn, unfrozen weights and biases are in its one parameter, `weights`.
    """

    def __init__(self, project: Project) -> None:
        super().__init__()
        predictor = Predictor(project)
        self._project, self._coder = project, predictor.coder
        self._blocks = blocks_of(predictor.graph)
        self._gatherings = [gathering(self._blocks, block) for block in self._blocks]
        self._output_blocks = output_blocks(self._blocks, predictor.graph)
        trainable = predictor.graph.trainable
        self.weights = nn.Parameter(torch.tensor(predictor.parameters[trainable]))
        buffers = {
            "trainable": trainable,
            # Index -1, which stands for no synapse, finds this last zero.
            "fixed": [*predictor.parameters.tolist(), 0.0],
            "input_scaling": [self._coder.input_offsets.tolist(), self._coder.input_scales.tolist()],
            "output_scaling": [self._coder.output_offsets.tolist(), self._coder.output_scales.tolist()],
        }
        for name, values in buffers.items():
            self.register_buffer(
                name, torch.tensor(values, dtype=None if name == "trainable" else torch.float64)
            )
        for index, block in enumerate(self._blocks):
            self.register_buffer(f"places{index}", torch.tensor(block.weights), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        m = _namespace(self.weights)
        parameters = self._parameters_in_order()
        offsets, scales = self.get_buffer("input_scaling")
        values = [(self._inputs(m, features.to(self.weights.dtype)) - offsets) / scales]
        for index, (block, (owners, places)) in enumerate(zip(self._blocks, self._gatherings, strict=True)):
            feeding = torch.cat([values[owner] for owner in owners], dim=-1)
            feeding = feeding if places is None else feeding[..., places]
            sums = feeding @ parameters[self.get_buffer(f"places{index}")] + parameters[block.biases]
            values.append(ACTIVATIONS[block.activation].function(m, sums)[0])
        offsets, scales = self.get_buffer("output_scaling")
        sums = torch.cat(values[-self._output_blocks :], dim=-1) * scales + offsets
        encoding, activations = self._coder.encoding, self._coder.output_activations
        if encoding.classes and not are_logits(activations):
            scores = zip(sums.unbind(-1), activations, strict=True)
            sums = torch.stack([logit(m, score, name, len(scales) == 1) for score, name in scores], dim=-1)
        if encoding.classes and len(scales) == 1:
            return torch.cat([torch.zeros_like(sums), sums], dim=-1)
        return getattr(sums, encoding.final)(dim=-1) if encoding.final else sums

    def to_project(self) -> Project:
        """The drawing with this module's present weights."""
        network = self._project.network.with_parameters(self._parameters_in_order()[:-1].tolist())
        return replace(self._project, network=network)

    def _parameters_in_order(self) -> Tensor:
        fixed = self.get_buffer("fixed")
        return torch.cat([fixed[:-1].masked_scatter(self.get_buffer("trainable"), self.weights), fixed[-1:]])

    def _inputs(self, m: Any, features: Tensor) -> Tensor:
        if self._coder.copies:
            return features
        columns, inputs = features.unbind(-1), []
        for source in self._coder.sources:
            if isinstance(source, Computed):
                values = {name: columns[feature] for name, feature in source.features.items()}
                inputs.append(source.expression.apply(m, values).expand_as(columns[0]))
            elif isinstance(source, OneHot):
                inputs.append((columns[source.feature] == source.category).to(features.dtype))
            else:
                inputs.append(columns[source.feature])
        return torch.stack(inputs, dim=-1)


def _namespace(like: Tensor) -> Any:
    """The engine's elementary functions, and the few more that formulas use."""
    m = namespace(like.dtype)
    m.number, m.atan, m.floor, m.log = like.new_tensor, torch.atan, torch.floor, torch.log
    return m
