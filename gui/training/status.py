"""The run in a few words, for the status bar."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSizePolicy

from neurodraw.core.engine.kernel_cache import compiler
from neurodraw.core.judging.words import error_figure
from neurodraw.core.messages import tr, tr_later
from neurodraw.core.plot_data.comparison import method_title
from neurodraw.gui.training.session import State, TrainingSession
from neurodraw.gui.widgets import Label

POLL_MS = 300
BAR_WIDTH, MARGIN = 80, 6
LOSSES = {
    "squared": tr_later("mean squared miss"),
    "half-squared": tr_later("half the squared misses"),
    "cross-entropy": tr_later("cross-entropy"),
}


def error_title(session: TrainingSession) -> str:
    """Which error training reports."""
    probe = session.preview.probe
    loss = probe.loss(session.document.committed.settings.loss) if probe else None
    return tr(LOSSES[loss.name]) if loss else tr("error")


class TrainingStatus(Label):
    def __init__(self, session: TrainingSession) -> None:
        super().__init__(role="muted")
        self.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._session = session
        session.progressed.connect(self._refresh)
        session.state_changed.connect(self._refresh)
        self._waiting_bar = QProgressBar(self, maximum=0, textVisible=False)
        self._waiting_bar.setFixedSize(BAR_WIDTH, 6)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._waiting_bar, alignment=Qt.AlignmentFlag.AlignRight)
        self._was_compiling = False
        poll = QTimer(self, interval=POLL_MS)
        poll.timeout.connect(self._follow_the_compiler)
        poll.start()
        self._refresh()

    def _follow_the_compiler(self) -> None:
        if compiler.is_busy != self._was_compiling:
            self._was_compiling = compiler.is_busy
            self._refresh()

    def _refresh(self) -> None:
        self._waiting_bar.setVisible(self._was_compiling)
        self.setIndent(BAR_WIDTH + MARGIN if self._was_compiling else 0)
        waiting = tr("Preparing Neurodraw for this computer, only this once…")
        self.setText(waiting if self._was_compiling else self._describe_the_run())

    def _describe_the_run(self) -> str:
        session, progress = self._session, self._session.progress
        device = progress.device if progress else session.document.committed.settings.device
        parts = []
        if progress:
            history = next(history for history in session.histories if history.method == progress.method)
            parts = [
                method_title(progress.method),
                tr("epoch {epoch:,}").format(epoch=history.points[-1].epoch),
            ]
            parts.append(f"{error_title(session)} {error_figure(progress.train_error)}")
            if progress.choice:
                parts.insert(1, progress.choice.text)
        elif session.state is State.RUNNING:
            parts = [tr("starting…")]
        parts.append(tr("device: {device}").format(device=tr("auto") if device == "auto" else device.upper()))
        return "  ·  ".join(parts)
