"""A network that reads pictures: its weights as pictures, and teaching it a sign of one's own."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import Graph
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import editing
from neurodraw.core.network.layout import ROW_GAP, placed
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project
from neurodraw.core.tasks.digits import class_names, digits_columns
from neurodraw.core.tasks.handwriting import SIDE, Stroke
from neurodraw.core.tasks.model import MAX_NAME_LENGTH, DigitsTask, Sign
from neurodraw.core.tasks.port_coding import Copied, PortCoder
from neurodraw.core.weights import edited

MOST_PICTURES = 150


def weight_pictures(graph: Graph, coder: PortCoder, parameters: np.ndarray) -> dict[str, np.ndarray]:
    """For each neuron that pixels feed: the weights of those synapses, as [row, column]."""
    pixels = np.full(graph.neuron_count, -1)
    pixels[: graph.input_count] = [s.feature if isinstance(s, Copied) else -1 for s in coder.sources]
    fed = np.flatnonzero(pixels[graph.sources] >= 0)
    neurons, places = np.unique(graph.targets[fed], return_inverse=True)
    weights = np.zeros((len(neurons), SIDE * SIDE))
    weights[places, pixels[graph.sources[fed]]] = parameters[fed]
    ids = [graph.ids[neuron] for neuron in neurons[:MOST_PICTURES]]
    return dict(zip(ids, weights.reshape(-1, SIDE, SIDE), strict=False))


def with_sign(project: Project, name: str, strokes: Sequence[Stroke]) -> Project:
    """One more drawing of a class. A new class gets an output, wired like the last; all weights stay."""
    task, name = project.task, " ".join(name.split())
    assert isinstance(task, DigitsTask)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(
            tr("Give the class a name of 1 to {limit} characters.").format(limit=MAX_NAME_LENGTH)
        )
    points = tuple(tuple((round(x, 3), round(y, 3)) for x, y in stroke) for stroke in strokes)
    network, before = placed(project.network), class_names(task)
    if name not in before and len(network.outputs) == len(before):
        last = network.outputs[-1]
        x, y = last.position or (0, 0)
        network, new = editing.add_neurons(network, "output", [(x, y + ROW_GAP)])
        network = editing.change_neurons(network, new, label=name, activation=last.activation)
        network = editing.connect(network, [s.source for s in network.synapses if s.target == last.id], new)
    return _with_classes(project, network, replace(task, signs=(*task.signs, Sign(name, points))))


def without_signs(project: Project, name: str) -> Project:
    """Forget the drawings of this class. If it is no digit, its output goes too."""
    task, network = project.task, project.network
    assert isinstance(task, DigitsTask)
    before, after = class_names(task), replace(task, signs=tuple(s for s in task.signs if s.name != name))
    if name not in class_names(after) and len(network.outputs) == len(before):
        network = editing.delete(network, [network.outputs[before.index(name)].id])
    return _with_classes(project, network, after)


def _with_classes(project: Project, network: Network, task: DigitsTask) -> Project:
    targets = digits_columns(task).targets
    project = edited(project, replace(project, network=network, task=task))
    return replace(project, encoding=project.encoding and replace(project.encoding, targets=targets))
