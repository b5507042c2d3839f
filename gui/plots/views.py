"""Which views suit a task, and saving one as a picture."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QPainter

from neurodraw.core.files import StrPath, write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.check import require_computable
from neurodraw.core.plot_data.probe import Probe, Sight
from neurodraw.core.project import Project
from neurodraw.gui.picture_formats import picture_bytes
from neurodraw.gui.plots.base import PaintedView, Plot
from neurodraw.gui.plots.confusion import ConfusionMatrix
from neurodraw.gui.plots.fits import CurvePlot, DataPlot, MapPlot, PredictedPlot
from neurodraw.gui.theme import theme

View = DataPlot | ConfusionMatrix
Picture = Plot | PaintedView

FIGURE_SIZE = 520, 460


def views_for(probe: Probe | None) -> dict[type[View], str]:
    if not probe:
        return {}
    classes = probe.prepared.class_names
    views: dict[type[View], str] = {}
    if probe.dimensions == 1:
        views[CurvePlot] = tr("Fit")
    elif probe.dimensions == 2:
        views[MapPlot] = tr("Map")
    if not classes:
        views[PredictedPlot] = tr("Predicted")
    else:
        views[ConfusionMatrix] = tr("Confusion")
    return views


def hidden_view(probe: Probe, size: tuple[int, int], sight: Sight | None = None) -> View:
    """The first that suits the task, laid out off the screen. The caller deletes it."""
    view = next(iter(views_for(probe)))()
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.resize(*size)
    view.show()
    view.show_probe(probe)
    view.show_sight(sight)
    view.grab()
    QCoreApplication.sendPostedEvents()  # The axes and the key ask for their room when first painted.
    view.grab()
    return view


def save_plot(view: Picture, path: StrPath) -> None:
    """As it is on the screen."""

    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".png", ".pdf"):
        raise InputError(tr("A plot is saved as .svg, .png or .pdf."))

    def paint(painter: QPainter) -> None:
        painter.fillRect(view.rect(), theme.colours.background)
        view.paint(painter)

    write_bytes(path, picture_bytes(suffix, view.size(), paint))


def save_fit(project: Project, path: StrPath) -> None:
    """The first view that suits a trained project's task. It needs no window."""
    report = require_computable(project.network)
    if project.task is None or not project.network.has_weights:
        raise InputError(tr("A plot needs a network that has been trained on a task."))
    probe = Probe(project, report)
    if probe.misfit:
        raise InputError(probe.misfit)
    view = hidden_view(probe, FIGURE_SIZE, probe.look(np.array(project.network.parameters), sharp=True))
    try:
        save_plot(view, path)
    finally:
        view.deleteLater()
