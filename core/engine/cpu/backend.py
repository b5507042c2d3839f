"""The evaluator on the CPU."""

from dataclasses import dataclass

import numpy as np

from neurodraw.core.engine.compiling import inlined, kernel
from neurodraw.core.engine.cpu.packing import DEPTH, Packing, graph_fields, scratch_fields
from neurodraw.core.engine.cpu.passes import backward, forward, sweep
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, lane_count, store
from neurodraw.core.engine.cpu.tiles import Work, delta_slot, put, samples_in_a_tile, stage_column
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective
from neurodraw.core.engine.threads import run_on_all_cores, share_out

FEW_SAMPLES = 200
"""Too few to repay the search for bundles."""


@dataclass(frozen=True)
class CpuEvaluator:
    precision: str

    def outputs(self, graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        members = np.array(parameters, self.precision, order="C", ndmin=2)
        result = np.empty((len(members), len(inputs), graph.output_count), self.precision)

        def fill(stretch: tuple[int, int]) -> None:
            _outputs(_work_on(graph, inputs[slice(*stretch)], self.precision), members, result, stretch[0])

        run_on_all_cores(fill, share_out(len(inputs), len(members) * len(inputs) * graph.forward_work))
        return result if parameters.ndim == 2 else result[0]

    def jacobian(self, graph: Graph, parameters: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        lanes = lane_count(self.precision)
        lines = -(-len(inputs) // (DEPTH * lanes)) * DEPTH
        blocks = aligned_zeros((graph.output_count, lines, graph.parameter_count, lanes), self.precision)
        _jacobian(
            _work_on(graph, inputs, self.precision),
            np.array(parameters, self.precision),
            blocks.reshape(len(blocks), -1),
        )
        return blocks.transpose(1, 3, 0, 2).reshape(-1, graph.output_count, graph.parameter_count)[
            : len(inputs)
        ]

    def errors_and_gradients(
        self, objective: Objective, parameters: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        packing = Packing(objective, len(parameters), self.precision)
        vectors = packing.pack_vectors(np.stack([parameters, parameters], axis=1))
        errors = aligned_zeros((packing.groups, 1, packing.lanes), self.precision)
        stretches = share_out(
            packing.groups, 3 * len(parameters) * packing.samples * objective.graph.forward_work
        )
        run_on_all_cores(lambda stretch: _gradients(packing.work(), *stretch, vectors, errors), stretches)
        return packing.unpack_numbers(errors)[:, 0], packing.unpack_vector(vectors[:, 1])


def _work_on(graph: Graph, inputs: np.ndarray, precision: str) -> Work:
    """For inputs alone, read where they lie."""
    table = np.require(inputs, precision, ["C", "W"]).ravel()
    samples = (
        table,
        graph.input_count,
        len(inputs) if graph.input_count == 1 else 1,
        len(inputs),
        table[:0],
        0,
        False,
        np.uint32(graph.activated_count),
        True,
        np.zeros(1, np.int64),
    )
    return Work._make(
        (*graph_fields(graph, len(inputs) > FEW_SAMPLES), *samples, *scratch_fields(graph, precision, DEPTH))
    )


@inlined
def _forward_from(work: Work, parameters: np.ndarray, first: int) -> int:
    count = min(samples_in_a_tile(work), work.sample_count - first)
    for column in range(work.input_count):
        stage_column(work, column, column, first, count, False)
    forward(work, parameters)
    return count


@kernel
def _outputs(work: Work, members: np.ndarray, results: np.ndarray, first_row: int) -> None:
    step = samples_in_a_tile(work)
    for member in range(len(members)):
        result = results[member][first_row:]
        for first in range(0, work.sample_count, step):
            count = _forward_from(work, members[member], first)
            for output in range(result.shape[1]):
                values = work.tiles[(work.first_output + output) * step :]
                for place in range(count):
                    result[first + place, output] = values[place]


@kernel
def _jacobian(work: Work, parameters: np.ndarray, blocks: np.ndarray) -> None:
    step = samples_in_a_tile(work)
    for first in range(0, work.sample_count, step):
        _forward_from(work, parameters, first)
        for output in range(len(blocks)):
            for other in range(len(blocks)):
                put(work, delta_slot(work, work.first_output + other), 1.0 if other == output else 0.0)
            backward(
                work,
                parameters,
                blocks[output][first * work.parameter_count :],
                (1, np.int64(work.parameter_count)),
            )


@kernel
def _gradients(work: Work, first: int, last: int, vectors: np.ndarray, errors: np.ndarray) -> None:
    for group in range(first, last):
        error = sweep(work, group, vectors[group, 0], 0, work.sample_count, False, vectors[group, 1])
        store(errors, group, error)
