"""What can be done to the drawing, from menus, keys, gestures and the inspector: one call, one undo step."""

from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from neurodraw.core.fileformat.text import format_json, parse_json
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import editing, features, layout
from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.network.check import subnetwork
from neurodraw.core.network.editing import Ends
from neurodraw.core.network.layout import Point
from neurodraw.core.network.model import Kind, Network, Neuron
from neurodraw.core.project import Project, from_object, to_object
from neurodraw.gui.actions import refusals_to
from neurodraw.gui.document import Document, Selection


class Commands(QObject):
    refused = Signal(str)
    marked = Signal()
    """`sources` changed."""
    rearranged = Signal()
    templated = Signal()
    pushed = Signal(object)
    """These neurons may have been moved out of sight."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.sources: frozenset[str] = frozenset()
        """The first of two selections to connect."""
        document.replaced.connect(self.unmark)

    @property
    def network(self) -> Network:
        return self.document.network

    @property
    def selection(self) -> Selection:
        return self.document.selection

    @property
    def activation(self) -> str:
        """A new hidden neuron is like the last one."""
        hidden = self.document.committed.network.hidden
        return (hidden[-1].activation if hidden else None) or DEFAULT_ACTIVATION

    def place(self, kind: Kind, point: Point, on: Ends | None = None, fed_by: Collection[str] = ()) -> None:
        with refusals_to(self.refused):
            network, added = editing.add_neurons(self.network, kind, [point], self.activation)
            network = self.document.columns.admit(network, added[0])
            if on:
                network = editing.split(network, on, added[0])
            if fed_by:
                network = editing.connect(network, fed_by, added)
            self._edit(tr("Split synapse") if on else tr("Add neuron"), network, added)
            self.pushed.emit(on or ())

    def place_next(self, kind: Kind, fallback: Point) -> None:
        """For the keyboard: on the selected synapse, after the selected neurons, or else at `fallback`."""
        network, selection = self.network, self.selection
        on = next(iter(selection.synapses)) if kind == "hidden" and len(selection.synapses) == 1 else None
        points = [layout.position(network.by_id[i]) for i in on or selection.neurons] or [fallback]
        x, y = (round(sum(axis) / len(points), -1) for axis in zip(*points, strict=True))
        fed_by = [i for i in selection.neurons if kind != "input" and network.by_id[i].kind != "output"]
        if fed_by and not on:
            x = max(x for x, _ in points) + layout.COLUMN_GAP
        spot = (x, y) if on and editing.is_cramped(network, on) else layout.free_spot(network, (x, y))
        self.place(kind, spot, on, () if on else fed_by)

    def join(self, sources: Collection[str], targets: Collection[str]) -> None:
        with refusals_to(self.refused):
            self._edit(tr("Connect"), editing.connect(self.network, sources, targets))

    def connect_selections(self) -> None:
        """The first call marks the sources; the second joins them to what is selected then."""
        sources = self.sources.intersection(self.network.by_id)
        if not self.selection.neurons:
            self.refused.emit(tr("Select some neurons first."))
        elif sources:
            self.unmark()
            self.join(sources, self.selection.neurons)
        else:
            self.sources = self.selection.neurons
            self.marked.emit()

    def unmark(self) -> None:
        self.sources = frozenset()
        self.marked.emit()

    def connect_columns(self) -> None:
        with refusals_to(self.refused):
            chosen = self.selection.neurons or self.network.by_id.keys()
            self._edit(tr("Connect"), editing.connect_columns(self.network, chosen))

    def add_layer(self, size: int, activation: str) -> None:
        with refusals_to(self.refused):
            self._edit(
                tr("Add layer"), *editing.add_layer(self.network, size, activation, self.selection.neurons)
            )
            self.rearranged.emit()

    def use_template(self, network: Network) -> None:
        self._edit(tr("Template"), self.document.columns.name_all(network), ())
        self.templated.emit()
        self.rearranged.emit()

    def delete(self) -> None:
        self._edit(
            tr("Delete"), editing.delete(self.network, self.selection.neurons, self.selection.synapses)
        )

    def move(self, neuron_ids: Collection[str], offset: Point, on: Ends | None = None) -> None:
        network = editing.move(self.network, neuron_ids, offset)
        if on:
            network = editing.split(network, on, *neuron_ids)
        self._edit(tr("Split synapse") if on else tr("Move"), network)
        self.pushed.emit(on or ())

    def nudge(self, offset: Point) -> None:
        network = editing.move(self.network, self.selection.neurons, offset)
        self.document.edit_network(tr("Move"), network, merge=f"nudge {hash(self.selection)}")

    def line_up(self, vertical: bool) -> None:
        if self.selection.neurons:
            self._edit(tr("Align"), editing.line_up(self.network, self.selection.neurons, vertical))
            self.pushed.emit(self.selection.neurons)

    def tidy(self) -> None:
        self._edit(tr("Tidy"), layout.tidy(self.network))
        self.rearranged.emit()

    def rename(self, name: str) -> None:
        self._edit(tr("Rename"), editing.rename(self.network, self.selection.neurons, name))

    def give_column(self, place: int) -> None:
        (neuron_id,) = self.selection.neurons
        self._edit(tr("Column"), self.document.columns.give(self.network, neuron_id, place))

    def change_neurons(self, text: str, **fields: Any) -> None:
        self._edit(text, editing.change_neurons(self.network, self.selection.neurons, **fields))

    def set_formula(self, formula: str | None) -> None:
        columns = self.document.columns.inputs
        self._edit(
            tr("Formula"), features.with_formula(self.network, self.selection.neurons, formula, columns)
        )

    @property
    def activated(self) -> list[Neuron]:
        """The selected hidden neurons, or else outputs: after Select All, the outputs stay as they are."""
        network, chosen = self.document.committed.network, self.selection.neurons
        return [n for n in network.hidden if n.id in chosen] or [n for n in network.outputs if n.id in chosen]

    def set_activation(self, name: str) -> None:
        changing = [neuron for neuron in self.activated if neuron.function != name]
        network = editing.change_neurons(self.network, [neuron.id for neuron in changing], activation=name)
        if (encoding := self.document.project.encoding) and encoding.outputs:
            # The targets may lie out of the new range, and they are scaled anew only for new weights.
            network = editing.without_weights_into(network, {n.id for n in changing if n.kind == "output"})
        self._edit(tr("Activation"), network)

    def change_synapses(self, text: str, **fields: Any) -> None:
        self._edit(text, editing.change_synapses(self.network, self.selection.synapses, **fields))

    def toggle_frozen(self) -> None:
        network, selection = self.network, self.selection
        states = [s.frozen for s in network.synapses if s.ends in selection.synapses]
        frozen = not all(states + [n.frozen for n in network.biased if n.id in selection.neurons])
        network = editing.change_neurons(network, selection.neurons, frozen=frozen)
        network = editing.change_synapses(network, selection.synapses, frozen=frozen)
        self._edit(tr("Freeze") if frozen else tr("Unfreeze"), network)

    def prune(self) -> None:
        self._edit(tr("Prune"), editing.prune(self.network, self.selection.synapses))

    def copy(self) -> None:
        """The clipboard gets a network file's text, so it pastes into any window, or into a text editor."""
        if self.selection.neurons:
            piece = Project(editing.extract(self.network, self.selection.neurons))
            QGuiApplication.clipboard().setText(format_json(to_object(piece)))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self, at: Point | None = None) -> None:
        try:
            piece = from_object(
                parse_json(QGuiApplication.clipboard().text().encode(errors="replace"))
            ).network
        except InputError:
            self.refused.emit(tr("The clipboard holds no neurons."))
        else:
            self._insert(tr("Paste"), layout.placed(piece), at)

    def duplicate(self) -> None:
        self._insert(tr("Duplicate"), editing.extract(self.network, self.selection.neurons), None)

    def select_all(self) -> None:
        network = self.document.committed.network
        self.document.select(Selection(frozenset(network.by_id), frozenset(s.ends for s in network.synapses)))

    def select_subnetwork(self) -> None:
        self.document.select(Selection(frozenset(subnetwork(self.network, self.selection.neurons))))

    def _insert(self, text: str, piece: Network, at: Point | None) -> None:
        if piece.neurons:
            with refusals_to(self.refused):
                self._edit(
                    text, *editing.paste(self.network, piece, layout.offset_for(self.network, piece, at))
                )

    def _edit(self, text: str, network: Network, select: Collection[str] | None = None) -> None:
        self.document.edit_network(text, network)
        if select is not None:
            self.document.select(Selection(frozenset(select)))
