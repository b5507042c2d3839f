"""A run as an animated GIF: the drawing with its maps beside the fit, in the window's theme."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from neurodraw.core.exchange.replay import Replay, figures
from neurodraw.core.files import write_bytes
from neurodraw.core.network.check import require_computable
from neurodraw.core.network.layout import placed
from neurodraw.core.plot_data.probe import Probe
from neurodraw.core.project import Project
from neurodraw.gui.canvas.painting import paint_network
from neurodraw.gui.plots.views import hidden_view
from neurodraw.gui.teaching.responses import response_images
from neurodraw.gui.theme import theme

WHOLE = QRect(0, 0, 960, 540)
DRAWING, PLOT, CAPTION = QRect(12, 12, 496, 464), QRect(516, 20, 432, 450), QRect(20, 482, 920, 48)
FRAME_MS, FIRST_MS, LAST_MS = 120, 600, 2000


def gif_frames(project: Project, replay: Replay) -> Iterator[Image.Image]:
    """One for each waypoint. Plots are widgets, so this runs on the window's thread."""
    probe, colours = Probe(project, require_computable(project.network)), theme.colours
    drawing, view = placed(project.network), hidden_view(probe, (PLOT.width(), PLOT.height()))
    try:
        for waypoint in replay.path:
            network = drawing.with_parameters(waypoint.parameters)
            sight = probe.look(waypoint.parameters, sharp=True)
            image = QImage(WHOLE.size(), QImage.Format.Format_RGBX8888)
            image.fill(QColor(colours.background))
            with QPainter(image) as painter:
                painter.setFont(theme.font())
                responses = response_images(network, probe, sight, colours)
                paint_network(painter, QRectF(DRAWING), network, colours, responses=responses)
                view.show_sight(sight)
                painter.drawPixmap(PLOT, view.grab())
                _caption(painter, figures(waypoint), replay.caption)
            pixels = Image.frombytes("RGBX", (WHOLE.width(), WHOLE.height()), bytes(image.constBits()))
            yield pixels.convert("RGB")
    finally:
        view.deleteLater()


def save_gif(frames: Sequence[Image.Image], path: Path) -> None:
    """It loops, and rests at both ends."""
    durations, buffer = [FIRST_MS, *[FRAME_MS] * (len(frames) - 2), LAST_MS], io.BytesIO()
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    write_bytes(path, buffer.getvalue())


def _caption(painter: QPainter, upper: str, lower: str) -> None:
    font, colours, flags = theme.font(), theme.colours, Qt.AlignmentFlag
    for text, pixels, ink, side in (
        (upper, 18, colours.text, flags.AlignTop),
        (lower, 14, colours.muted, flags.AlignBottom),
    ):
        font.setPixelSize(pixels)
        painter.setFont(font)
        painter.setPen(QColor(ink))
        painter.drawText(CAPTION, flags.AlignLeft | side, text)
