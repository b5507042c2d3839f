"""Colours, icons and the style sheet, light and dark.

Connect `theme.changed` to methods of QObjects only: Qt undoes those connections when the object goes.
"""

import sys
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from neurodraw.resources import ROOT

ICON_INK = "#7a8394"
"""The colour in the icon files. It reads on both themes, so an icon need not change with them."""
FONT_PIXELS = 13
PRESENTATION_SCALE = 1.3


@dataclass(frozen=True)
class Colours:
    """Blue and orange stay apart in every kind of colour blindness; the series follow Okabe and Ito."""

    background: str
    """Panels, plots and neurons."""
    canvas: str
    hover: str
    border: str
    grid: str
    text: str
    muted: str
    accent: str
    accent_soft: str
    error: str
    error_soft: str
    warning: str
    success: str
    positive: str
    negative: str
    series: tuple[str, ...]


LIGHT = Colours(
    background="#ffffff",
    canvas="#f7f8fa",
    hover="#eef0f4",
    border="#dde1e8",
    grid="#d9dde5",
    text="#1f2633",
    muted="#667085",
    accent="#5b50d6",
    accent_soft="#edebfc",
    error="#cf1d4c",
    error_soft="#fdecf0",
    warning="#946200",
    success="#0b7f5f",
    positive="#0f78c2",
    negative="#f08c1a",
    series=("#0f78c2", "#f08c1a", "#009e73", "#cc79a7", "#56b4e9", "#a84400", "#b8a900", "#4a5263"),
)
DARK = Colours(
    background="#1e222b",
    canvas="#161920",
    hover="#2a2f3b",
    border="#343a48",
    grid="#2e3441",
    text="#e6e9ef",
    muted="#98a1b3",
    accent="#8277f2",
    accent_soft="#2f2e52",
    error="#ff6488",
    error_soft="#43222d",
    warning="#e8c15a",
    success="#3ecf9f",
    positive="#3fa2ec",
    negative="#f59e38",
    series=("#3fa2ec", "#f59e38", "#22c197", "#dd8fbb", "#a5dcfa", "#d96a2b", "#f0e442", "#b8c0cf"),
)


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.dark = False
        self.scale = 1.0
        """Above 1 in presentation mode: multiply line widths and fixed sizes by it."""

    @property
    def presenting(self) -> bool:
        return self.scale > 1

    @property
    def colours(self) -> Colours:
        return DARK if self.dark else LIGHT

    def apply(self, dark: bool | None = None, presenting: bool | None = None) -> None:
        self.dark = self.dark if dark is None else dark
        if presenting is not None:
            self.scale = PRESENTATION_SCALE if presenting else 1.0
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(_palette(self.colours))
        application.setFont(self.font())
        sizes = {"small": 12, "normal": FONT_PIXELS, "large": 17, "small_icon": 16, "icon": 20}
        application.setStyleSheet(
            Template((ROOT / "style.qss").read_text("utf-8")).substitute(
                asdict(self.colours),
                icons=(ROOT / "icons").as_posix(),
                **{name: f"{round(pixels * self.scale)}px" for name, pixels in sizes.items()},
            )
        )
        self.changed.emit()

    def font(self) -> QFont:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        if sys.platform == "linux":  # The default there is often too wide for a small screen.
            font.setFamilies(["Inter", "Noto Sans", *font.families()])
        font.setPixelSize(round(FONT_PIXELS * self.scale))
        return font

    @staticmethod
    @cache
    def icon(name: str, colour: str = ICON_INK) -> QIcon:
        """A file of resources/icons. On a primary button, give the colour "white"."""
        drawing = (ROOT / "icons" / f"{name}.svg").read_text("utf-8")
        icon = QIcon()
        for state, ink in ((QIcon.State.Off, colour), (QIcon.State.On, DARK.accent)):
            renderer = QSvgRenderer(drawing.replace(ICON_INK, ink).encode())
            for size in (16, 20, 40, 80):
                pixmap = QPixmap(size, size)
                pixmap.fill(Qt.GlobalColor.transparent)
                with QPainter(pixmap) as painter:
                    renderer.render(painter)
                icon.addPixmap(pixmap, QIcon.Mode.Normal, state)
        return icon


def _palette(colours: Colours) -> QPalette:
    palette = QPalette(QColor(colours.hover), QColor(colours.background))
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (colours.background, (role.Window, role.Base, role.ToolTipBase)),
        (colours.canvas, (role.AlternateBase,)),
        (colours.text, texts),
        (colours.muted, (role.PlaceholderText,)),
        (colours.border, (role.Mid, role.Dark)),
        (colours.accent, (role.Highlight, role.Link, role.Accent)),
        ("white", (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(ICON_INK))
    return palette


theme = Theme()
