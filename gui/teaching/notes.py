"""A file's notes: read as Markdown, and written in place, in the language of the window."""

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QImage, QTextBlockFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QStackedWidget, QTextBrowser

from neurodraw.core.messages import tr
from neurodraw.gui import language
from neurodraw.gui.document import Document
from neurodraw.gui.keys import native_keys
from neurodraw.gui.theme import theme
from neurodraw.gui.widgets import button

MAX_SHOWN = 50_000


def in_language(texts: dict[str, str] | None) -> str:
    """The window's language, or English, or whatever there is."""
    texts = texts or {}
    return texts.get(language.current()) or texts.get("en") or next(iter(texts.values()), "")


class _SealedDocument(QTextDocument):
    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        """A blank for every picture. Given nothing, Qt would go on to open the address itself."""
        blank = QImage(1, 1, QImage.Format.Format_ARGB32)
        blank.fill(Qt.GlobalColor.transparent)
        return blank


class Reader(QTextBrowser):
    """Rich text that loads nothing and opens nothing."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setDocument(_SealedDocument(self))
        self.document().setDocumentMargin(10)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_html(self, text: str) -> None:
        place = self.verticalScrollBar().value()
        self.setHtml(text)
        self.verticalScrollBar().setValue(place)

    def show_markdown(self, text: str) -> None:
        page, features = self.document(), QTextDocument.MarkdownFeature
        page.setDefaultFont(theme.font())
        page.setIndentWidth(24 * theme.scale)
        page.setMarkdown(
            native_keys(text[:MAX_SHOWN]) + "…" * (len(text) > MAX_SHOWN),
            features.MarkdownDialectGitHub | features.MarkdownNoHTML,
        )
        block = page.begin()
        while block.isValid():
            cursor, spacing = QTextCursor(block), QTextBlockFormat()
            spacing.setTopMargin(0)
            spacing.setBottomMargin(4 * theme.scale)
            cursor.mergeBlockFormat(spacing)
            if block.blockFormat().headingLevel():  # Qt's own are too large for a low panel.
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                smaller = cursor.charFormat()
                smaller.setProperty(smaller.Property.FontSizeAdjustment, 1)
                cursor.mergeCharFormat(smaller)
            block = block.next()
        self.moveCursor(QTextCursor.MoveOperation.Start)


class LessonText(Reader):
    """The notes again, for a column of their own while the step-through has their place."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: object = None
        for signal in (document.changed, theme.changed):
            signal.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        text = in_language(self._document.committed.notes)
        if self._shown != (text, theme.scale):
            self._shown = text, theme.scale
            self.show_markdown(text)


class NotesView(QStackedWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: dict[str, str] | None = None
        self.reader, self.writer = Reader(), QPlainTextEdit()
        self.reader.setPlaceholderText(tr("No notes yet. Press Edit to write a lesson into this file."))
        self.writer.setPlaceholderText(tr("Markdown works here: # a heading, **bold**, 1. a list."))
        self.writer.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        self.writer.document().setDocumentMargin(10)
        self.addWidget(self.reader)
        self.addWidget(self.writer)
        self.tools: QPushButton = button(tr("Edit"), icon="brush")
        self.tools.setCheckable(True)
        self.tools.toggled.connect(self._set_writing)
        self.writer.textChanged.connect(self._keep)
        self.writer.installEventFilter(self)
        document.changed.connect(self._follow)
        document.replaced.connect(self._stop_writing)
        theme.changed.connect(self._render)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:  # type: ignore[attr-defined]
            self._stop_writing()
        return False

    def _stop_writing(self) -> None:
        self.tools.setChecked(False)

    def _set_writing(self, writing: bool) -> None:
        self.tools.setText(tr("Done") if writing else tr("Edit"))
        self.setCurrentWidget(self.writer if writing else self.reader)
        if writing:
            with QSignalBlocker(self.writer):
                self.writer.setPlainText(in_language(self._shown))
            self.writer.setFocus()
        else:
            self._render()

    def _keep(self) -> None:
        """Every keystroke goes into the file, so that saving or a crash in mid-sentence loses nothing."""
        notes = (self._shown or {}) | {language.current(): self.writer.toPlainText()}
        self._shown = {code: note for code, note in notes.items() if note} or None
        self._document.edit(
            tr("Write notes"), replace(self._document.project, notes=self._shown), merge="notes"
        )

    def _follow(self) -> None:
        notes = self._document.committed.notes
        if notes != self._shown:
            self._shown = notes
            self._set_writing(self.tools.isChecked())

    def _render(self) -> None:
        self.reader.show_markdown(in_language(self._shown))
