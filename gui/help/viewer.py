"""A window for reading the manual beside one's work."""

from pathlib import Path
from string import Template
from typing import ClassVar

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import (
    QFontDatabase,
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QTextBrowser, QVBoxLayout, QWidget

from neurodraw.core.files import write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.gui import preferences
from neurodraw.gui.dialogs import choose_output
from neurodraw.gui.help import pages
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import Banner, button, icon_button

WIDTH, HEIGHT, MARGIN = 780, 900, 24
STYLE = Template("""
    body { font-size: ${size}px; }
    p, li { line-height: 125%; }
    p.picture { line-height: 100%; }
    li { margin-bottom: 4px; }
    h2 { margin-top: 24px; }
    h3 { margin-top: 16px; margin-bottom: 0; }
    a { color: $link; }
    code { font-family: '$fixed'; background-color: $shade; }
    pre { white-space: pre-wrap; background-color: $shade; }
    table { border-collapse: collapse; border-color: $border; margin-top: 8px; margin-bottom: 8px; }
    td, th { border: 1px solid $border; }
    th { background-color: $shade; text-align: left; }
""")


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(MARGIN)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # Pictures keep their width.
        self._resized = QTimer(self, singleShot=True, interval=100)
        self._resized.timeout.connect(self._redraw)
        self._drawn_width = 0
        theme.changed.connect(self._redraw)

    def show_page(self, url: QUrl) -> None:
        self.setSource(url, QTextDocument.ResourceType.HtmlResource)

    def find_next(self, text: str) -> bool:
        """After the last match comes the first."""
        for start in (self.textCursor(), QTextCursor(self.document())):
            if not (match := self.document().find(text, start)).isNull():
                self.setTextCursor(match)
                return True
        return False

    def loadResource(self, type: int, name: QUrl | str) -> str | QImage:
        path = Path(QUrl(name).toLocalFile())
        if type == QTextDocument.ResourceType.ImageResource.value:
            return self._picture(path)
        self._drawn_width = self.viewport().width()
        return f"<style>{_style()}</style><body>{pages.html(path)}</body>"

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.viewport().width() != self._drawn_width:
            self._resized.start()

    def _picture(self, path: Path) -> QImage:
        """Qt's own scaling is too rough for the text in a picture."""
        image, ratio = QImage(path), self.devicePixelRatio()
        width = min(image.width(), self.viewport().width() - 2 * MARGIN)
        image = image.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def _redraw(self) -> None:
        if self.source().isValid():
            bar = self.verticalScrollBar()
            share = bar.value() / max(bar.maximum(), 1)
            self.reload()
            bar.setValue(round(share * bar.maximum()))


class ManualWindow(QDialog):
    """It has no parent, so that it can go behind the window that it explains."""

    opened: ClassVar["ManualWindow | None"] = None

    def __init__(self) -> None:
        super().__init__(f=Qt.WindowType.Window)
        self.setWindowIcon(theme.icon("neurodraw"))
        self.setWindowTitle(tr("Neurodraw manual"))
        self.view, self.banner = PageView(), Banner()
        self.view.anchorClicked.connect(self._follow_link)
        back = icon_button("chevron-left", tr("Previous page"), self.view.backward)
        forward = icon_button("chevron-right", tr("Next page"), self.view.forward)
        for arrow, available in ((back, self.view.backwardAvailable), (forward, self.view.forwardAvailable)):
            arrow.setEnabled(False)
            available.connect(arrow.setEnabled)
        contents = button(tr("Contents"), lambda: self.turn_to(pages.CONTENTS))
        contents.setAutoDefault(False)
        self.banner.button.setAutoDefault(False)
        self.sought = QLineEdit(placeholderText=tr("Find on this page"))
        self.sought.returnPressed.connect(self._find)
        QShortcut(QKeySequence.StandardKey.Find, self, self.sought.setFocus)
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)

        bar = QHBoxLayout()
        bar.setContentsMargins(8, 6, 8, 0)
        for each in (back, forward, contents):
            bar.addWidget(each)
        bar.addStretch()
        bar.addWidget(self.sought)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(bar)
        column.addWidget(self.banner)
        column.addWidget(self.view, 1)

    def turn_to(self, name: str) -> None:
        """A page that is open already keeps the reader's place."""
        if (url := QUrl.fromLocalFile(pages.find(name))) != self.view.source():
            self._follow_link(url)

    def done(self, result: int) -> None:
        super().done(result)
        ManualWindow.opened = None
        self.deleteLater()

    def _find(self) -> None:
        text = self.sought.text()
        if not text or self.view.find_next(text):
            self.banner.clear()
        else:
            self.banner.show_message(tr("“{text}” is not on this page.").format(text=text[:40]))

    def _follow_link(self, link: QUrl) -> None:
        url = self.view.source().resolved(link)
        self.banner.clear()
        if url.path().endswith(".md"):
            self.view.show_page(url)
            self.view.setFocus()
        else:
            self._save_copy(Path(url.toLocalFile()))

    def _save_copy(self, source: Path) -> None:
        """A file that a page offers lies inside the program, where nobody would find it."""
        kinds, suggestion = {f"*{source.suffix}": source.suffix[1:]}, preferences.last_folder() / source.name
        if path := choose_output(self, tr("Save a copy"), suggestion, kinds, [source]):
            try:
                write_bytes(path, source.read_bytes())
                self.banner.show_message(tr("Saved to {path}.").format(path=path))
            except InputError as error:
                self.banner.show_error(str(error))


def show_manual(name: str, beside: QWidget) -> None:
    if not (manual := ManualWindow.opened):
        manual = ManualWindow.opened = ManualWindow()
        beside.destroyed.connect(manual.reject)
        room = beside.screen().availableGeometry().adjusted(0, 40, -8, -8)  # The frame needs room too.
        manual.resize(min(round(WIDTH * theme.scale), room.width()), min(HEIGHT, room.height()))
        manual.move(room.right() - manual.width(), room.top() - 20)
    manual.setWindowState(manual.windowState() & ~Qt.WindowState.WindowMinimized)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    manual.turn_to(name)


def _style() -> str:
    colours = theme.colours
    return STYLE.substitute(
        size=round(15 * theme.scale),
        fixed=QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family(),
        link=colours.accent,
        shade=colours.hover,
        border=colours.border,
    )
