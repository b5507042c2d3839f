"""The row of controls that trains."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.comparison import method_title
from neurodraw.core.training.optimisers.methods import METHODS
from neurodraw.gui.actions import action
from neurodraw.gui.fields import number_text
from neurodraw.gui.theme import theme
from neurodraw.gui.training.playback import SPEEDS
from neurodraw.gui.training.race import RaceForm
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.training.settings import FOR_SOME_METHODS, SettingsForm, change_settings, setting_field
from neurodraw.gui.widgets import Label, button, plain_tooltip


class Popup(QFrame):
    def __init__(self, content: QWidget, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 14, 14, 14)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        layout.addWidget(content)

    def show_under(self, anchor: QWidget) -> None:
        """It opens leftwards, to leave the plots in sight."""
        self.adjustSize()
        corner = anchor.mapToGlobal(QPoint(anchor.width(), anchor.height() + 4))
        self.move(max(anchor.window().geometry().left(), corner.x() - self.width()), corner.y())
        self.show()


class TrainingBar(QWidget):
    def __init__(self, session: TrainingSession) -> None:
        super().__init__()
        self._session = session
        self.train_action = self._action(tr("Train"), "play", session.toggle, "Space", "F5")
        self.step_action = self._action(tr("One epoch"), "step", session.step, "F6")
        self.stop_action = self._action(tr("Stop"), "stop", session.stop, "Shift+F5")
        self.reset_action = self._action(tr("Reset the weights"), "reset", session.reset, "Ctrl+R")
        self.settings_action = self._action(tr("Training settings…"), "settings", self._open_settings)
        self.pin_action = self._action(tr("Pin this run"), "pin", session.pin, "Ctrl+K")
        self.race_action = self._action(tr("Race…"), "race", self._open_race)
        self.menu_actions = self.actions()

        self.train_button = button("", session.toggle, primary=True)
        self.method = self._choice(tr("The training method"), self._choose_method)
        for name in dict.fromkeys(["auto", *METHODS]):
            self.method.addItem(method_title(name), name)
        self.rate = setting_field(session.document, "rate", FOR_SOME_METHODS["rate"])
        self._rate_title = Label(tr("rate"), "muted")
        self._rate_title.setIndent(4)
        self.rate.setAccessibleName(tr(FOR_SOME_METHODS["rate"].title))
        self.speed = self._choice(tr("How fast a run is shown. The result is the same."), self._choose_speed)
        self.speed.addItems([tr(speed.title) for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(session.speed))
        for box in (self.method, self.speed):  # In a narrow window they give way, but their lists do not.
            box.setMinimumWidth(90)
            box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 16)
        self.settings, self.race = SettingsForm(session.document), RaceForm(session)
        self._settings_popup, self._race_popup = Popup(self.settings, self), Popup(self.race, self)
        self.race.started.connect(self._race_popup.hide)
        self._settings_button, self._race_button = _tool(self.settings_action), _tool(self.race_action)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for group in (
            (self.train_button, *map(_tool, (self.step_action, self.stop_action, self.reset_action))),
            (self.method, self._rate_title, self.rate, self._settings_button),
            (self.speed, self._race_button),
        ):
            layout.addSpacing(8 * bool(layout.count()))
            for widget in group:
                layout.addWidget(widget)

        for signal in (session.state_changed, session.preview.probe_changed, theme.changed):
            signal.connect(self._refresh)
        session.progressed.connect(self._offer_pin)
        self._offer_pin()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._share_space)
        self._refresh()

    def _action(self, text: str, icon: str, run: Callable[[], None], *keys: str) -> QAction:
        made = action(self, text, run, *keys, icon=icon)
        self.addAction(made)
        return made

    def _choice(self, tip: str, chosen: Callable[[int], None]) -> QComboBox:
        box = QComboBox()
        box.setToolTip(tip)
        box.setAccessibleName(tip)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.activated.connect(chosen)
        return box

    def _refresh(self) -> None:
        session = self._session
        faces = {
            State.IDLE: (tr("Train"), "play"),
            State.RUNNING: (tr("Pause"), "pause"),
            State.PAUSED: (tr("Resume"), "play"),
            State.WAITING: (tr("Waiting"), "pause"),
        }
        text, icon = faces[session.state]
        widest = max(self.fontMetrics().horizontalAdvance(face) for face, _ in faces.values())
        self.train_button.setMinimumWidth(round(1.1 * widest) + 54)
        self.train_button.setText(text)
        self.train_button.setIcon(theme.icon(icon, "white"))
        self.train_button.setToolTip(plain_tooltip(session.obstacle or tr("Train or pause (Space)")))
        self.train_action.setText(text)
        self.train_action.setIcon(theme.icon(icon))
        styles = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly
        self._race_button.setToolButtonStyle(styles[theme.presenting])  # Large type needs the room.
        self.stop_action.setEnabled(session.busy)
        settings = session.document.committed.settings
        self.method.setCurrentIndex(self.method.findData(settings.method))
        method = METHODS.get(settings.method)
        for widget in (self._rate_title, self.rate):
            widget.setVisible(method is not None and "rate" in method.settings)
        self.rate.setFixedWidth(round(62 * theme.scale))
        self.rate.setPlaceholderText(number_text(method.defaults.rate) if method else "")
        if not self.rate.isModified():
            self.rate.show_text(number_text(settings.rate))

    def _offer_pin(self) -> None:
        self.pin_action.setEnabled(self._session.can_pin)

    def _share_space(self, _old: QWidget | None, focused: QWidget | None) -> None:
        """Someone who has tabbed to a button presses it with Space."""
        tabbed = focused is not None and focused.window().testAttribute(
            Qt.WidgetAttribute.WA_KeyboardFocusChange
        )
        taken = tabbed and isinstance(focused, QAbstractButton | QComboBox)
        self.train_action.setShortcuts([QKeySequence(key) for key in ("Space", "F5")[taken:]])

    def _choose_method(self, index: int) -> None:
        change_settings(self._session.document, method=self.method.itemData(index))

    def _choose_speed(self, index: int) -> None:
        self._session.set_speed(SPEEDS[index])

    def _open_settings(self) -> None:
        self._settings_popup.show_under(self._settings_button)

    def _open_race(self) -> None:
        self._race_popup.show_under(self._race_button)


def _tool(action: QAction) -> QToolButton:
    tool = QToolButton()
    tool.setDefaultAction(action)
    tool.setAccessibleName(action.text())
    return tool
