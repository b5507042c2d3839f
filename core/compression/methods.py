"""The three trainers behind one interface, and the plan that they are given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from neurodraw.core.compression import classic_annealing, codebook_training, contrastive_divergence
from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.machine_training import CascadeTrainer, MachineTrainer
from neurodraw.core.compression.model_file import Coder
from neurodraw.core.compression.patches import check_shape, values_in
from neurodraw.core.compression.sampling import Sampler
from neurodraw.core.engine.devices import require_torch_on
from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.training.progress import StopReason

MAX_SECONDS = 86_400


@dataclass(frozen=True)
class Plan:
    bits: int = 24
    patch: int = 4
    through: tuple[int, ...] = ()
    """The hidden units of the machines below the last, for a cascade."""
    seconds: float = 30.0
    """For each method."""
    seed: int = 0
    device: str = "auto"

    @property
    def widths(self) -> tuple[int, ...]:
        return (*self.through, self.bits)

    def check(self, methods: Sequence[str]) -> None:
        if not methods or not set(methods) <= set(METHODS):
            raise InputError(
                tr("Choose at least one of the methods {names}.").format(names=", ".join(METHODS))
            )
        check_shape(self.patch, self.widths)
        if self.through and set(methods) == {"best"}:
            raise InputError(tr("Only Boltzmann machines stack into a cascade. Use cd or anneal-classic."))
        if not 0 < self.seconds <= MAX_SECONDS:
            raise InputError(
                tr("The time must be above 0 and at most {most} seconds.").format(most=MAX_SECONDS)
            )
        if not 0 <= self.seed < 2**63:
            raise InputError(tr("The seed must be a whole number from 0 to 2⁶³ − 1."))
        require_torch_on(self.device)


class Trainer(Protocol):
    @property
    def stop_reason(self) -> StopReason | None: ...

    def step(self, time_used: float, /) -> None:
        """A short slice of work. `time_used` runs from 0 to 1."""

    def model(self) -> Coder: ...

    def move_to(self, backend: Backend) -> None:
        """Go on from the last model, without touching the old device."""


@dataclass(frozen=True)
class Method:
    title: str
    summary: str
    start: Callable[[Backend, Sampler, np.ndarray, Plan], Trainer]
    """From training crops and validation patches."""
    work: Callable[[Plan], float]
    """Multiplications in one update, by which `auto` picks the device."""


def _machine_method(title: str, summary: str, kind: type[MachineTrainer], batch: int) -> Method:
    return Method(
        title,
        summary,
        lambda backend, sampler, validation, plan: CascadeTrainer(
            kind, backend, sampler, validation, plan.widths
        ),
        lambda plan: 2 * batch * values_in(plan.patch) * plan.widths[0],
    )


METHODS = {
    "best": Method(
        tr_later("Codebooks (best)"),
        tr_later(
            "Not a Boltzmann machine: a patch is predicted from its neighbours, "
            "and its bits pick corrections from learnt codebooks."
        ),
        lambda backend, sampler, _, plan: codebook_training.CodebookTrainer(backend, sampler, plan.bits),
        lambda _: codebook_training.WORK_A_STEP,
    ),
    "anneal-classic": _machine_method(
        tr_later("Annealing"),
        tr_later("A Boltzmann machine trained by the paper's annealing: every move shakes all the weights."),
        classic_annealing.ClassicAnnealing,
        classic_annealing.BATCH,
    ),
    "cd": _machine_method(
        tr_later("CD-1 + Adam"),
        tr_later("A Boltzmann machine trained by contrastive divergence, the paper's gradient rival."),
        contrastive_divergence.ContrastiveDivergence,
        contrastive_divergence.BATCH,
    ),
}
