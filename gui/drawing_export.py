"""The drawing as an SVG, PNG or PDF file. It needs no display."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from neurodraw.core.files import StrPath, write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.check import check
from neurodraw.core.network.layout import placed
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.project import Project
from neurodraw.gui.canvas.painting import network_size, paint_network
from neurodraw.gui.picture_formats import PNG_SCALE, picture_bytes
from neurodraw.gui.teaching.responses import MAX_NEURONS, response_images
from neurodraw.gui.theme import LIGHT, theme

# In pixels at 96 to the inch. A PNG has up to three times as many, and a PDF page may be 200 inches long.
LONGEST_SIDES = {".png": 2000, ".pdf": 19_000, ".svg": 1_000_000}
MOST_PIXELS, MANY_SYNAPSES = 7e6, 10_000
"""A PNG of more synapses has fewer pixels still: they merge into a haze, and each costs its length."""


def without_display() -> None:
    """For a command: start Qt with no window system, unless it is running."""
    if QApplication.instance() is None:
        # Windows always has one, and only it knows the fonts.
        platform = [] if os.name == "nt" else ["-platform", "offscreen"]
        QApplication(["neurodraw", *platform])
        theme.apply(dark=False)


def save_drawing(project: Project, path: StrPath) -> None:
    """In the light theme, since a figure goes on paper."""
    network, suffix = placed(project.network), Path(path).suffix.lower()
    if suffix not in LONGEST_SIDES:
        raise InputError(tr("A picture's name must end in .svg, .png or .pdf."))
    if not network.neurons:
        raise InputError(tr("There is nothing drawn yet."))
    full = network_size(network)
    shrink = min(1, LONGEST_SIDES[suffix] / max(full.width(), full.height()))
    size = (full * shrink).expandedTo(QSizeF(1, 1)).toSize()
    responses = _responses(project)

    def paint(painter: QPainter) -> None:
        area = QRectF(QPointF(), size)
        painter.setFont(QApplication.font())
        painter.fillRect(area, LIGHT.background)
        paint_network(painter, area, network, LIGHT, responses=responses)

    pixels = MOST_PIXELS / max(1, len(network.synapses) / MANY_SYNAPSES)
    png_scale = float(np.clip((pixels / (size.width() * size.height())) ** 0.5, 1, PNG_SCALE))
    write_bytes(path, picture_bytes(suffix, size, paint, png_scale))


def _responses(project: Project) -> dict[str, QImage]:
    """Without weights, or without a task that can be read, neurons show their activations instead."""
    network = project.network
    if project.task and network.has_weights and len(network.neurons) <= MAX_NEURONS:
        with suppress(InputError):
            probe = Probe(project, check(network))
            sight = probe.look(np.array(network.parameters, float), sharp=True)
            return response_images(network, probe, sight, LIGHT)
    return {}
