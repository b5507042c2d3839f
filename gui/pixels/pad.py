"""A pad to draw a sign on, with the network's probabilities beside it."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QToolTip, QVBoxLayout

from neurodraw.core.edits.signs import with_sign
from neurodraw.core.messages import InputError, tr
from neurodraw.core.tasks.handwriting import SIDE, picture_of
from neurodraw.core.tasks.model import MAX_NAME_LENGTH, DigitsTask
from neurodraw.gui.canvas.paint_neurons import round_pen
from neurodraw.gui.pixels.images import image_of, paint_framed
from neurodraw.gui.pixels.views import MARGIN, LiveView
from neurodraw.gui.plots.base import small_font, write
from neurodraw.gui.theme import faded, theme
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import button

PAD_SHARE = 0.56
"""Of the view's width."""
RIGHT = Qt.AlignmentFlag.AlignRight


class Pad(LiveView):
    def __init__(self, session: TrainingSession) -> None:
        super().__init__(session)
        self.strokes: list[list[tuple[float, float]]] = []
        """From 0 to 1 across the pad."""
        self._drawing = False
        self.clear_button = button(tr("Clear"), self.clear)
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH, placeholderText=tr("its name"))
        self.name.setAccessibleName(tr("its name"))
        self.name.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.name.returnPressed.connect(self._teach)
        self.teach_button = button(tr("Add to the task"), self._teach)
        self.teach_button.setToolTip(
            tr("Teach the network this drawing, as a digit or as a class of your own.")
        )
        row = QHBoxLayout()
        for widget in (self.clear_button, self.name, self.teach_button):
            row.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(MARGIN, 0, 0, 0)
        layout.addStretch()
        layout.addLayout(row)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setMouseTracking(True)
        self._document.replaced.connect(self.clear)
        self.clear()

    @property
    def area(self) -> QRectF:
        room = self._room
        side = min(PAD_SHARE * room.width(), room.height() - 50 * theme.scale)
        return QRectF(room.left(), room.top(), side, side)

    @property
    def probabilities(self) -> dict[str, float]:
        """Empty while there is no drawing, or no network that could read it."""
        probe, sketch = self._preview.probe, self._preview.sketch
        if sketch is None or probe is None or self._preview.loading or not isinstance(probe.task, DigitsTask):
            return {}
        answers = probe.answers(self._document.parameters, sketch[None])
        if answers is None or not np.isfinite(answers).all():
            return {}
        return dict(zip(probe.prepared.class_names or (), answers[0].tolist(), strict=True))

    def clear(self) -> None:
        self.strokes, self._drawing = [], False
        self._announce()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.clear()
        elif self.area.contains(event.position()):
            self.strokes.append([])
            self._drawing = True
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        area = self.area
        over = area.contains(event.position())
        self.setCursor(Qt.CursorShape.CrossCursor if over else Qt.CursorShape.ArrowCursor)
        if self._drawing:
            place = (event.position() - area.topLeft()) / area.width()
            self.strokes[-1].append((min(max(place.x(), 0), 1), min(max(place.y(), 0), 1)))
            self._announce()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drawing = False

    def paint(self, painter: QPainter) -> None:
        colours, area, room = theme.colours, self.area, self._room
        painter.setFont(small_font())
        if (sketch := self._preview.sketch) is not None:
            seen = QRectF(area.left(), area.bottom() + 6, 40 * theme.scale, 40 * theme.scale)
            paint_framed(painter, seen, image_of(sketch.reshape(SIDE, SIDE)))
            caption = QRectF(seen.topRight() + QPointF(6, 0), QPointF(area.right(), seen.bottom()))
            painter.setPen(colours.muted)
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(caption, flags, tr("what the network sees"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.border))
        painter.setBrush(QColor(colours.canvas))
        painter.drawRoundedRect(area, 8, 8)
        if not self.strokes:
            write(painter, area, tr("Draw a digit here"), colours.muted)
        painter.setPen(round_pen(QColor(colours.text), area.width() / 28))
        for stroke in self.strokes:
            points = [area.topLeft() + QPointF(x, y) * area.width() for x, y in stroke]
            painter.drawPolyline(QPolygonF([*points, points[-1] + QPointF(0.01, 0)]))
        self._paint_bars(painter, room.adjusted(area.width() + MARGIN, 0, 0, 0))

    @property
    def _room(self) -> QRectF:
        return QRectF(MARGIN, 2, self.width() - MARGIN, self.clear_button.y() - MARGIN)

    def _paint_bars(self, painter: QPainter, room: QRectF) -> None:
        colours, probe, shares = theme.colours, self._preview.probe, self.probabilities
        metrics, names = painter.fontMetrics(), list(probe.prepared.class_names or ()) if probe else []
        line = metrics.height()
        likeliest = sorted(names, key=lambda name: -shares.get(name, 0))[
            : max(1, int(room.height() / line) - 1)
        ]
        if not likeliest:
            return
        project = self._document.committed
        untrained = not self._document.live and (project.is_fresh or not project.network.has_weights)
        title = tr("not trained yet") if untrained else tr("probability")
        write(painter, QRectF(room.left(), room.top(), room.width(), line), title, colours.muted)
        step = min((room.height() - line) / len(likeliest), 2 * line)
        label = min(max(map(metrics.horizontalAdvance, names)) + 4, room.width() / 3)
        figure = metrics.horizontalAdvance("100%") + 6
        for place, name in enumerate(name for name in names if name in likeliest):
            row = QRectF(room.left(), room.top() + line + place * step, room.width(), step)
            leads = bool(shares) and name == likeliest[0]
            ink = colours.text if leads else colours.muted
            write(painter, row.adjusted(0, 0, label - row.width(), 0), name, ink, RIGHT)
            track = row.adjusted(label + 6, 0.22 * step, -figure, -0.22 * step)
            painter.fillRect(track, QColor(colours.hover))
            if shares:
                track.setWidth(track.width() * shares[name])
                painter.fillRect(track, faded(colours.accent, 1 if leads else 0.45))
                write(painter, row, f"{shares[name]:.0%}", ink, RIGHT)

    def _announce(self) -> None:
        self._preview.show_sketch(picture_of(self.strokes) if self.strokes else None)
        for widget in (self.clear_button, self.teach_button):
            widget.setEnabled(bool(self.strokes))
        self.update()

    def _teach(self) -> None:
        project = self._document.project
        if self.strokes and isinstance(project.task, DigitsTask):
            try:
                self._document.edit(tr("Add a drawing"), with_sign(project, self.name.text(), self.strokes))
            except InputError as error:
                self.name.setFocus()
                QToolTip.showText(self.name.mapToGlobal(self.name.rect().bottomLeft()), str(error), self.name)
            else:
                self.setFocus()  # So that Space trains.
                self.clear()
