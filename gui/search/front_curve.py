"""The designed networks as a curve: error against parameters, with error bars."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from neurodraw.core.messages import tr
from neurodraw.core.search.figures import expected_error, measure_title, shown_error, source_title
from neurodraw.gui.plots.base import Plot, pen, small_font
from neurodraw.gui.search.front_list import STAR
from neurodraw.gui.search.ranking_plots import LEAST_SHOWN, style_dots
from neurodraw.gui.theme import faded, theme

if TYPE_CHECKING:
    from neurodraw.core.search.design.front import Front

WIDE_RANGE = 20
"""Of errors, beyond which the scale is logarithmic."""
WIDE_SIZES = 300


class FrontCurve(Plot):
    picked = Signal(int)
    """The place among the entries."""

    def __init__(self) -> None:
        super().__init__(log_x=True)
        self.bars, self.curve, self.tests = (self.plotItem.plot() for _ in range(3))
        self._ring, self.dots, self.star = (self.plotItem.plot() for _ in range(3))
        for item in (self.dots, self.star):
            item.sigPointsClicked.connect(self._pick)
        self._captions = {kind: pg.TextItem() for kind in ("constant", "line")}
        for caption in self._captions.values():
            self.plotItem.addItem(caption, ignoreBounds=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(260, 170)
        self.restyle()

    def restyle(self) -> None:
        colours = theme.colours
        self.bars.setPen(pen(faded(colours.accent, 0.5), 1.5))
        self.curve.setPen(pen(colours.accent, 1.5))
        style_dots(self.dots, "o", 7, colours.accent)
        style_dots(self.tests, "d", 7, faded(colours.muted, 0.7))
        style_dots(self.star, "star", 17, colours.accent)
        style_dots(self._ring, "o", 21, None, outline=pen(colours.text, 1.2))

    def show_front(self, front: "Front", chosen: int) -> None:
        designs, colours, best = front.entries, theme.colours, front.entries.index(front.winner)
        sizes = np.array([design.parameter_count for design in designs])
        values, doubts = np.array([expected_error(design) for design in designs]).T
        values = np.maximum(values, LEAST_SHOWN)
        is_wide = bool(values.max() > WIDE_RANGE * values.min())
        self.plotItem.setLogMode(True, is_wide)
        steps = (1, 2, 5) if sizes[-1] < WIDE_SIZES * sizes[0] else (1,)
        ticks = [step * 10**power for power in range(6) for step in steps]
        self.plotItem.getAxis("bottom").setTicks([[(np.log10(tick), f"{tick:,}") for tick in ticks]])
        self._name_the_simple(front, np.log10(sizes), np.log10(values) if is_wide else values)
        # The straight line is listed even where something smaller beats it.
        unbeaten = values <= np.minimum.accumulate(values)
        self.curve.setData(sizes[unbeaten], values[unbeaten])
        self.dots.setData(sizes, values, data=list(range(len(designs))))
        ends = np.column_stack([np.maximum(values - doubts, values / 4), values + doubts])
        self.bars.setData(sizes.repeat(2), ends.ravel(), connect="pairs")
        self.star.setData(sizes[[best]], values[[best]], data=[best])
        self._ring.setData(sizes[[chosen]], values[[chosen]])
        tests = [max(shown_error(d, d.test_error), LEAST_SHOWN) for d in designs if d.test_error is not None]
        self.tests.setData(sizes[: len(tests)], tests)
        self.set_labels(tr("parameters"), measure_title(front.winner).lower())
        key = [("●", colours.accent, source_title(front.winner))]
        key += [("◆", colours.muted, tr("on test"))] if tests else []
        self.set_key([*key, (STAR, colours.accent, tr("recommended"))])

    def _name_the_simple(self, front: "Front", xs: np.ndarray, ys: np.ndarray) -> None:
        for caption in self._captions.values():
            caption.hide()
        taken = None
        for design, x, y in reversed(list(zip(front.entries, xs, ys, strict=True))):
            crowded = taken and abs(x - taken[0]) <= np.ptp(xs) / 4 and abs(y - taken[1]) <= np.ptp(ys) / 25
            if (caption := self._captions.get(design.kind)) and not crowded:
                taken = x, y
                caption.setText(design.name, theme.colours.muted)
                caption.setFont(small_font())
                on_the_right = x - xs[0] > 0.7 * np.ptp(xs)
                caption.setAnchor((1.1, 1.2) if on_the_right else (-0.1, 0.7))
                caption.setPos(x, y)
                caption.show()

    def _pick(self, item: Any, points: Any, event: Any) -> None:
        self.picked.emit(int(points[0].data()))
