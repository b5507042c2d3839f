"""How large the gradient is in each layer: for the weights on the screen, and where pinned runs began."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent

from neurodraw.core.engine.losses import LossName
from neurodraw.core.messages import tr
from neurodraw.core.plot_data.comparison import Trial
from neurodraw.core.plot_data.landscape import Landscape
from neurodraw.core.plot_data.probe import Probe
from neurodraw.gui.latest import Latest
from neurodraw.gui.plots.base import Plot, pen
from neurodraw.gui.plots.errors import run_colours
from neurodraw.gui.theme import theme
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.widgets import shortened

SMALLEST_GRADIENT = 1e-20
MOST_NAMED_LAYERS = 8
REST_MS = 100

Sizes = dict[Trial | None, np.ndarray]
"""None stands for the weights on the screen."""


def _sizes(probe: Probe, loss: LossName | None, weights: np.ndarray, pinned: list[Trial]) -> Sizes:
    assert probe.graph
    sizes: Sizes = {trial: trial.first_gradient_sizes for trial in pinned}
    return sizes | {None: Landscape(probe.graph, probe.prepared.split, loss).gradient_sizes(weights)}


class GradientPlot(Plot):
    """It works only while in view."""

    def __init__(self, session: TrainingSession) -> None:
        super().__init__(log_y=True)
        self._session = session
        self.sizes: Sizes = {}
        self._working, self._soon = Latest(self), QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._ask)
        self._working.done.connect(self._take)
        for signal in (
            session.document.parameters_changed,
            session.preview.probe_changed,
            session.progressed,
        ):
            signal.connect(self._ask_soon)
        self.disableAutoRange()

    @property
    def busy(self) -> bool:
        return self._working.busy or self._soon.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        self._ask_soon()

    def restyle(self) -> None:
        self.plotItem.clear()
        if not self.sizes:
            return
        colours, key = run_colours(self._session), []
        heights = {trial: np.log10(np.maximum(each, SMALLEST_GRADIENT)) for trial, each in self.sizes.items()}
        for trial, y in heights.items():
            colour = colours.get(trial, theme.colours.muted) if trial else theme.colours.accent
            x = np.arange(1, len(y) + 1)
            self.addItem(pg.PlotCurveItem(x, y, pen=pen(colour), connect="finite"))
            self.addItem(pg.ScatterPlotItem(x, y, size=8 * theme.scale, pen=None, brush=colour))
            key.append(("●", colour, self._name(trial)))
        layers = max(map(len, heights.values()))
        every = np.concatenate([[-3, -0.5], *heights.values()])
        every = every[np.isfinite(every)]
        self.setRange(xRange=(1, layers), yRange=(np.floor(every.min()), np.ceil(every.max())), padding=0.06)
        named = range(1, layers + 1, -(-layers // MOST_NAMED_LAYERS))
        self.getAxis("bottom").setTicks([[(layer, f"L{layer}") for layer in named]])
        self.set_key(key)
        self.set_labels(tr("the weights into layer"), tr("size of the gradient"))

    def _name(self, trial: Trial | None) -> str:
        if trial is None:
            return tr("now")
        return tr("{run}, at its start").format(run=shortened(self._session.names.get(trial, "")))

    def _ask_soon(self) -> None:
        if self.isVisible() and not self._soon.isActive():
            self._soon.start(REST_MS if self._session.state is State.RUNNING else 0)

    def _ask(self) -> None:
        session, probe = self._session, self._session.preview.probe
        project = session.document.committed
        if probe and probe.describes(project.network):
            self._working.request(
                partial(_sizes, probe, project.settings.loss, session.weights, list(session.pinned))
            )

    def _take(self, sizes: Sizes) -> None:
        self.sizes = sizes
        self.restyle()
