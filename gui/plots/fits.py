"""The network's answers over the data: a curve for one feature, a map for two, predicted against actual."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.probe import Probe, Sight
from neurodraw.core.tasks.model import FormulaTask
from neurodraw.core.tasks.points import SQUARE
from neurodraw.gui.plots.base import (
    Plot,
    class_colour,
    pen,
    rgb,
    series_colour,
    signed_colours,
    signed_levels,
)
from neurodraw.gui.theme import faded, theme

MAX_IN_KEY = 8
MAP_STRENGTH = 0.5
FORMULA_DOTS = 120


class DataPlot(Plot):
    """Subclasses draw what stays still in `draw`, and what moves with the weights in `follow`."""

    def __init__(self) -> None:
        super().__init__()
        self.probe: Probe | None = None
        self._sight: Sight | None = None
        self._ring = pg.ScatterPlotItem(brush=None)
        self._ring.setZValue(2)
        self.disableAutoRange()

    def show_probe(self, probe: Probe | None) -> None:
        self.probe, self._sight = probe, None
        self.plotItem.clear()
        self.addItem(self._ring)
        self.draw()

    def show_sight(self, sight: Sight | None) -> None:
        self._sight = sight
        self.follow(sight)

    def mark(self, row: int | None) -> None:
        """Draw a ring around this training row."""
        rows = self.probe and self.probe.prepared.train
        place = (
            self.place_of(rows.features[row], rows.targets[row])
            if rows and row is not None and row < len(rows.targets)
            else None
        )
        self._ring.setVisible(place is not None)
        if place:
            self._ring.setData(
                [place[0]], [place[1]], size=22 * theme.scale, pen=pen(theme.colours.text, 1.6)
            )

    def place_of(self, features: np.ndarray, targets: np.ndarray) -> tuple[float, float] | None:
        return None

    def restyle(self) -> None:
        if self.probe:
            sight = self._sight
            self.show_probe(self.probe)
            self.show_sight(sight)

    def draw(self) -> None:
        raise NotImplementedError

    def follow(self, sight: Sight | None) -> None:
        raise NotImplementedError

    def dots_key(self) -> list[tuple[str, str, str]]:
        assert self.probe
        return dots_key(len(self.probe.test.targets) > 0)


def add_dots(
    plot: Plot, x: np.ndarray, y: np.ndarray, colour: str, hollow: bool, count: int
) -> pg.ScatterPlotItem:
    """Training points are filled and test points hollow; the more there are, the smaller."""
    size = (14 if count <= 12 else 7.5 if count <= 150 else 6 if count <= 800 else 4) * theme.scale
    background = theme.colours.background
    outline = pen(colour, 1.3) if hollow else pen(faded(background, 0.9), 0.7)
    dots = pg.ScatterPlotItem(x, y, size=size - hollow, pen=outline, brush=background if hollow else colour)
    plot.addItem(dots)
    return dots


def dots_key(has_test: bool) -> list[tuple[str, str, str]]:
    return [("●", theme.colours.muted, tr("train")), ("○", theme.colours.muted, tr("test"))][: 1 + has_test]


def span_of(values: np.ndarray) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return (low, high) if low < high else (low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2)


def _within_reach(values: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    """Qt takes very long over a line that runs far outside the view."""
    low, high = span
    return np.clip(values, low - 20 * (high - low), high + 20 * (high - low))


class CurvePlot(DataPlot):
    def place_of(self, features: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
        return features[0], 1.0 if self.probe and self.probe.prepared.class_names else targets[0]

    def draw(self) -> None:
        probe, colours = self.probe, theme.colours
        assert probe
        prepared, classes = probe.prepared, probe.prepared.class_names
        names = (classes or prepared.output_names)[:MAX_IN_KEY]
        x = np.concatenate([probe.train.features[:, 0], probe.test.features[:, 0]])
        targets = np.vstack([probe.train.targets, probe.test.targets])
        exact = isinstance(probe.task, FormulaTask) and not prepared.data.noisy and len(x) >= 64
        self._curves, key, trained = [], [], len(probe.train.targets)
        for index, name in enumerate(names):
            colour = class_colour(index) if classes else series_colour(index) if names[1:] else colours.accent
            ink = colour if names[1:] else colours.muted
            y = (targets[:, 0] == index) * 1.0 if classes else targets[:, index]
            shown = y == 1 if classes else np.ones(len(y), bool)
            if exact:
                order = np.argsort(x)
                self.addItem(pg.PlotCurveItem(x[order], y[order], pen=pen(faded(ink, 0.3), 7)))
            for hollow in () if exact else (True, False):
                chosen = shown & ((np.arange(len(x)) >= trained) == hollow)
                add_dots(self, x[chosen], y[chosen], ink, hollow, len(x))
            self._curves.append(pg.PlotCurveItem(pen=pen(colour, 2.2), connect="finite"))
            self._curves[-1].setZValue(1)
            self.addItem(self._curves[-1])
            key.append(("━", colour, name if names[1:] else tr("network")))
        self.set_key(key + ([("▬", colours.grid, tr("target"))] if exact else self.dots_key()))
        self.set_labels(x=prepared.feature_names[0])
        self._span = (0.0, 1.0) if classes else span_of(targets[:, : len(names)])
        self._view: object = None

    def follow(self, sight: Sight | None) -> None:
        assert self.probe
        surface, (low, high) = sight.surface if sight else None, self._span
        for index, curve in enumerate(self._curves):
            curve.setVisible(surface is not None)
            if surface is not None:
                x = np.linspace(*self.probe.ranges[0], len(surface))
                curve.setData(x, _within_reach(surface[:, index], self._span))
        low, high = low - 0.15 * (high - low), high + 0.15 * (high - low)
        if surface is not None and np.isfinite(surface).all():
            # A curve wholly out of sight would leave nothing to watch, so the view reaches out to it.
            reach = 0.1 * (high - low)
            low, high = min(low, surface.max() - reach), max(high, surface.min() + reach)
        if (low, high) != self._view:
            self._view = low, high
            self.setRange(xRange=self.probe.ranges[0], yRange=(low, high), padding=0.05)


class MapPlot(DataPlot):
    """Without a probe it is an empty square to paint on."""

    is_square = True

    def __init__(self) -> None:
        super().__init__()
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)

    def place_of(self, features: np.ndarray, targets: np.ndarray) -> tuple[float, float]:
        return features[0], features[1]

    def draw(self) -> None:
        self._image = pg.ImageItem(levels=None)
        self.addItem(self._image)
        probe = self.probe
        (left, right), (bottom, top) = probe.ranges if probe else SQUARE
        self._extent = QRectF(left, bottom, right - left, top - bottom)
        self.setRange(self._extent, padding=0)
        if not probe:
            self.set_key([("■", class_colour(index), str(index)) for index in range(2)])
            self.set_labels()
            return
        names, classes = probe.prepared.feature_names, probe.prepared.class_names
        count = len(probe.train.targets) + len(probe.test.targets)
        if classes:
            for rows in (probe.test, probe.train):
                for index in np.unique(rows.targets).astype(int).tolist():
                    points = rows.features[rows.targets[:, 0] == index]
                    add_dots(self, points[:, 0], points[:, 1], class_colour(index), rows is probe.test, count)
            key = [("■", class_colour(index), name) for index, name in enumerate(classes[:MAX_IN_KEY])]
            self.set_key(key + self.dots_key())
        else:
            self._draw_heights(probe)
        self.set_labels(*names if names != ["x", "y"] else ())

    def _draw_heights(self, probe: Probe) -> None:
        heights = np.concatenate([probe.train.targets[:, 0], probe.test.targets[:, 0]])
        low, high = span_of(heights)
        low, high = (-max(-low, high), max(-low, high)) if low < 0 < high else (low, high)
        self._middle, self._reach = (low + high) / 2, (high - low) / 2
        self._table = signed_colours(0.85)
        brushes = [pg.mkBrush(*colour) for colour in self._table.tolist()]
        points = np.vstack([probe.train.features, probe.test.features])
        if isinstance(probe.task, FormulaTask):  # Its first samples are evenly spread; more hide the map.
            points, heights = points[:FORMULA_DOTS], heights[:FORMULA_DOTS]
        dots = add_dots(self, points[:, 0], points[:, 1], theme.colours.muted, False, len(points))
        dots.setBrush([brushes[level] for level in signed_levels((heights - self._middle) / self._reach)])
        name, colours = probe.prepared.output_names[0], theme.colours
        ends = [("■", colours.negative, f"{name} = {low:.3g}"), ("■", colours.positive, f"{high:.3g}")]
        self.set_key([*ends, ("●", colours.muted, tr("target"))])

    def follow(self, sight: Sight | None) -> None:
        surface = sight.surface if sight else None
        self._image.setVisible(surface is not None)
        if surface is None or not self.probe:
            return
        if self.probe.prepared.class_names:
            count, background = surface.shape[-1], rgb(theme.colours.background)
            tints = np.array([rgb(class_colour(index)) - background for index in range(count)])
            lead = np.maximum(np.nan_to_num(surface).astype(np.float32) * count - 1, 0) / (count - 1)
            pixels = (background + MAP_STRENGTH * (lead @ tints)).clip(0, 255).astype(np.uint8)
        else:
            pixels = self._table[signed_levels((surface[..., 0] - self._middle) / self._reach)]
        self._image.setImage(pixels, autoLevels=False, rect=self._extent)


class PredictedPlot(DataPlot):
    def draw(self) -> None:
        probe = self.probe
        assert probe
        self._span = span_of(np.vstack([probe.train.targets, probe.test.targets]))
        ends = np.array(self._span)
        self.addItem(pg.PlotCurveItem(ends, ends, pen=pen(theme.colours.muted, 1, dashed=True)))
        names, count = probe.prepared.output_names[:MAX_IN_KEY], probe.train.targets.size
        inks = [series_colour(index) for index in range(len(names))] if names[1:] else [theme.colours.accent]
        nowhere = np.empty(0)
        self._dots = [
            [add_dots(self, nowhere, nowhere, ink, hollow, count) for ink in inks] for hollow in (False, True)
        ]
        key = [("■", ink, name) for ink, name in zip(inks, names, strict=True)]
        self.set_key(key + self.dots_key())
        self.set_labels(tr("actual"), tr("predicted"))
        self.setRange(xRange=self._span, yRange=self._span, padding=0.08)

    def follow(self, sight: Sight | None) -> None:
        assert self.probe
        answers = (sight.train, sight.test) if sight else (None, None)
        for rows, answer, dots in zip((self.probe.train, self.probe.test), answers, self._dots, strict=True):
            for index, item in enumerate(dots):
                if answer is None:
                    item.clear()
                else:
                    item.setData(rows.targets[:, index], _within_reach(answer[:, index], self._span))
