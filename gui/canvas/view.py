"""The canvas as a viewer: it paints the scene through a camera."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from neurodraw.core.network.editing import SAME_COLUMN
from neurodraw.core.network.model import Neuron
from neurodraw.gui.canvas.backdrop import Backdrop, Shot
from neurodraw.gui.canvas.camera import Camera
from neurodraw.gui.canvas.paint_neurons import BESIDE_BELOW, NAMES_ABOVE, caption
from neurodraw.gui.canvas.painting import paint_steps
from neurodraw.gui.canvas.picture import Marks, Picture
from neurodraw.gui.canvas.scene import Scene
from neurodraw.gui.document import Document
from neurodraw.gui.theme import theme

FIT_MARGINS = QMarginsF(36, 52, 36, 16)
LARGEST_FIT, LARGEST_FIT_IN_A_HALL = 1.2, 3.2
NOTE_ROOM = QMarginsF(40, 18, 24, 0)
"""Around the drawing, while numbers stand beside its neurons."""
REST_PER_WORK = 9
"""While weights change, painting rests this many times as long as it works, and training gets the rest."""
MOST_CAPTIONS = 200


class View(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.scene = Scene(document, self)
        self.camera = Camera()
        self.dragged: frozenset[str] = frozenset()
        """Neurons that are painted afresh at every frame, over a backdrop without them."""
        self.headroom = 0
        """In pixels from the top: the hint stands there."""
        self._had_notes = False
        self._backdrop = Backdrop()
        self._stale = True
        self._fitted = True
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.refresh)
        self._next_slice = QTimer(self, singleShot=True)
        self._next_slice.timeout.connect(self._paint_ahead)
        self.scene.changed.connect(self._follow_scene)
        self.scene.edited.connect(self._keep_in_sight)
        self.scene.trained.connect(self._refresh_soon)
        document.replaced.connect(self.fit)
        self.destroyed.connect(self._backdrop.abandon)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 140)

    @property
    def settled(self) -> bool:
        """What is on screen is up to date."""
        return not (self._stale or self._backdrop.busy or self._rest.isActive())

    @property
    def in_view(self) -> QRectF:
        """In the drawing's coordinates."""
        return self.camera.area(QRectF(self.rect()))

    def refresh(self) -> None:
        self._stale = True
        self.update()

    def look(self, camera: Camera) -> None:
        self.camera, self._fitted = camera, False
        self.refresh()

    def hold_still(self) -> None:
        """Until the next `fit`, a change of the canvas's size leaves the drawing where it is."""
        self._fitted = False

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        self.look(self.camera.zoomed(factor, QRectF(self.rect()).center() if about is None else about))

    def fit(self) -> None:
        """Show everything, and go on doing so as the canvas changes size."""
        frame = QRectF(self.rect()) - FIT_MARGINS
        if theme.presenting and self.scene.lighting:  # Names in large type would run into its caption.
            frame.adjust(0, 0, 0, -FIT_MARGINS.bottom())
        self.camera = Camera.fitting(
            self._extent, frame, LARGEST_FIT_IN_A_HALL if theme.presenting else LARGEST_FIT
        )
        if self.scene.geometry.dots_below < self.camera.scale < BESIDE_BELOW:
            network = self.scene.geometry.network
            frame.adjust(self._overhang(network.inputs), 0, -self._overhang(network.outputs), 0)
            self.camera = Camera.fitting(self._extent, frame, self.camera.scale)
        self._fitted = True
        self._restart()

    def reveal(self, neuron_ids: Collection[str]) -> None:
        """If one of these is out of sight, show the whole drawing; or, if that is too large, just them."""
        geometry, wanted = self.scene.geometry, self.scene.geometry.neuron_mask(neuron_ids)
        inner = QRectF(self.rect()) - QMarginsF(1, 1, 1, 1) * (40 * self.camera.scale)
        if not (wanted & ~geometry.neurons_in(self.camera.area(inner))).any():
            return
        frame = QRectF(self.rect()) - FIT_MARGINS
        if Camera.fitting(geometry.bounds, frame, 1).scale > min(0.6 * self.camera.scale, NAMES_ABOVE):
            self.fit()
        else:
            centres = geometry.centres[wanted]
            area = QRectF(QPointF(*centres.min(axis=0) - 40), QPointF(*centres.max(axis=0) + 40))
            self.look(Camera.fitting(area, frame, self.camera.scale))

    def paint_overlay(self, painter: QPainter, picture: Picture) -> None:
        """For a subclass: what lies over the network, in the drawing's coordinates."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit()
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, backdrop = self.scene.picture, self._backdrop
        if self._stale and not backdrop.busy:
            self._stale = False
            backdrop.begin(
                Shot(picture, self.camera, self.size(), self.devicePixelRatio(), self.font(), self.dragged)
            )
        backdrop.advance()
        if backdrop.busy or self._stale:
            self._next_slice.start()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(picture.colours.canvas))
            backdrop.show(painter, self.camera)
            self._paint_layer_captions(painter, picture)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.camera.transform)
            if missing := self.dragged | (backdrop.shot.left_out if backdrop.shot else frozenset()):
                neurons = picture.geometry.neuron_mask(missing)
                only = Marks(neurons, picture.geometry.touching(neurons))
                for _ in paint_steps(painter, picture, self.in_view, self.camera.scale, only):
                    pass
            self.paint_overlay(painter, picture)

    @property
    def _extent(self) -> QRectF:
        bounds = self.scene.geometry.bounds
        return bounds + NOTE_ROOM if self.scene.has_notes else bounds

    def _follow_scene(self) -> None:
        had_notes, self._had_notes = self._had_notes, self.scene.has_notes
        self.fit() if self._fitted and had_notes != self._had_notes else self._restart()

    def _overhang(self, neurons: list[Neuron]) -> float:
        """How far beyond the margin their names reach when they are written beside them."""
        picture, metrics = self.scene.picture, QFontMetricsF(self.font())
        widths = [metrics.horizontalAdvance(caption(picture, n, metrics)) for n in neurons[:MOST_CAPTIONS]]
        return min(max(0, max(widths, default=0) + 12 - FIT_MARGINS.left()), self.width() / 5)

    def _paint_ahead(self) -> None:
        self._backdrop.advance()
        if self._backdrop.busy:
            self._next_slice.start()
        else:
            self.update()

    def _paint_layer_captions(self, painter: QPainter, picture: Picture) -> None:
        """L0, L1… over the layers that stand in columns."""
        geometry, layers = picture.geometry, self.document.report.layers
        if not self.document.report.computable or len(layers) > MOST_CAPTIONS:
            return
        top = self.camera.to_canvas(self._extent.topLeft()).y() - 10
        if top - QFontMetricsF(painter.font()).capHeight() < self.headroom:
            return
        painter.setPen(QColor(picture.colours.muted))
        columns: dict[float, list[str]] = {}
        for number, layer in enumerate(layers):
            xs = geometry.centres[[geometry.index[i] for i in layer[:50]], 0]
            if np.ptp(xs) < SAME_COLUMN:
                columns.setdefault(float(xs.mean()), []).append(f"L{number}")
        metrics, taken = QFontMetricsF(painter.font()), -np.inf
        for middle, names in sorted(columns.items()):
            x, text = middle * self.camera.scale + self.camera.x, ", ".join(names)
            if x > taken:
                painter.drawText(QPointF(x - metrics.horizontalAdvance(text) / 2, top), text)
                taken = x + 1.5 * metrics.horizontalAdvance(text)

    def _keep_in_sight(self, added: Collection[str]) -> None:
        if added and self._fitted:
            self.fit()
        elif added:
            self.reveal(added)

    def _restart(self) -> None:
        self._backdrop.abandon()
        self.refresh()

    def _refresh_soon(self) -> None:
        if not self._rest.isActive():
            self._rest.start(min(round(1000 * REST_PER_WORK * self._backdrop.cost), 3000))
