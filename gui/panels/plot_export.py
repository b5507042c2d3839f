"""Saving the error history as a table, and the plots as pictures."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from neurodraw.core.files import write_bytes
from neurodraw.core.messages import InputError, tr
from neurodraw.core.training.history import to_csv
from neurodraw.gui.actions import action
from neurodraw.gui.dialogs import choose_output, warn
from neurodraw.gui.panels.fit_views import FitViews
from neurodraw.gui.plots.base import Plot
from neurodraw.gui.plots.views import save_plot
from neurodraw.gui.preferences import last_folder
from neurodraw.gui.training.session import TrainingSession

PICTURES = ("SVG (*.svg)", "PNG (*.png)", "PDF (*.pdf)")


class PlotExport(QObject):
    def __init__(self, session: TrainingSession, fit: FitViews, errors: Plot) -> None:
        super().__init__(errors)
        self._session, self._fit, self._errors = session, fit, errors
        self._in_front = errors
        self.actions = [
            action(self, tr("Error history as CSV…"), self._export_history),
            action(self, tr("Error plot…"), self._export_errors),
            action(self, tr("Fit plot or map…"), self._export_fit),
        ]
        session.progressed.connect(self._enable)
        session.preview.probe_changed.connect(self._enable)
        self._enable()

    def save_history(self, path: Path) -> None:
        write_bytes(path, to_csv(self._session.earlier + self._session.pinned + self._session.histories))

    def follow(self, plot: Plot) -> None:
        """The error plot that is saved: the curves, the surface or the gradients."""
        self._in_front = plot
        self._enable()

    def _enable(self) -> None:
        trained = bool(self._session.histories or self._session.pinned)
        states = trained, trained or self._in_front is not self._errors, self._fit.view is not None
        for entry, enabled in zip(self.actions, states, strict=True):
            entry.setEnabled(enabled)

    def _export_history(self) -> None:
        self._ask("errors", ("CSV (*.csv)",), self.save_history)

    def _export_errors(self) -> None:
        self._ask("errors", PICTURES, lambda path: save_plot(self._in_front, path))

    def _export_fit(self) -> None:
        if view := self._fit.picture:
            self._ask("fit", PICTURES, lambda path: save_plot(view, path))

    def _ask(self, name: str, kinds: tuple[str, ...], save: Callable[[Path], None]) -> None:
        window: QWidget = self._errors.window()
        source = self._session.document.path
        suggestion = source.with_name(f"{source.stem}-{name}") if source else last_folder() / name
        if path := choose_output(
            window, tr("Export"), suggestion, {kind: kind[:3].lower() for kind in kinds}
        ):
            try:
                save(path)
            except InputError as error:
                warn(window, str(error))
