"""What a run reports as it goes, and why it ended."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Literal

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


Guard = Literal["evidence", "held-back", "margin", "exact", "average"]


@dataclass(frozen=True)
class Choice:
    """What `auto` chose, so as to learn the pattern and not the noise."""

    guard: Guard
    weight_decay: float = 0.0
    """As `l2`, on the weights of the task brought to unit size."""
    wild_rows: int = 0
    """Left out of the fit, for a cell far from the rest of its column."""

    @property
    def text(self) -> str:
        if self.guard == "average":
            text = tr("the average answer, as it found no pattern")
        elif self.guard == "held-back":
            text = tr("early stopping")
        elif self.weight_decay:
            text = tr("weight decay {decay}").format(decay=f"{self.weight_decay:.1g}".replace("e-0", "e-"))
        else:
            text = tr("an exact fit")
        if self.wild_rows:
            return tr("{choice}; rows left out for a wild value: {rows}").format(
                choice=text, rows=self.wild_rows
            )
        return text

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"text": self.text}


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
    choice: Choice | None = None
    """None unless `auto` guards against noise."""
    stop_reason: StopReason | None = None
    """Set on the last snapshot only."""
