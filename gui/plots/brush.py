"""Painting a task's points on the map with the mouse."""

import math
from itertools import count

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from neurodraw.core.messages import tr
from neurodraw.core.tasks.model import PaintedTask
from neurodraw.core.tasks.points import EXTENT
from neurodraw.gui.plots.fits import MapPlot
from neurodraw.gui.training.session import TrainingSession

SPACING = EXTENT / 14
ERASER = EXTENT / 9
MOUSE_EVENTS = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick, QEvent.Type.MouseMove)

_strokes = count()


class Brush(QObject):
    """The left button paints; the right one, or the left with Shift, erases. A stroke is one undo step."""

    def __init__(self, session: TrainingSession, plot: MapPlot) -> None:
        super().__init__(plot)
        self._session, self._plot, self._stroke = session, plot, 0
        plot.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in MOUSE_EVENTS or not isinstance(event, QMouseEvent) or not event.buttons():
            return False
        document = self._session.document
        task = document.committed.task
        if not isinstance(task, PaintedTask):
            return False
        pressed = event.type() != QEvent.Type.MouseMove
        self._stroke = next(_strokes) if pressed else self._stroke
        place = self._plot.plotItem.vb.mapSceneToView(self._plot.mapToScene(event.position().toPoint()))
        here, points = (round(place.x(), 3), round(place.y(), 3)), task.points
        if (
            event.buttons() & Qt.MouseButton.RightButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            points = tuple(point for point in points if math.dist(point[:2], here) > ERASER)
        elif max(map(abs, here)) <= EXTENT and (
            pressed or not points or math.dist(points[-1][:2], here) > SPACING
        ):
            points = (*points, (*here, self._session.brush))
        if len(points) != len(task.points):
            painted = replace(document.project, task=PaintedTask(points))
            document.edit(tr("Paint points"), painted, merge=f"stroke {self._stroke}")
        return True
