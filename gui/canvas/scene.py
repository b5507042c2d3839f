"""Follows the document and keeps the picture that the canvas should show."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from neurodraw.core.network.check import subnetwork
from neurodraw.gui.canvas.geometry import Geometry
from neurodraw.gui.canvas.picture import Annotations, Lighting, Marks, Picture, short, spoiled_marks
from neurodraw.gui.document import Document
from neurodraw.gui.theme import theme

MOST_SYNAPSE_NOTES = 200
HALL_PIXELS = 20


class Scene(QObject):
    changed = Signal()
    edited = Signal(object)
    """With the ids of the neurons that are new."""
    trained = Signal()
    """Only weights, responses or values changed. A run does that all the time, so it is less urgent."""
    lit_up = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.geometry = Geometry(document.committed.network)
        self.shows_weights = False
        self._lighting: Lighting | None = None
        self._preview: Geometry | None = None
        self._responses: Mapping[str, QImage] = {}
        self._annotations: Annotations | None = None
        self._marked: Picture | None = None
        self._newborn: set[str] = set()
        document.changed.connect(self._follow_edit)
        document.selection_changed.connect(self._follow_selection)
        document.parameters_changed.connect(self.trained)
        document.replaced.connect(self._follow_new_file)
        document.columns_changed.connect(self._remark)
        theme.changed.connect(self._remark)

    @property
    def lighting(self) -> Lighting | None:
        """The step-through has numbers of its own."""
        return None if self._annotations else self._lighting

    @property
    def picture(self) -> Picture:
        self._marked = self._marked or self._mark()
        weights = self.document.parameters[: len(self.geometry.curves)]
        notes, biases = self._marked.synapse_notes, self._marked.neuron_notes
        if self._annotations is None:
            shown = np.isfinite(weights) & (self._marked.selected.synapses | self.shows_weights)
            if shown.sum() <= MOST_SYNAPSE_NOTES:
                notes = {i: short(weights[i]) for i in np.flatnonzero(shown).tolist()}
                biases = self._biases() if self.shows_weights else {}
        geometry = self._preview or self.geometry
        picture = replace(
            self._marked,
            geometry=geometry,
            weights=weights,
            responses=self._responses,
            synapse_notes=notes,
            neuron_notes=biases,
        )
        if self.lighting:
            return replace(picture, values=self.lighting.values, answers=self.lighting.answers)
        return picture

    def preview(self, geometry: Geometry | None) -> None:
        """Show neurons where a drag has taken them; the document changes when it ends."""
        self._preview = geometry

    def show_responses(self, responses: Mapping[str, QImage]) -> None:
        self._responses = responses
        self.trained.emit()

    def show_lighting(self, lighting: Lighting | None) -> None:
        if lighting != self._lighting:
            was_dark, self._lighting = self._lighting is None, lighting
            if was_dark:
                self.lit_up.emit()
            self.trained.emit()

    def show_annotations(self, annotations: Annotations | None) -> None:
        self._annotations = annotations
        self._remark()

    def show_weights(self, shown: bool) -> None:
        self.shows_weights = shown
        self.changed.emit()

    @property
    def has_notes(self) -> bool:
        """Numbers may stand around the neurons."""
        return self.shows_weights or self._annotations is not None

    def _biases(self) -> dict[str, str]:
        values = self.document.parameters[len(self.geometry.curves) :].tolist()
        pairs = zip(self.geometry.network.biased[:MOST_SYNAPSE_NOTES], values, strict=False)
        return {neuron.id: f"b = {short(bias)}" for neuron, bias in pairs if np.isfinite(bias)}

    def _follow_edit(self) -> None:
        if self.document.committed.network is not self.geometry.network:
            earlier, self.geometry = self.geometry, Geometry(self.document.committed.network, self.geometry)
            self._preview = None
            added = self.geometry.index.keys() - earlier.index.keys()
            self._newborn = added or self._newborn
            self._remark()
            self.edited.emit(added)

    def _follow_new_file(self) -> None:
        self._follow_edit()
        self._newborn, self._responses = set(), {}

    def _follow_selection(self) -> None:
        self._newborn &= self.document.selection.neurons
        self._remark()

    def _remark(self) -> None:
        self._marked = None
        self.changed.emit()

    def _mark(self) -> Picture:
        geometry, selection, notes = self.geometry, self.document.selection, self._annotations
        selected = Marks(geometry.neuron_mask(selection.neurons), geometry.synapse_mask(selection.synapses))
        spoiled = spoiled_marks(geometry, self.document.report)
        network, task = geometry.network, self.document.columns
        named = task.name_unnamed(network)
        columns = {n.id: n.name for n in named.neurons if n.name != network.by_id[n.id].name}
        columns |= task.worth_showing(network)
        lit = Marks.uniform(geometry, True)
        picture = Picture(
            geometry,
            np.empty(0),
            theme.colours,
            spoiled,
            selected,
            lit,
            names_beside=True,
            columns=columns,
            least_text=HALL_PIXELS * theme.presenting,
        )
        if notes is not None:
            lit = Marks(geometry.neuron_mask(notes.active), geometry.synapse_mask(notes.synapses))
            annotated = np.flatnonzero(lit.synapses)[:MOST_SYNAPSE_NOTES].tolist()
            texts = {i: notes.synapses[geometry.network.synapses[i].ends] for i in annotated}
            return replace(
                picture, lit=lit, neuron_notes=notes.neurons, synapse_notes=texts, notes_stand_out=True
            )
        # A neuron that has just been made is selected too, but the rest must stay in view to be wired to it.
        if len(selection.neurons) == 1 and selection.neurons.isdisjoint(
            self._newborn | self.document.report.spoiled
        ):
            neurons = geometry.neuron_mask(subnetwork(geometry.network, selection.neurons))
            return replace(picture, lit=Marks(neurons, neurons[geometry.targets]))
        return picture
