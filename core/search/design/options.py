"""What to ask of a design."""

import math
from dataclasses import dataclass

from neurodraw.core.files import StrPath
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.search.options import require_workers

DEFAULT_SECONDS = 10.0
MAX_SECONDS = 86_400
DEFAULT_DEPTH = 3


@dataclass(frozen=True, kw_only=True)
class DesignOptions:
    seconds: float = DEFAULT_SECONDS
    """The budget: the work that two cores of a recent desktop do in this time."""
    max_parameters: int | None = None
    max_error: float | None = None
    """Find the smallest network whose largest miss, in the user's units, is under this."""
    activations: tuple[str, ...] | None = None
    max_depth: int = DEFAULT_DEPTH
    """The most hidden layers."""
    workers: int | None = None
    scheduler: str | None = None
    progress_file: StrPath | None = None

    def __post_init__(self) -> None:
        if not 0 < self.seconds <= MAX_SECONDS:
            raise InputError(tr("The time must be above 0 and at most {most:,} s.").format(most=MAX_SECONDS))
        if self.max_error is not None and not 0 < self.max_error < math.inf:
            raise InputError(tr("The largest miss allowed must be a number above 0."))
        if self.max_depth < 1:
            raise InputError(tr("At least one hidden layer must be allowed."))
        if isinstance(self.activations, str):
            object.__setattr__(self, "activations", (self.activations,))
        smooth = [name for name, activation in ACTIVATIONS.items() if activation.has_gradient]
        if wrong := [name for name in self.activations or () if name not in smooth]:
            message = tr("A design cannot use the activation “{name}”. Choose from {names}.")
            raise InputError(message.format(name=wrong[0], names=", ".join(smooth)))
        require_workers(self.workers)
