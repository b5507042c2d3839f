"""The open file: its project, its history of edits, the selection, and the weights of a run in progress."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from neurodraw.core.edits.weights import edited
from neurodraw.core.messages import tr
from neurodraw.core.network.binding import Columns
from neurodraw.core.network.check import Report, check
from neurodraw.core.network.layout import placed
from neurodraw.core.network.model import Network
from neurodraw.core.pipeline.preparation import Imprint
from neurodraw.core.project import Project, save, table_file
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.gui.preferences import last_folder

UNDO_STEPS = 1000


@dataclass(frozen=True)
class Selection:
    neurons: frozenset[str] = frozenset()
    synapses: frozenset[tuple[str, str]] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.neurons or self.synapses)

    def within(self, network: Network) -> "Selection":
        synapses = self.synapses and self.synapses.intersection(s.ends for s in network.synapses)
        return Selection(self.neurons.intersection(network.by_id), synapses)


@dataclass
class _LiveWeights:
    base: Project
    vector: np.ndarray
    imprint: Imprint | None

    @cached_property
    def project(self) -> Project:
        network = self.base.network.with_parameters(self.vector.tolist())
        return self.imprint.on(self.base, network) if self.imprint else replace(self.base, network=network)


class Document(QObject):
    """A run shows its weights without making undo steps. `project` always includes them, so an edit or a
    save keeps them; the next edit, undo or `commit_parameters` first records them as one step."""

    changed = Signal()
    """Any edit, undo, redo or newly opened file."""
    model_changed = Signal()
    """Follows `changed` when training is affected: more changed than positions, labels or notes."""
    rewound = Signal()
    """An undo or redo is about to happen. A run should end, or it would overwrite what comes back."""
    replaced = Signal()
    """Another file was opened. Comes before `changed`."""
    selection_changed = Signal()
    parameters_changed = Signal()
    columns_changed = Signal()
    saved = Signal()

    def __init__(self, project: Project | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.committed = _placed(project or Project())
        """The project without live weights: cheap to read at every frame. Every neuron has a position."""
        self.report: Report = check(self.committed.network)
        self.path: Path | None = None
        self.sources: list[Path] = []
        """The files that the network was imported from."""
        self.selection = Selection()
        self.columns = Columns()
        """What the task needs, once its data has been read."""
        self.undo_stack = QUndoStack(self, undoLimit=UNDO_STEPS)
        self._live: _LiveWeights | None = None
        self._vector: np.ndarray | None = None

    @property
    def project(self) -> Project:
        return self._live.project if self._live else self.committed

    @property
    def network(self) -> Network:
        return self.project.network

    @property
    def parameters(self) -> np.ndarray:
        """What to show now, in the order of Network.parameters; NaN where there is no weight yet."""
        if self._live:
            return self._live.vector
        if self._vector is None:
            self._vector = np.array(self.committed.network.parameters, dtype=float)
        return self._vector

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return self.path.parent if self.path else last_folder()

    @property
    def stem(self) -> str:
        """For the name that a file dialog suggests."""
        source = self.path or table_file(self.committed.task)
        return Path(source).stem if source else "network"

    @property
    def live(self) -> bool:
        return self._live is not None

    @property
    def modified(self) -> bool:
        return self.live or not self.undo_stack.isClean()

    def edit(self, text: str, project: Project, merge: str | None = None) -> None:
        """One undo step. Edits in a row with the same `merge` key become one step."""
        if project != self.project:
            project = edited(self.project, project)
            self.commit_parameters()
            self.undo_stack.push(_Edit(text, self.undo_stack, self.committed, _placed(project), merge))

    def edit_network(self, text: str, network: Network, merge: str | None = None) -> None:
        self.edit(text, replace(self.project, network=network), merge)

    def undo(self) -> None:
        self.rewound.emit()
        self.commit_parameters()
        self.undo_stack.undo()

    def redo(self) -> None:
        if self.undo_stack.canRedo() and not self.live:
            self.rewound.emit()
            self.undo_stack.redo()

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def show_columns(self, columns: Columns) -> None:
        if columns != self.columns:
            self.columns = columns
            self.columns_changed.emit()

    def show_parameters(self, vector: np.ndarray | None, imprint: Imprint | None = None) -> None:
        """A run's weights, with their scaling and the rows that they learn from. None drops them."""
        self._live = None if vector is None else _LiveWeights(self.committed, vector, imprint)
        self.parameters_changed.emit()

    def commit_parameters(self) -> None:
        """Record the live weights as an undo step. This does not emit `model_changed`."""
        if self._live and self._live.project != self.committed:
            self.undo_stack.push(_Edit(tr("Train"), self.undo_stack, self.committed, self._live.project))
        self._live = None

    def open_project(self, project: Project, path: Path | None = None) -> None:
        self._live = None
        self.committed, self.path, self._vector = _placed(project), path, None
        self.report = check(project.network)
        self.selection, self.sources = Selection(), []
        self.undo_stack.clear()
        self.replaced.emit()
        self._announce(model=True, selection=True)

    def recheck(self) -> None:
        """For a new language: the report holds sentences."""
        self.report = check(self.committed.network)

    def save(self, path: Path) -> None:
        self.commit_parameters()
        save(self.committed, path)
        self.path = path
        self.undo_stack.setClean()
        self.saved.emit()

    def _apply(self, project: Project) -> None:
        shown, selection = self.project, self.selection
        self.committed, self._live, self._vector = project, None, None
        model = _essence(project) != _essence(shown)
        if model or [n.label for n in project.network.neurons] != [n.label for n in shown.network.neurons]:
            self.report = check(project.network)
            self.selection = selection.within(project.network)
        self._announce(model, self.selection != selection)

    def _announce(self, model: bool, selection: bool) -> None:
        self.changed.emit()
        if model:
            self.model_changed.emit()
            self.parameters_changed.emit()
        if selection:
            self.selection_changed.emit()


def _placed(project: Project) -> Project:
    return replace(project, network=placed(project.network))


def _essence(project: Project) -> tuple[object, ...]:
    neurons = [replace(neuron, position=None, label=None) for neuron in project.network.neurons]
    # A formula's variables go to the inputs of the same name.
    names = [n.name for n in project.network.inputs] if isinstance(project.task, FormulaTask) else []
    meaning = project.encoding, project.seen, project.random_weights
    return neurons, names, project.network.synapses, project.task, project.settings, meaning


class _Edit(QUndoCommand):
    """Projects are immutable and share what they have in common, so a step just holds both sides."""

    def __init__(
        self, text: str, stack: QUndoStack, before: Project, after: Project, merge: str | None = None
    ) -> None:
        super().__init__(text)
        self._stack, self._before, self._after, self._merge = stack, before, after, merge

    def id(self) -> int:
        return -1 if self._merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._merge != self._merge:
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)

    def _show(self, project: Project) -> None:
        document = self._stack.parent()
        assert isinstance(document, Document)
        document._apply(project)
