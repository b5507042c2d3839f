"""Which inputs the answers depend on, as bars."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QVBoxLayout, QWidget

from neurodraw.core.judging.evaluation import Evaluation
from neurodraw.core.messages import tr
from neurodraw.gui.judging.case import Case
from neurodraw.gui.judging.judgement import JudgedView, Judgement
from neurodraw.gui.judging.texts import share_text
from neurodraw.gui.plots.base import PaintedView, small_font, write
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Label, scrolling

ROW_HEIGHT = 24
MOST_BARS = 500


class Bars(PaintedView):
    def __init__(self) -> None:
        super().__init__()
        self.shares: list[tuple[str, float]] = []
        """The largest first."""
        theme.changed.connect(self._resize)

    def show_shares(self, shares: dict[str, float]) -> None:
        self.shares = sorted(shares.items(), key=lambda each: -each[1])[:MOST_BARS]
        self._resize()

    def describe(self, x: float, y: float) -> str:
        row = int(y / theme.scale // ROW_HEIGHT)
        return self.shares[row][0] if row < len(self.shares) else ""

    def paint(self, painter: QPainter) -> None:
        if not self.shares:
            return
        colours, height = theme.colours, ROW_HEIGHT * theme.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(small_font())
        width = painter.fontMetrics().horizontalAdvance
        left = min(max(width(name) for name, _ in self.shares) + 12, 0.42 * self.width())
        figures = width("100.0%") + 10
        unit = (self.width() - left - figures) / (self.shares[0][1] or 1)
        for row, (name, share) in enumerate(self.shares):
            top, length = row * height, max(share * unit, 1)
            write(painter, QRectF(0, top, left - 8, height), name, colours.text, Qt.AlignmentFlag.AlignRight)
            beyond = QRectF(left + length + 6, top, figures, height)
            write(painter, beyond, share_text(share), colours.muted, Qt.AlignmentFlag.AlignLeft)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            painter.drawRoundedRect(QRectF(left, top + height / 5, length, 0.6 * height), 3, 3)

    def _resize(self) -> None:
        self.setMinimumHeight(round(len(self.shares) * ROW_HEIGHT * theme.scale))
        self.update()


class ImportanceView(JudgedView):
    def __init__(self, judgement: Judgement, case: Case) -> None:
        super().__init__(judgement, content := QWidget())
        self.picture = Bars()
        caption = Label(tr("Each input's share in how much the answer changes."), "muted", wrap=True)
        caption.setToolTip(
            tr("An input is shuffled among the rows. The more the answers move, the more it matters.")
        )
        layout = QVBoxLayout(content)
        layout.setContentsMargins(10, 0, 0, 0)
        layout.addWidget(caption)
        layout.addWidget(scrolling(self.picture), 1)

    @staticmethod
    def work_out(evaluation: Evaluation) -> dict[str, float]:
        return evaluation.importance

    def show_result(self, result: dict[str, float]) -> None:
        self.picture.show_shares(result)
