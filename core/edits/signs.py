"""Teaching a network that reads digits a sign of one's own."""

from collections.abc import Sequence

from msgspec.structs import replace

from neurodraw.core.edits.weights import edited
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import editing
from neurodraw.core.network.layout import ROW_GAP, placed
from neurodraw.core.network.model import Network
from neurodraw.core.project import Project
from neurodraw.core.tasks.digits import class_names, digits_columns
from neurodraw.core.tasks.handwriting import Stroke
from neurodraw.core.tasks.model import MAX_NAME_LENGTH, DigitsTask, Sign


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
