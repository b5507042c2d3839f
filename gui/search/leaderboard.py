"""The ranking as a table, with a drawing of each network."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPixmap, QPixmapCache
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QStyledItemDelegate, QTableView

from neurodraw.core.judging.words import error_figure
from neurodraw.core.messages import tr
from neurodraw.core.network.activations import DEFAULT_ACTIVATION
from neurodraw.core.search.architecture import Architecture
from neurodraw.gui.canvas.painting import paint_network
from neurodraw.gui.theme import theme

if TYPE_CHECKING:
    from neurodraw.core.search.results import Entry, Ranking

Role = Qt.ItemDataRole
RANK, DRAWING, NAME, SIZE, ERROR, SECOND_ERROR = range(6)
ROW_HEIGHT = 62


def draw(painter: QPainter, area: QRectF, architecture: Architecture) -> None:
    """The wiring alone: weights would flicker during a search."""
    ratio = painter.device().devicePixelRatioF()
    size = QSize(round(area.width() * ratio), round(area.height() * ratio))
    key, picture = f"{architecture}{size}{theme.dark}", QPixmap()
    if size.isEmpty():
        return
    if not QPixmapCache.find(key, picture):
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as own:
            paint_network(own, QRectF(picture.rect()), architecture.network(), labels=False)
        picture.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, picture)
    painter.drawPixmap(area.topLeft().toPoint(), picture)


class _Model(QAbstractTableModel):
    ranking: "Ranking | None" = None
    entry: "Callable[[int], Entry]"

    def show(self, ranking: "Ranking | None") -> None:
        """Without a reset, which would lose the place that the user has scrolled to."""
        before, after = self.rowCount(), len(ranking or ())
        if after < before:
            self.beginRemoveRows(QModelIndex(), after, before - 1)
        elif after > before:
            self.beginInsertRows(QModelIndex(), before, after - 1)
        self.ranking = ranking
        if ranking is not None:
            self.entry = cache(ranking.__getitem__)
        if after != before:
            self.endRemoveRows() if after < before else self.endInsertRows()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, RANK, SECOND_ERROR)

    def rowCount(self, parent: Any = None) -> int:
        return len(self.ranking or ())

    def columnCount(self, parent: Any = None) -> int:
        return SECOND_ERROR + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return _alignment(section)
        if role != Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        errors = tr("Error"), tr("Test")
        if self.ranking is not None and self.ranking.has_medians:
            errors = tr("Worst"), tr("Median")
        elif self.ranking is not None and self.ranking.problem.is_validated:
            errors = tr("Validation"), tr("Test")
        return (tr("Rank"), "", tr("Network"), tr("Parameters"), *errors)[section]

    def data(self, index: Any, role: int = Role.DisplayRole) -> Any:
        if self.ranking is None:
            return None
        entry, column = self.entry(index.row()), index.column()
        if role == Role.DisplayRole:
            return self._text(self.ranking, entry, column)
        if role == Role.TextAlignmentRole:
            return _alignment(column)
        if role == Role.ForegroundRole and (
            column == SECOND_ERROR or (column == ERROR and not entry.finalist)
        ):
            return QColor(theme.colours.muted)
        if role == Role.FontRole and column == NAME and index.row() == self.ranking.winner_place:
            font = theme.font()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        if role == Role.ToolTipRole:
            if column == RANK and self.ranking.is_shared(entry.rank or 0):
                return tr("A tie: these errors cannot be told apart.")
            if column == ERROR and not entry.finalist:
                return tr("It has not had the full effort, so this figure is rough.")
            return tr("Double-click to open it, trained, in the editor.")
        return None

    @staticmethod
    def _text(ranking: "Ranking", entry: "Entry", column: int) -> str | None:
        if column == RANK:
            return f"{entry.rank}{'=' * ranking.is_shared(entry.rank or 0)}"
        if column == NAME:
            kinds = entry.architecture.activations
            if set(kinds) <= {DEFAULT_ACTIVATION} or kinds[0] in entry.name:
                return entry.name
            return f"{entry.name}\n{' '.join(kinds if len(set(kinds)) > 1 else kinds[:1])}"
        if column == SIZE:
            return str(entry.architecture.parameter_count)
        if column == SECOND_ERROR:
            second = entry.median_error if ranking.has_medians else entry.test_error
            return None if second is None else error_figure(second)
        return error_figure(entry.error) if column == ERROR else None


def _alignment(column: int) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if column == NAME else Qt.AlignmentFlag.AlignHCenter
    return side | Qt.AlignmentFlag.AlignVCenter


class _Drawings(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: Any, index: Any) -> None:
        super().paint(painter, option, index)
        draw(
            painter, QRectF(option.rect).adjusted(2, 3, -8, -3), index.model().entry(index.row()).architecture
        )


class Leaderboard(QTableView):
    chosen = Signal()
    """The entry in `current` has changed."""
    opened = Signal()

    def __init__(self) -> None:
        super().__init__(showGrid=False)
        self._model = _Model(self)
        self._followed: Architecture | None = None
        """What the user picked. Until then the selection follows the winner."""
        self._updating = False
        self.setModel(self._model)
        self.setItemDelegateForColumn(DRAWING, _Drawings(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(tr("Leaderboard"))
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for column in (DRAWING, NAME):
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().currentRowChanged.connect(self._follow)
        self.doubleClicked.connect(self.opened)
        theme.changed.connect(self._resize)
        self._resize()

    @property
    def current(self) -> "Entry | None":
        row = self.currentIndex().row()
        return self._model.entry(row) if 0 <= row < self._model.rowCount() else None

    def show_ranking(self, ranking: "Ranking | None") -> None:
        self._updating = True
        self.setAutoScroll(False)
        self._model.show(ranking)
        if ranking:
            place = ranking.place_of(self._followed) if self._followed else None
            self.setCurrentIndex(self._model.index(ranking.winner_place if place is None else place, NAME))
            self.setColumnHidden(SECOND_ERROR, not ranking.has_medians and ranking.problem.test is None)
        else:
            self._followed = None
        self.setAutoScroll(True)
        self._updating = False
        self.viewport().update()
        self.chosen.emit()

    def choose(self, place: int) -> None:
        self.setCurrentIndex(self._model.index(place, NAME))
        self.scrollTo(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would make an entry of every row, and there may be 200,000."""

    def _follow(self) -> None:
        if not self._updating and (entry := self.current):
            self._followed = entry.architecture
            self.chosen.emit()

    def _resize(self) -> None:
        self.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * theme.scale))
        for column, width in {RANK: 56, SIZE: 88, ERROR: 80, SECOND_ERROR: 76}.items():
            self.setColumnWidth(column, round(width * theme.scale))
