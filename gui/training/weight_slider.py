"""A slider for weights and biases. Every view follows it, and one gesture is one undo step."""

from uuid import uuid4

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle

from neurodraw.core.messages import tr
from neurodraw.core.plot_data.landscape import reach_for
from neurodraw.gui.training.session import State, TrainingSession

STEPS = 500
"""On each side of zero."""
HANDLE_WIDTH = 14


class WeightSlider(QSlider):
    def __init__(self, session: TrainingSession, title: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._session, self._title = session, title
        self._places = np.empty(0, int)
        self._reach, self._gesture, self._resumes = 1.0, "", False
        self._dragged: np.ndarray | None = None
        self.setRange(-STEPS, STEPS)
        self.setSingleStep(STEPS // 50)
        self.setPageStep(STEPS // 5)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(title)
        self.sliderPressed.connect(self._grab)
        self.valueChanged.connect(self._move)
        self.sliderReleased.connect(self._let_go)

    def follow(self, places: np.ndarray) -> None:
        """Stand for these parameters, at their mean."""
        if self.isSliderDown() or not len(places):
            return
        value = float(self._session.weights[places].mean())
        if not np.array_equal(places, self._places):
            self._places, self._gesture = places, uuid4().hex
        self._reach = reach_for(np.array([value if np.isfinite(value) else 0]))
        with QSignalBlocker(self):
            self.setValue(round(STEPS * np.nan_to_num(value / self._reach).clip(-1, 1)))
        self.setToolTip(tr("From −{reach:g} to {reach:g}").format(reach=self._reach))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A press beside the handle brings it there, and begins a drag."""
        place, span = round(event.position().x()) - HANDLE_WIDTH // 2, self.width() - HANDLE_WIDTH
        handle = QStyle.sliderPositionFromValue(-STEPS, STEPS, self.value(), span)
        if event.button() == Qt.MouseButton.LeftButton and abs(place - handle) > HANDLE_WIDTH // 2:
            self.setSliderDown(True)
            self.setValue(QStyle.sliderValueFromPosition(-STEPS, STEPS, place, span))
        super().mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the panel past it must not change a weight."""
        event.ignore()

    def _grab(self) -> None:
        self._resumes, self._gesture = self._session.state is State.RUNNING, uuid4().hex
        self._session.pause()
        self._session.document.commit_parameters()

    def _move(self, step: int) -> None:
        weights = self._session.weights.copy()
        weights[self._places] = step * self._reach / STEPS
        if self.isSliderDown():
            self._dragged = weights
            self._session.try_weights(weights)
        else:
            self._session.set_weights(self._title, weights, merge=self._gesture)

    def _let_go(self) -> None:
        weights, self._dragged = self._dragged, None
        if (
            weights is not None and weights is self._session.document.parameters
        ):  # No other edit came between.
            self._session.document.show_parameters(None)
            self._session.set_weights(self._title, weights)
        if self._resumes and self._session.state is State.PAUSED:
            self._session.train()
