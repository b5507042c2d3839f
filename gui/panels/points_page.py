"""The form for point sets: a gallery, noise and size, and the paints."""

from collections.abc import Callable

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network import features
from neurodraw.core.tasks.model import PaintedTask, PointsTask, Task
from neurodraw.core.tasks.points import POINT_SETS, points_dataset
from neurodraw.gui.plots.base import class_colour, signed_colours, signed_levels
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import TrainingSession
from neurodraw.gui.widgets import Label, icon_button

COLUMNS = 5
THUMBNAIL = 30
PAINTS = 5
SIZES = (20, 50, 100, 200, 400, 700, 1000, 2000, 5000)
NOISE_STEP = 0.05


class PointsPage(QWidget):
    def __init__(self, session: TrainingSession, set_task: Callable[[Task, str | None], None]) -> None:
        super().__init__()
        self._session, self._set_task = session, set_task
        self._preset, self._painted = PointsTask("circle"), PaintedTask()
        self.task: PointsTask | PaintedTask = self._preset
        self._drawn_for: object = None

        gallery = QGridLayout()
        gallery.setSpacing(2)
        self.sets = QButtonGroup(self)
        for index, title in enumerate([*(tr(s.title) for s in POINT_SETS.values()), tr("Paint your own")]):
            gallery.addWidget(_choice(self.sets, index, title), index // COLUMNS, index % COLUMNS)
        self.sets.idClicked.connect(self._choose)
        self.title = Label(role="muted", wrap=True)

        self.noise, self.size_slider = _slider(round(1 / NOISE_STEP)), _slider(len(SIZES) - 1)
        self._noise_text, self._size_text = Label(role="muted"), Label(role="muted")
        self._sliders = QWidget()
        grid = QGridLayout(self._sliders)
        grid.setContentsMargins(0, 0, 0, 0)
        rows = (tr("Noise"), self.noise, self._noise_text), (tr("Points"), self.size_slider, self._size_text)
        for row, (title, slider, text) in enumerate(rows):
            slider.setAccessibleName(title)
            text.setMinimumWidth(32)
            for column, widget in enumerate((Label(title, "muted"), slider, text)):
                grid.addWidget(widget, row, column)
        self.noise.valueChanged.connect(self._take_noise)
        self.size_slider.valueChanged.connect(self._take_size)

        self._palette, self.paints = QWidget(), QButtonGroup(self)
        palette = QHBoxLayout(self._palette)
        palette.setContentsMargins(0, 0, 0, 0)
        for index in range(PAINTS):
            palette.addWidget(_choice(self.paints, index, tr("Class {number}").format(number=index)))
        palette.addStretch()
        palette.addWidget(icon_button("trash", tr("Erase all points"), self._erase))
        self.paints.button(session.brush).setChecked(True)
        self.paints.idClicked.connect(self._take_paint)

        self.features, self._features = QButtonGroup(self, exclusive=False), QWidget()
        chips = QGridLayout(self._features)
        chips.setContentsMargins(0, 0, 0, 0)
        chips.setSpacing(3)
        chips.addWidget(Label(tr("Extra inputs"), "muted"), 0, 0, 1, len(features.OF_THE_PLANE))
        for index, formula in enumerate(features.OF_THE_PLANE):
            chip = QToolButton()
            chip.setText(features.feature_name(formula))
            chip.setCheckable(True)
            chip.setProperty("role", "chip")
            chip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            chip.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            chip.setToolTip(tr("Give the network this as an input, or take it away"))
            self.features.addButton(chip, index)
            chips.addWidget(chip, 1, index)
        self.features.idClicked.connect(self._toggle_feature)
        session.document.changed.connect(self._show_features)
        self._show_features()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(gallery)
        for widget in (self.title, self._sliders, self._palette, self._features):
            layout.addWidget(widget)
        theme.changed.connect(self._draw_icons)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw_icons()

    def show_task(self, task: PointsTask | PaintedTask) -> None:
        self.task = task
        self._palette.setVisible(isinstance(task, PaintedTask))
        self._sliders.hide()
        if isinstance(task, PaintedTask):
            self._painted = task
            self.sets.button(len(POINT_SETS)).setChecked(True)
            self.title.setText(tr("Paint on the map. The right button erases."))
        elif chosen := POINT_SETS.get(task.name.casefold()):
            self._preset = task
            self.sets.button(list(POINT_SETS.values()).index(chosen)).setChecked(True)
            self.title.setText(tr(chosen.title))
            self._sliders.setVisible(not chosen.fixed)
            nearest = min(range(len(SIZES)), key=lambda index: abs(SIZES[index] - task.count))
            for slider, value in ((self.noise, round(task.noise / NOISE_STEP)), (self.size_slider, nearest)):
                with QSignalBlocker(slider):
                    slider.setValue(value)
            self._noise_text.setText(f"{task.noise:g}")
            self._size_text.setText(str(task.count))

    def _choose(self, index: int) -> None:
        names = list(POINT_SETS)
        self._set_task(
            replace(self._preset, name=names[index]) if index < len(names) else self._painted, None
        )

    def _toggle_feature(self, index: int) -> None:
        document = self._session.document
        try:
            network = features.toggled(document.network, features.OF_THE_PLANE[index])
        except InputError as error:
            self.title.setText(str(error))
        else:
            document.edit_network(tr("Extra inputs"), network)
        self._show_features()

    def _show_features(self) -> None:
        network = self._session.document.committed.network
        for chip, formula in zip(self.features.buttons(), features.OF_THE_PLANE, strict=True):
            chip.setChecked(bool(features.holders(network, formula)))

    def _take_noise(self, steps: int) -> None:
        self._set_task(replace(self._preset, noise=round(steps * NOISE_STEP, 2)), "noise")

    def _take_size(self, index: int) -> None:
        self._set_task(replace(self._preset, count=SIZES[index]), "size")

    def _take_paint(self, index: int) -> None:
        self._session.brush = index

    def _erase(self) -> None:
        self._set_task(PaintedTask(), None)

    def _draw_icons(self) -> None:
        if not self.isVisible() or self._drawn_for == (theme.dark, theme.scale):
            return
        self._drawn_for = theme.dark, theme.scale
        icons = [*map(_thumbnail, POINT_SETS), theme.icon("brush")]
        for choice, icon in zip(self.sets.buttons(), icons, strict=True):
            choice.setIcon(icon)
            choice.setIconSize(QSize(THUMBNAIL, THUMBNAIL) * theme.scale)
        self.sets.buttons()[-1].setIconSize(QSize(20, 20) * theme.scale)
        self.sets.buttons()[-1].setMinimumSize(self.sets.buttons()[0].sizeHint())
        for index, choice in enumerate(self.paints.buttons()):
            choice.setIcon(_dots(np.zeros((1, 2)), [QColor(class_colour(index))], 0.8, framed=False))


def _choice(group: QButtonGroup, index: int, title: str) -> QToolButton:
    choice = icon_button("brush", title)
    choice.setCheckable(True)
    group.addButton(choice, index)
    return choice


def _slider(most: int) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setMaximum(most)
    slider.setPageStep(1)
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return slider


def _thumbnail(name: str) -> QIcon:
    chosen = POINT_SETS[name]
    data = points_dataset(PointsTask(name, count=200 if chosen.classes else 700), 0)
    answers, (low, high) = data.target_values[:, 0], (data.ranges or ((-1, 1),))[0]
    colours = [QColor(class_colour(int(answer))) for answer in answers] if chosen.classes else []
    colours = colours or [QColor(*rgba) for rgba in signed_colours(1)[signed_levels(1.5 * answers)].tolist()]
    unit = (2 * data.feature_values - low - high) / (high - low)
    if chosen.fixed:  # Four dots alone do not tell one gate from the next.
        return _dots(1.32 * unit, colours, 0.22, caption=name.partition("-")[0].upper())
    return _dots(0.88 * unit, colours, 0.06 if chosen.classes else 0.1)


def _dots(
    points: np.ndarray, colours: list[QColor], radius: float, framed: bool = True, caption: str = ""
) -> QIcon:
    """Points within ±1."""
    side = 3 * THUMBNAIL
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.translate(side / 2, side / 2)
        painter.scale(side / 2, -side / 2)
        if framed:
            painter.setBrush(QColor(theme.colours.canvas))
            painter.drawRoundedRect(QRectF(-1, -1, 2, 2), 0.25, 0.25)
        for (x, y), colour in zip(points.tolist(), colours, strict=True):
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x, y), radius, radius)
        font = theme.font()
        font.setPixelSize(round(0.3 * side))
        font.setBold(True)
        painter.resetTransform()
        painter.setFont(font)
        painter.setPen(QColor(theme.colours.muted))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, caption)
    return QIcon(pixmap)
