"""The error surface as a contour map, with the path of each run on it. A click trains from there."""

import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QToolTip, QVBoxLayout, QWidget

from neurodraw.core.judging.words import error_figure
from neurodraw.core.messages import tr
from neurodraw.core.network.model import Network
from neurodraw.core.plot_data.comparison import Route, routes_to_show
from neurodraw.core.plot_data.landscape import Landscape, Plane, Surface, has_a_surface
from neurodraw.core.plot_data.probe import Probe
from neurodraw.gui.latest import Latest
from neurodraw.gui.plots.base import Plot, pen, rgb
from neurodraw.gui.plots.errors import run_colours
from neurodraw.gui.theme import faded, theme
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.widgets import shortened

BANDS = 12
PIXELS = 480
LEAST_REST_MS, REST_PER_WORK = 400, 12
"""Between surfaces during a run, which needs the processor more."""
PLANE_OF_THE_RUN = -1


class _Map(NamedTuple):
    surface: Surface
    heights: np.ndarray
    labels: tuple[str, str]
    seconds: float
    """What it took to work out."""


def _shades() -> np.ndarray:
    """[band, RGB]. Valleys are dark and ridges light in both themes, and grey leaves colour to the paths."""
    colours = theme.colours
    low, high = (colours.canvas, colours.muted) if theme.dark else (colours.muted, colours.background)
    first, last = (0, 0.7) if theme.dark else (0, 0.97)
    shares = np.linspace(first, last, BANDS)[:, None]
    return (rgb(low) + shares * (rgb(high) - rgb(low))).round().astype(np.uint8)


class SurfacePlot(Plot):
    clicked = Signal(object)
    """The weights at that place."""

    def __init__(self) -> None:
        super().__init__()
        self.surface: Surface | None = None
        self.paths: list[pg.PlotDataItem] = []
        self.marker, self._starts = pg.ScatterPlotItem(), pg.ScatterPlotItem()
        self._heights = np.zeros((1, 1))
        self._shown: tuple[np.ndarray, Sequence[tuple[Route, str, str]]] | None = None
        self._image = pg.ImageItem(levels=None)
        self.marker.setZValue(2)
        self._starts.setZValue(1)
        for item in (self._image, self._starts, self.marker):
            self.addItem(item)
        self.disableAutoRange()
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def show_surface(self, surface: Surface | None, heights: np.ndarray | None = None) -> None:
        self.surface, self._shown = surface, None
        for item in (self._image, self._starts, self.marker, *self.paths):
            item.setVisible(surface is not None)
        if surface and heights is not None:
            self._heights = heights
            self.setRange(xRange=surface.plane.extent[0], yRange=surface.plane.extent[1], padding=0)
            self.restyle()

    def show_runs(self, weights: np.ndarray, runs: Sequence[tuple[Route, str, str]]) -> None:
        """Each route with its colour and its name, which may be empty."""
        if not self.surface:
            return
        self._shown, plane, colours = (weights, runs), self.surface.plane, theme.colours
        low, high = np.transpose(plane.extent)
        while len(self.paths) < len(runs):
            self.paths.append(self.plotItem.plot())
        while len(self.paths) > len(runs):
            self.removeItem(self.paths.pop())
        starts = []
        for path, (route, colour, _) in zip(self.paths, runs, strict=True):
            places = np.nan_to_num(plane.places_of(route.weights))
            # Qt takes very long over a line that runs far outside the view.
            places /= np.maximum(1, np.abs(places / (20 * (high - low) + np.abs(high))).max(axis=1))[:, None]
            starts.append({"pos": places[0], "brush": colour})
            halo = pen(faded(colours.background, 0.7), 3.6)
            dots = {"symbol": "o", "symbolSize": 3.5 * theme.scale, "symbolPen": None, "symbolBrush": colour}
            path.setData(*places.T, pen=pen(colour, 1.8), shadowPen=halo, **dots)
        self._starts.setData(starts, size=7 * theme.scale, pen=None)
        x, y = plane.places_of(weights)
        self.marker.setData([x], [y], size=11 * theme.scale, pen=pen(colours.text), brush=colours.background)
        errors = self.surface.errors
        lowest = "≈ " * (not self.surface.from_all_rows) + error_figure(errors.min())
        self.set_key(
            [
                ("□" if theme.dark else "■", colours.muted, tr("error {error}").format(error=lowest)),
                ("■" if theme.dark else "□", colours.muted, error_figure(errors.max())),
                ("○", colours.text, tr("now")),
                *(("━", colour, shortened(name)) for _, colour, name in runs if name),
            ]
        )

    def restyle(self) -> None:
        if not self.surface:
            return
        bands = (self._heights * BANDS).astype(int).clip(0, BANDS - 1)
        edges = (np.diff(bands, axis=0, append=bands[-1:]) | np.diff(bands, append=bands[:, -1:])) != 0
        pixels = _shades()[bands]
        pixels[edges] = 0.8 * pixels[edges] + 0.2 * rgb(theme.colours.text)
        (left, right), (bottom, top) = self.surface.plane.extent
        self._image.setImage(pixels, autoLevels=False, rect=QRectF(left, bottom, right - left, top - bottom))
        if self._shown:
            self.show_runs(*self._shown)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position().toPoint())
        if place and self.surface and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.surface.plane.weights_at(place))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            place, text = self._place_at(event.pos()), ""
            if place and self.surface:
                text = tr("The error here is about {error}. Click to train from here.")
                text = text.format(error=error_figure(self.surface.error_at(*place)))
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return bool(super().viewportEvent(event))

    def _place_at(self, pixel: QPoint) -> tuple[float, float] | None:
        view = self.plotItem.vb
        place = view.mapSceneToView(self.mapToScene(pixel))
        return (place.x(), place.y()) if view.viewRect().contains(place) else None


class SurfaceView(QWidget):
    """It works only while in view."""

    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session, self._document = session, session.document
        self.plot = SurfacePlot()
        self.across, self.up = self._axis_box(tr("Across")), self._axis_box(tr("Up"))
        self._titles: dict[int, str] = {}
        """Of the parameters that training may move, by their places."""
        self._network: Network | None = None
        self._chosen = False
        self._asked: tuple[Probe, object] | None = None
        self._working, self._rest = Latest(self), QTimer(self, singleShot=True)
        row = QHBoxLayout()
        row.setContentsMargins(10, 0, 0, 0)
        row.setSpacing(4)
        row.addWidget(self.across, 1)
        row.addWidget(self.up, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(row)
        layout.addWidget(self.plot, 1)
        self._working.done.connect(self._take)
        self.plot.clicked.connect(session.restart_from)
        self._document.selection_changed.connect(self._follow_selection)
        self._document.replaced.connect(self._forget)
        self._document.parameters_changed.connect(self._follow_weights)
        for signal in (
            self._document.changed,
            session.preview.probe_changed,
            session.progressed,
            session.state_changed,
            self._rest.timeout,
            theme.changed,
        ):
            signal.connect(self._refresh)

    @property
    def busy(self) -> bool:
        return self._working.busy

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _axis_box(self, title: str) -> QComboBox:
        box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.setAccessibleName(title)
        box.setToolTip(tr("{axis}. You can also select two synapses or neurons.").format(axis=title))
        box.activated.connect(partial(self._choose, box))
        return box

    def _choose(self, box: QComboBox, _index: int) -> None:
        other = self.up if box is self.across else self.across
        if other.currentData() == box.currentData():
            _pick(other, next(place for place in self._titles if place != box.currentData()))
        self._chosen = True
        self._refresh()

    def _follow_selection(self) -> None:
        network, selection = self._document.committed.network, self._document.selection
        if self.isVisible() and len(selection.neurons) + len(selection.synapses) == 2:
            places = [place for place, each in enumerate(network.synapses) if each.ends in selection.synapses]
            places += [place for name, place in network.bias_places.items() if name in selection.neurons]
            if len(places) == 2 and set(places) <= self._titles.keys():
                _pick(self.across, places[0])
                _pick(self.up, places[1])
                self._choose(self.up, 0)

    def _follow_weights(self) -> None:
        if self._session.state is not State.RUNNING:  # A run announces each frame itself.
            self._refresh()

    def _forget(self) -> None:
        self._titles, self._network, self._asked = {}, None, None
        self._working.cancel()
        self.plot.show_surface(None)

    def _offer(self, network: Network) -> None:
        self._network, titles = network, _parameter_titles(network)
        if titles == self._titles:
            return
        kept = (
            [box.currentData() for box in (self.across, self.up)]
            if titles.keys() == self._titles.keys()
            else []
        )
        if not kept:
            self._working.cancel()
        self._titles, self._chosen = titles, self._chosen and bool(kept)
        for index, box in enumerate((self.across, self.up)):
            box.clear()
            if box is self.across and len(titles) > 2:
                box.addItem(tr("The plane of the run"), PLANE_OF_THE_RUN)
            for place, title in titles.items():
                box.addItem(title, place)
            _pick(box, (kept or list(titles))[index])

    def _refresh(self) -> None:
        session, network, probe = self._session, self._document.committed.network, self._session.preview.probe
        if not self.isVisible():
            return
        weights = session.weights
        usable = network.frozen.count(False) >= 2 and np.isfinite(weights).all()  # The probe lags an edit.
        if not (usable and probe and probe.describes(network) and has_a_surface(probe.graph)):
            self._asked = None
            self._working.cancel()
            self.plot.show_surface(None)
            return
        if session.preview.loading:  # The probe may be of other activations, or of other frozen weights.
            return
        if network is not self._network:
            self._offer(network)
        if self.plot.surface and len(self.plot.surface.plane.origin) != len(weights):
            self.plot.show_surface(None)
        routes = routes_to_show([*session.earlier, *session.pinned], session.histories, network)
        places = self._axes(bool(routes))
        paths = [route.calm for route in routes]
        if places:
            plane = Plane.of_two(weights, places, paths)
            wanted: tuple[Probe, object] = probe, (places, plane.origin.tobytes(), plane.extent)
            make = partial(Plane.of_two, weights, places, paths)
        else:
            wanted = probe, (weights.tobytes(), [len(path) for path in paths])
            make = partial(Plane.of_paths, weights, np.array(list(self._titles)), paths)
        resting = session.state is State.RUNNING and (self._rest.isActive() or self.busy)
        if wanted != self._asked and not resting:
            loss, labels = self._document.committed.settings.loss, self._labels(places)

            def work() -> _Map:
                assert probe.graph
                began = time.thread_time()
                surface = Landscape(probe.graph, probe.prepared.split, loss).surface(make())
                return _Map(surface, surface.heights(PIXELS), labels, time.thread_time() - began)

            self._asked = wanted
            self._working.request(work)
        colours, grey = run_colours(session), theme.colours.text
        self.plot.show_runs(
            weights,
            [(each, colours.get(each.trial, grey), session.names.get(each.trial, "")) for each in routes],
        )
        if (
            self.plot.surface
            and places
            and np.array_equal(self.plot.surface.plane.directions, plane.directions)
        ):
            self.plot.set_labels(*self._labels(places))

    def _axes(self, has_paths: bool) -> tuple[int, int] | None:
        """None for the plane of the run, which is the default once there is a run."""
        if has_paths and not self._chosen and len(self._titles) > 2:
            _pick(self.across, PLANE_OF_THE_RUN)
        elif not has_paths and self.across.currentData() == PLANE_OF_THE_RUN:
            _pick(self.across, next(place for place in self._titles if place != self.up.currentData()))
            self._chosen = False
        if len(self._titles) > 2:
            self.across.model().item(0).setEnabled(has_paths)  # type: ignore[attr-defined]
        of_the_run = self.across.currentData() == PLANE_OF_THE_RUN
        self.up.setVisible(not of_the_run)
        return None if of_the_run else (self.across.currentData(), self.up.currentData())

    def _labels(self, places: tuple[int, int] | None) -> tuple[str, str]:
        if places:
            return self._titles[places[0]], self._titles[places[1]]
        return tr("the weights' main direction"), tr("their second direction")

    def _take(self, result: _Map) -> None:
        self.plot.show_surface(result.surface, result.heights)
        self.plot.set_labels(*result.labels)
        self._rest.start(max(LEAST_REST_MS, round(1000 * REST_PER_WORK * result.seconds)))
        self._refresh()


def _pick(box: QComboBox, place: int) -> None:
    box.setCurrentIndex(box.findData(place))


def _parameter_titles(network: Network) -> dict[int, str]:
    names = {neuron.id: shortened(neuron.name, 12) for neuron in network.neurons}
    weight, bias = tr("weight {source} → {target}"), tr("bias of {neuron}")
    titles = [weight.format(source=names[s.source], target=names[s.target]) for s in network.synapses]
    titles += [bias.format(neuron=names[neuron.id]) for neuron in network.biased]
    return {place: titles[place] for place, frozen in enumerate(network.frozen) if not frozen}
