"""Laying one network out for the passes whose lanes are neurons."""

from typing import Any, NamedTuple

import numpy as np

from neurodraw.core.engine.cpu.neuron_lanes import BAND, Blocks
from neurodraw.core.engine.cpu.packing import Packing, links_between
from neurodraw.core.engine.cpu.simd_type import aligned_zeros, lane_count
from neurodraw.core.engine.cpu.tiles import Work
from neurodraw.core.engine.graph import Graph
from neurodraw.core.engine.objective import Objective

FEW_ROWS = 256
"""A step goes through every row, however empty. These few stay in the cache, so they may be emptier."""


class _Layout(NamedTuple):
    firsts: np.ndarray
    """Each block's first neuron."""
    sources: np.ndarray
    targets: np.ndarray
    """For each band: the place of its first source over four, and the block that it enters."""
    first_computed: int
    rows: int
    places: np.ndarray
    """Of each parameter in the padded vector."""


def _layout(graph: Graph, lanes: int) -> _Layout:
    names, neurons = np.array(graph.activations), np.arange(graph.neuron_count)
    runs = np.union1d(graph.layer_starts[:-1], np.flatnonzero(names[1:] != names[:-1]) + 1)
    lane = (neurons - runs[np.searchsorted(runs, neurons, "right") - 1]) % lanes
    block = np.cumsum(lane == 0) - 1
    quad, quads = (block * lanes + lane) // BAND, (block[-1] + 1) * lanes // BAND
    bands, band = np.unique(block[graph.targets] * quads + quad[graph.sources], return_inverse=True)
    first_computed, biased = block[graph.input_count], graph.owners[graph.synapse_count :]
    bias_rows = BAND * len(bands) + block[biased] - first_computed
    rows = np.concatenate([BAND * band + lane[graph.sources] % BAND, bias_rows])
    places = rows * lanes + lane[graph.owners]
    return _Layout(neurons[lane == 0], bands % quads, bands // quads, first_computed, rows.max() + 1, places)


def suits_neuron_lanes(objective: Objective, dtype: Any) -> bool:
    """For one member that takes one sample at a time."""
    graph = objective.graph_for_the_loss
    if len(objective.inputs) == 1 or objective.targets.ndim == 3:
        return False
    rows = int(_layout(graph, lane_count(dtype)).rows)
    return rows <= graph.parameter_count * (1.5 if rows <= FEW_ROWS else 0.25)


class NeuronPacking(Packing):
    """Its vectors are padded and in the order of the bands. The tiles still measure its errors."""

    def __init__(self, objective: Objective, dtype: Any, deepest: int) -> None:
        super().__init__(objective, 1, dtype, 1, deepest)
        graph, lanes = self.graph, self.lanes
        firsts, sources, targets, first_computed, rows, self._places = _layout(graph, lanes)
        self.vector_length, count = int(rows) * lanes, len(firsts)
        incoming = links_between(targets, sources * BAND, count)
        outgoing = links_between(sources, targets, count * lanes // BAND)
        for _, links in (incoming, outgoing):
            links["parameter"] *= BAND
        first_output = np.searchsorted(firsts, graph.neuron_count - graph.output_count)
        self.blocks = Blocks._make(
            (
                *np.array([first_computed, first_output, count], np.uint32),
                np.append(firsts, graph.neuron_count).astype(np.uint32),
                *incoming,
                *outgoing,
                BAND * len(sources),
                np.arange(lanes, dtype=dtype),
                *(aligned_zeros((count * lanes,), dtype) for _ in range(3)),
            )
        )

    def work(self) -> Work:
        work = super().work()
        incoming = work.incoming.copy()
        incoming["parameter"] = self._places[incoming["parameter"]]
        return work._replace(incoming=incoming, biases=self._places[work.biases].astype(np.uint32))

    def pack_vectors(self, vectors: np.ndarray) -> np.ndarray:
        packed = aligned_zeros((1, vectors.shape[1], self.vector_length), self.dtype)
        packed[:, :, self._places] = vectors
        return packed

    def unpack_vector(self, packed: np.ndarray) -> np.ndarray:
        return np.array(packed[:, self._places], float)
