"""A population's state on an NVIDIA card, and its loop run there in short launches."""

from time import perf_counter
from typing import Any

import numpy as np

from neurodraw.core.engine import devices
from neurodraw.core.engine.cpu.randomness import shuffle
from neurodraw.core.engine.cpu.simd_type import lane_count
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.straight_line import StraightLine
from neurodraw.core.messages import tr
from neurodraw.core.training.optimisers.cuda.layout import Layout, choose_layout, suits_a_kernel
from neurodraw.core.training.optimisers.cuda.source import Job, kernel_source, launch_argument
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import Span, field_names
from neurodraw.core.training.optimisers.workload import SLICE_SECONDS

WORK_IN_A_FIRST_LAUNCH = 2e10
"""Multiplications: a tenth of a second on a card that is slow in float64."""
STEPS_IN_A_FIRST_LAUNCH = 256
MOST_STEPS_IN_AN_EPOCH = 100_000
"""They follow each other, at a microsecond or more each, and a launch holds at least one epoch."""
MOST_GROWTH = 4
"""From one launch to the next."""
MOST_SHUFFLED = 1 << 22


class CudaRunner:
    """Where the card's memory holds only some of the members, they take turns in it."""

    def __init__(
        self,
        card: Any,
        layout: Layout,
        family: Family[Any],
        objective: Objective,
        vectors: np.ndarray,
        precision: str,
        batch: int,
    ) -> None:
        self._card, self._layout, self._family, self._objective = card, layout, family, objective
        self._precision, self._fields = precision, vectors.shape[1:]
        self._passes = StraightLine.of(objective.graph_for_the_loss, objective.unit_slopes)
        members, samples = len(vectors), len(objective.inputs)
        steps = -(-samples // batch)
        if steps > MOST_STEPS_IN_AN_EPOCH:
            raise RuntimeError(tr("its batches are too small for so many rows"))
        self._records = vectors.reshape(members, -1).astype(precision, copy=False)
        self._inputs, self._targets = (
            self._uploaded(np.vstack([objective.inputs.T, objective.shares()])),
            None,
        )
        if objective.targets.ndim == 3:
            own = objective.targets.swapaxes(1, 2).reshape(members, -1)
            self._records = np.hstack([self._records, own], dtype=precision)
        else:
            self._targets = self._uploaded(objective.targets.T)

        work = family.work_an_epoch(objective.graph, samples, members, batch) / members
        self._members_in_a_launch = min(members, max(card.processors, int(WORK_IN_A_FIRST_LAUNCH / work)))
        self._epochs = min(STEPS_IN_A_FIRST_LAUNCH / steps, WORK_IN_A_FIRST_LAUNCH / (work * members))
        self._most_epochs = np.inf if steps == 1 else max(1, MOST_SHUFFLED // samples)
        self._orders = card.memory(4 * samples * self._most_epochs) if steps > 1 else None
        self._exchange = self._arrivals = None
        if layout.blocks > 1:
            self._exchange = card.memory(
                members * 2 * layout.blocks * layout.exchanged * self._records.itemsize
            )
            self._arrivals = card.memory(4 * members)
        self._make_room(members)
        self._held, self._is_newer_there = slice(0), False

    @property
    def epochs_at_a_time(self) -> int:
        return max(1, int(min(self._epochs, self._most_epochs)))

    def run(self, numbers: np.ndarray, span: Span) -> np.ndarray:
        kernel, epochs = self._kernel(span.method), span.last - span.first
        began = perf_counter()
        if self._orders and epochs:
            orders = np.empty((epochs, len(self._objective.inputs)), np.uint32)
            for epoch, order in enumerate(orders, span.first):
                shuffle(order, span.seed, epoch)
            self._orders.write(orders)
        numbers = self._launch(kernel, numbers, span)
        if done := numbers[:, field_names(self._family.state)[1].index("epochs_done")].max():
            fitting = done * SLICE_SECONDS / (perf_counter() - began)
            self._epochs = min(fitting, max(self._epochs, MOST_GROWTH * done))
        return numbers

    def vector(self, place: int) -> np.ndarray:
        self._fetch()
        count = self._fields[1]
        return self._records[:, place * count : (place + 1) * count].astype(float)

    def pivots(self, ridges: np.ndarray) -> np.ndarray:
        names = field_names(self._family.state)[1]
        numbers = np.zeros((len(ridges), len(names)))
        numbers[:, names.index("error")] = ridges
        self._fetch()
        kept = self._records.copy()
        self._launch(self._kernel(None), numbers, Span._make([0] * len(Span._fields)))
        pivots = self.vector(0)
        self._records, self._held = kept, slice(0)
        return pivots

    def _kernel(self, method: int | None) -> Any:
        given = (self._passes, self._objective.loss, self._precision, self._layout.team)
        return self._card.kernel(kernel_source(self._family, method, *given))

    def _launch(self, kernel: Any, numbers: np.ndarray, span: Span) -> np.ndarray:
        layout, records, numbers = self._layout, self._records, numbers.astype(self._precision)
        optional = ("inputs", "targets", "orders", "exchange", "arrivals")
        places: dict[str, Any] = {name: getattr(getattr(self, f"_{name}"), "address", 0) for name in optional}
        shared_bytes = layout.room * layout.members_in_a_block * records.itemsize
        for start in range(0, len(records), self._capacity):
            part = slice(start, min(start + self._capacity, len(records)))
            self._bring(part)
            self._numbers.write(numbers[part])
            for first in range(0, part.stop - start, self._members_in_a_launch):
                count = min(self._members_in_a_launch, part.stop - start - first)
                if self._arrivals:
                    self._arrivals.write(np.zeros(count, np.uint32))
                job = Job(
                    members=count,
                    first_member=start + first,
                    records=self._memory.address + first * records[0].nbytes,
                    record_length=records.shape[1],
                    numbers=self._numbers.address + first * numbers[0].nbytes,
                    sample_count=len(self._objective.inputs),
                    first_epoch=span.first,
                    first_draw=lane_count(self._precision),  # So that one start anneals as on the CPU.
                    **places,
                )
                blocks = -(-count // layout.members_in_a_block) * layout.blocks
                argument = launch_argument(job, layout, span)
                self._card.launch(kernel, blocks, layout.threads, shared_bytes, argument, layout.blocks > 1)
            self._is_newer_there = True
            self._numbers.read(numbers[part])
        return numbers.astype(float)

    def _bring(self, part: slice) -> None:
        if part != self._held:
            self._fetch()
            self._memory.write(self._records[part])
            self._held = part

    def _fetch(self) -> None:
        if self._is_newer_there:
            self._memory.read(self._records[self._held])
            self._is_newer_there = False

    def _make_room(self, members: int) -> None:
        number_bytes = len(field_names(self._family.state)[1]) * self._records.itemsize
        for capacity in (-(-members // 2**halvings) for halvings in range(members.bit_length() + 1)):
            try:
                sizes = (capacity * self._records[0].nbytes, capacity * number_bytes)
                self._memory, self._numbers = [self._card.memory(size) for size in sizes]
            except MemoryError:
                continue
            self._capacity = capacity
            return
        raise MemoryError

    def _uploaded(self, array: np.ndarray) -> Any:
        array = np.ascontiguousarray(array, self._precision)
        memory = self._card.memory(array.nbytes)
        memory.write(array)
        return memory


def on_the_card(
    family: Family[Any], objective: Objective, vectors: np.ndarray, precision: str, batch: int
) -> CudaRunner | None:
    """None where the network is too large for a kernel of its own, or the `cuda` extra is missing."""
    graph, card = objective.graph, devices.cuda_card()
    unknowns = int(objective.free(len(vectors)).sum(axis=1).max())
    if not card or not suits_a_kernel(family, graph, unknowns):
        return None
    layout = choose_layout(card, family, graph, unknowns, precision, len(vectors), batch)
    return CudaRunner(card, layout, family, objective, vectors, precision, batch) if layout else None
