"""All that one frame shows of a network."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtGui import QImage

from neurodraw.core.network.check import Report
from neurodraw.gui.canvas.geometry import Geometry
from neurodraw.gui.theme import Colours

DIMMED = 0.28
"""The opacity of what is not lit."""


@dataclass(frozen=True)
class Marks:
    """A set of neurons and synapses, as masks."""

    neurons: np.ndarray
    synapses: np.ndarray

    @staticmethod
    def uniform(geometry: Geometry, value: bool) -> "Marks":
        return Marks(np.full(len(geometry.centres), value), np.full(len(geometry.curves), value))


@dataclass(frozen=True)
class Lighting:
    """One case on its way through the network, by neuron id."""

    values: Mapping[str, float]
    answers: Mapping[str, str]
    """For outputs whose own values are not yet the answer, which is unscaled or a probability."""
    caption: str


@dataclass(frozen=True)
class Annotations:
    """Short plain texts. The active neurons and the annotated synapses stand out; the rest is dimmed."""

    neurons: dict[str, str]
    synapses: dict[tuple[str, str], str]
    active: frozenset[str]


@dataclass(frozen=True)
class Picture:
    geometry: Geometry
    weights: np.ndarray
    """Of the synapses; NaN where there is none yet."""
    colours: Colours
    spoiled: Marks
    selected: Marks
    lit: Marks
    labels: bool = True
    names_beside: bool = False
    """There is room outside the drawing for the names of its inputs and outputs."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Written in place of an id, and beside the names that do not say them already."""
    responses: Mapping[str, QImage] = field(default_factory=dict)
    values: Mapping[str, float] = field(default_factory=dict)
    """Of a case. A neuron shows its value in place of its response."""
    answers: Mapping[str, str] = field(default_factory=dict)
    """Written after the outputs' names."""
    neuron_notes: Mapping[str, str] = field(default_factory=dict)
    synapse_notes: Mapping[int, str] = field(default_factory=dict)
    notes_stand_out: bool = False
    """The neurons' notes are the subject of a step, and not just their biases."""
    least_text: float = 0
    """In pixels on the screen, for a hall."""


def spoiled_marks(geometry: Geometry, report: Report) -> Marks:
    """The neurons that are not computable, the synapses that pass that on, and those that cannot be."""
    neurons = geometry.neuron_mask(report.spoiled)
    faulty = geometry.synapse_mask([ends for problem in report.problems for ends in problem.synapses])
    return Marks(neurons, neurons[geometry.sources] | faulty)


def short(value: float) -> str:
    """A number as the canvas writes it."""
    return f"{value + 0.0:.3g}".replace("-", "−")
