"""The run in a few words, for the status bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from neurodraw.core.messages import tr
from neurodraw.gui.training.session import State, TrainingSession, method_title
from neurodraw.gui.widgets import Label


def figure(value: float) -> str:
    """Three digits, as 0.0312 or 3.12e-7."""
    if 1e-3 <= abs(value) < 1e3:
        return f"{value:#.3g}".rstrip(".")
    mantissa, _, exponent = f"{value:.2e}".partition("e")
    return f"{mantissa}e{int(exponent)}" if value and exponent else f"{value:g}"


class TrainingStatus(Label):
    def __init__(self, session: TrainingSession) -> None:
        super().__init__(role="muted")
        self.setContentsMargins(6, 0, 6, 0)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._session = session
        session.progressed.connect(self._refresh)
        session.state_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session, progress = self._session, self._session.progress
        device = progress.device if progress else session.document.committed.settings.device
        parts = []
        if progress:
            history = next(history for history in session.histories if history.method == progress.method)
            parts = [
                method_title(progress.method),
                tr("epoch {epoch:,}").format(epoch=history.points[-1].epoch),
            ]
            parts.append(tr("error {error}").format(error=figure(progress.train_error)))
            if progress.choice:
                parts.insert(1, progress.choice.text)
        elif session.state is State.RUNNING:
            parts = [tr("starting…")]
        parts.append(tr("device: {device}").format(device=tr("auto") if device == "auto" else device.upper()))
        self.setText("  ·  ".join(parts))
