"""What a run reports as it goes, and why it ended."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from neurodraw.core.messages import tr, tr_later


class StopReason(StrEnum):
    TOLERANCE = "tolerance"
    CONVERGED = "converged"
    EPOCHS = "epochs"
    TIME = "time"
    REFUSALS = "refusals"
    DIVERGED = "diverged"
    STOPPED = "stopped"

    @property
    def explanation(self) -> str:
        return tr(_EXPLANATIONS[self])


_EXPLANATIONS = {
    StopReason.TOLERANCE: tr_later("The error fell below the tolerance."),
    StopReason.CONVERGED: tr_later("The error stopped improving."),
    StopReason.EPOCHS: tr_later("The last epoch is done. Train again to go on."),
    StopReason.TIME: tr_later("Time is up. Train again to go on."),
    StopReason.REFUSALS: tr_later("Too many moves in a row were refused. Shorter segments would go further."),
    StopReason.DIVERGED: tr_later(
        "The error blew up, so the last good weights were kept. Try a smaller rate, or the method auto."
    ),
    StopReason.STOPPED: tr_later("Stopped on request."),
}


@dataclass(frozen=True)
class Annealing:
    temperature: float
    acceptance: float
    """The share of moves taken since the last snapshot."""
    current_error: float
    """Where the leading chain stands now; the snapshot's training error is the best that it has seen."""


@dataclass(frozen=True)
class Progress:
    """The leading start of a run. Errors are mean squares in the user's units, or cross-entropies."""

    epoch: int
    epochs: int
    """The run ends here at the latest."""
    seconds: float
    """Time spent training, pauses left out."""
    evaluations: int
    """Passes over the training data, summed over all starts."""
    train_error: float
    test_error: float | None
    parameters: np.ndarray
    """In the order of Network.parameters."""
    method: str
    device: str
    train_accuracy: float | None = None
    test_accuracy: float | None = None
    annealing: Annealing | None = None
    stop_reason: StopReason | None = None
    """Set on the last snapshot only."""
