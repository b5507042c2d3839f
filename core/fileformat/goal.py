"""What makes a file an exercise."""

from typing import Annotated

from msgspec import Meta, Struct

from neurodraw.core.network.model import Neuron
from neurodraw.core.tasks.model import Encoding, Task
from neurodraw.core.training.settings import Settings

Count = Annotated[int, Meta(ge=0)]


class Goal(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Bounds that a network must keep, on the training rows of the file's task."""

    error: Annotated[float, Meta(ge=0, le=1e300)] | None = None
    """The largest training error."""
    accuracy: Annotated[float, Meta(ge=0, le=1)] | None = None
    """The smallest share of right answers, from 0 to 1."""
    synapses: Count | None = None
    hidden: Count | None = None
    """The most synapses, and the most hidden neurons."""


class Assignment(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What the goal was set for. A file holds it once an edit has departed from it."""

    ports: tuple[Neuron, ...]
    """The inputs and outputs."""
    task: Task | None
    settings: Settings = Settings()
    """Only the seed, the test share and the loss."""
    columns: Encoding | None = None
