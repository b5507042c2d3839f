"""A calm pyqtgraph plot that follows the theme, and shows users' text as text."""

import html
import math
from collections.abc import Sequence
from contextvars import ContextVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsTextItem, QToolTip, QWidget

from neurodraw.gui.theme import Colours, faded, theme
from neurodraw.gui.widgets import plain_tooltip, shortened

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MAX_KEY_LENGTH = 60
AXIS_WIDTH = 40
MAX_TICKS = 8

_export_ratio: ContextVar[float | None] = ContextVar("export_ratio", default=None)


def pen(colour: str | QColor, width: float = 2.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    # A plot's pens count the device's own pixels, of which a sharp screen has several to a point.
    ratio = _export_ratio.get() or QGuiApplication.primaryScreen().devicePixelRatio()
    return pg.mkPen(colour, width=width * theme.scale * ratio, style=style)


def series_colour(index: int) -> str:
    return theme.colours.series[index % len(theme.colours.series)]


def class_colour(index: int) -> str:
    """Of two classes, the first is where a single output is negative, so it takes that colour."""
    return series_colour(1 - index if index < 2 else index)


def rgb(colour: str) -> np.ndarray:
    return np.array(QColor(colour).getRgb()[:3], np.float32)  # type: ignore[index]


def signed_colours(strength: float, colours: Colours | None = None) -> np.ndarray:
    """255 colours [level, RGBA] from negative through the background to positive."""
    colours, levels = colours or theme.colours, np.linspace(-1, 1, 255)[:, None]
    ends = np.where(levels < 0, rgb(colours.negative), rgb(colours.positive))
    mixed = rgb(colours.background) + strength * np.abs(levels) * (ends - rgb(colours.background))
    return np.hstack([mixed, np.full_like(levels, 255)]).round().astype(np.uint8)


def signed_levels(values: np.ndarray) -> np.ndarray:
    """Values from −1 to 1 as indices into `signed_colours`."""
    return (127.5 + 127 * np.fmax(np.fmin(values, 1), -1)).astype(np.uint8)


def small_font() -> QFont:
    font = theme.font()
    font.setPixelSize(round(11 * theme.scale))
    return font


def as_text(text: str) -> str:
    """pyqtgraph reads titles and labels as HTML."""
    return html.escape(shortened(text))


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter,
) -> None:
    """Plain text on one line, cut short to fit."""
    text = painter.fontMetrics().elidedText(
        " ".join(text.split()), Qt.TextElideMode.ElideRight, int(box.width())
    )
    painter.setPen(QColor(colour))
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)


def _tick_text(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e12:
            return f"{value / size:.10g}{suffix}".replace("-", "−")
    return f"{value + 0.0:.10g}".replace("e-0", "e-").replace("-", "−")


class _Axis(pg.AxisItem):
    """One level of round ticks, as many as fit with room to spare."""

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that sticks out, which those at the very ends do."""
        return super().boundingRect().adjusted(-12, -8, 16, 8)

    def _updateMaxTextSize(self, x: int) -> None:
        """Wider for long numbers, but never narrower than usual: the plot should keep still."""
        usual = round((AXIS_WIDTH - 5) * theme.scale) if self.orientation == "left" else 0
        super()._updateMaxTextSize(max(x, usual))

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((minVal, maxVal))
        room = (56 if self.orientation == "bottom" else 34) * theme.scale
        least = (high - low) / min(max(3.0, size / room), MAX_TICKS)
        if not 0 < least < math.inf:
            return []
        if self.logMode and high - low >= (2 if self.orientation == "left" and size > 2 * room else 1):
            spacing = float(math.ceil(least))
        elif self.logMode and high - low >= 0.7:
            ticks = [e + math.log10(m) for e in range(math.floor(low), math.ceil(high)) for m in (1, 2, 5)]
            return [(1.0, [tick for tick in ticks if low <= tick <= high])]
        else:
            unit = 10.0 ** math.floor(math.log10(least))
            spacing = next(unit * m for m in (1, 2, 5, 10) if unit * m >= least)
        steps = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
        return [(spacing, [step * spacing for step in steps])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if not self.logMode:
            return [_tick_text(value) for value in values]
        return [
            "10" + str(round(value)).translate(_RAISED)
            if value == round(value) and not -2 <= value <= 3
            else f"{10.0 ** min(value, 300):.4g}"
            for value in values
        ]


class Plot(pg.PlotWidget):
    """A fixed view: no pan, zoom or menu. Override `restyle` to give your items the theme's colours; it is
    called when the theme changes, and you call it once your items exist."""

    is_square = False
    """Whether the area inside the axes is as high as it is wide."""

    def __init__(self, parent: QWidget | None = None, log_x: bool = False, log_y: bool = False) -> None:
        axes = {side: _Axis(side, maxTickLength=0) for side in ("left", "bottom", "right")}
        super().__init__(parent, axisItems=axes, enableMenu=False)
        self._second = axes.pop("right")
        self._second.unlinkFromView()
        self._second.enableAutoSIPrefix(False)
        self._second.hide()
        self._second_scale = 0.0, 1.0
        self._axes = axes
        self._labels = {"bottom": "", "left": ""}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # pyqtgraph finds new ranges only as it paints, too late for Qt to add the axes to a partial repaint.
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.setLogMode(log_x, log_y)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setGrid(255)
            axis.setZValue(-1000)
        self._key = QGraphicsTextItem(self.plotItem)
        self._key.document().setDocumentMargin(0)
        self._key_entries: list[tuple[str, str, str]] = []
        self._style_frame()
        axes["left"].widthChanged.connect(self._place_key)
        self.plotItem.vb.sigYRangeChanged.connect(self._scale_second_axis)
        theme.changed.connect(self._follow_theme)

    def set_labels(self, x: str = "", y: str = "") -> None:
        """Plain text."""
        if (x, y) != (self._labels["bottom"], self._labels["left"]):
            self._labels = {"bottom": x, "left": y}
            self._style_frame()

    def set_second_axis(self, colour: str | None, zero: float = 0.0, factor: float = 1.0) -> None:
        """On the right, for values that are drawn at the height `zero + factor·value`. None hides it."""
        self._second.setVisible(colour is not None)
        self._second.setPen(pg.mkPen(None))
        self._second.setTextPen(colour or theme.colours.muted)
        self._second.setStyle(tickFont=small_font())
        self._second.setWidth(None if colour else 0)
        self._second_scale = zero, factor
        self._scale_second_axis()

    def set_key(self, entries: Sequence[tuple[str, str, str]]) -> None:
        """A legend above the plot, where it covers nothing: (sign, colour, plain text) for each entry."""
        if list(entries) != self._key_entries:
            self._key_entries = list(entries)
            self._key.setHtml(
                "&nbsp;&nbsp;&nbsp; ".join(
                    f'<span style="white-space: nowrap"><b style="color: {colour}">{sign}</b> '
                    f"{html.escape(shortened(text, MAX_KEY_LENGTH))}</span>"
                    for sign, colour, text in entries
                )
            )
            self._place_key()

    def restyle(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        """For a picture: with pens made for its device, and points as shapes rather than cached pixmaps."""
        token = _export_ratio.set(painter.device().devicePixelRatio())
        self.restyle()
        _export_ratio.reset(token)
        items = [item for item in self.scene().items() if hasattr(item, "setExportMode")]
        for item in items:
            item.setExportMode(True, {"antialias": True})
        self.render(painter, QRectF(self.rect()), self.rect())
        for item in items:
            item.setExportMode(False)
        self.restyle()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if "_key" in vars(self):  # pyqtgraph calls this from its constructor.
            self._place_key()

    def _place_key(self) -> None:
        left = AXIS_WIDTH * theme.scale
        self._key.setTextWidth(self.width() - left)
        height = self._key.boundingRect().height() if self._key_entries else 0
        across = down = 0.0
        tails = 3 * bool(self._labels["bottom"])  # pyqtgraph lets the name hang below its axis.
        if self.is_square:
            wide = self.width() - 12 - self._axes["left"].minimumWidth()
            high = self.height() - 8 - height - tails - self._axes["bottom"].minimumHeight()
            across, down = max(wide - high, 0) / 2, max(high - wide, 0) / 2
        self._key.setPos(
            left + min(across, max(0, self.width() - left - self._key.document().idealWidth())), down
        )
        self.plotItem.layout.setContentsMargins(across, 8 + height + down, 12 + across, down + tails)
        # The margins of a larger size would have kept the plot from shrinking to this one.
        self.plotItem.layout.activate()
        self.plotItem.setGeometry(QRectF(self.rect()))

    def _scale_second_axis(self) -> None:
        zero, factor = self._second_scale
        self._second.setRange(*((height - zero) / factor for height in self.viewRange()[1]))

    def _follow_theme(self) -> None:
        self._style_frame()
        self.restyle()

    def _style_frame(self) -> None:
        colours, font = theme.colours, small_font()
        self.setBackground(colours.background)
        for side, axis in self._axes.items():
            axis.setPen(pg.mkPen(None))
            axis.setTickPen(pg.mkPen(faded(colours.grid, 0.55)))
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=font, tickAlpha=0.55, hideOverlappingLabels=False)
            axis.label.setFont(font)
            axis.setLabel(as_text(self._labels[side]) or None, color=colours.muted)
            axis.resizeEvent()  # Only this centres the new name.
        self._axes["bottom"].setHeight(round((20 + 14 * bool(self._labels["bottom"])) * theme.scale))
        self._key.setFont(font)
        self._key.setDefaultTextColor(QColor(colours.muted))
        self._place_key()


class PaintedView(QWidget):
    """A view that paints itself, on the screen and into a picture alike."""

    def paint(self, painter: QPainter) -> None:
        raise NotImplementedError

    def describe(self, x: float, y: float) -> str:
        """The tooltip at this pixel, as plain text."""
        return ""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self.describe(event.x(), event.y())
            QToolTip.showText(event.globalPos(), text and plain_tooltip(text), self)
            return True
        return super().event(event)
