"""A network as a short list of matrix products, for the exports that work on arrays."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.messages import InputError, tr

MAX_CELLS = 20_000_000


@dataclass(frozen=True)
class Block:
    """Neurons of one layer and one activation."""

    activation: str
    neurons: range
    sources: np.ndarray
    """The neurons that feed any of them, in order."""
    weights: np.ndarray
    """[source, neuron]: the index of the synapse's parameter, or -1 where there is none."""
    biases: np.ndarray
    """Parameter indices."""

    def matrix(self, parameters: np.ndarray) -> np.ndarray:
        return np.where(self.weights < 0, 0.0, parameters[self.weights])


def blocks_of(graph: Graph) -> list[Block]:
    """The outputs come last, in one block for each run of like activations."""
    order = np.argsort(graph.targets, kind="stable")
    targets = graph.targets[order]
    blocks, cells = [], 0
    for start, end in pairwise(graph.layer_starts[1:].tolist()):
        for activation, run in groupby(range(start, end), graph.activations.__getitem__):
            members = list(run)
            neurons = range(members[0], members[-1] + 1)
            synapses = order[slice(*np.searchsorted(targets, [neurons.start, neurons.stop]))]
            sources, rows = np.unique(graph.sources[synapses], return_inverse=True)
            cells += len(sources) * len(neurons)
            if cells > MAX_CELLS:
                raise InputError(
                    tr("The network's layers are too wide to write as matrices. Export it as C.")
                )
            weights = np.full((len(sources), len(neurons)), -1)
            weights[rows, graph.targets[synapses] - neurons.start] = synapses
            biases = graph.biases[neurons.start - graph.input_count : neurons.stop - graph.input_count]
            blocks.append(Block(activation, neurons, sources, weights, biases))
    return blocks


def output_blocks(blocks: list[Block], graph: Graph) -> int:
    """How many of the last blocks hold outputs."""
    return sum(block.neurons.start >= graph.neuron_count - graph.output_count for block in blocks)


def gathering(blocks: list[Block], block: Block) -> tuple[list[int], np.ndarray | None]:
    """Which values to join side by side to feed a block, and which columns of them to take, if not all.

    Value 0 is the inputs, and value k the result of block k - 1.
    """
    owners = sorted(
        {bisect_right(blocks, source, key=lambda each: each.neurons.start) for source in block.sources}
    )
    joined = np.concatenate([blocks[k - 1].neurons if k else range(blocks[0].neurons.start) for k in owners])
    return owners, None if len(joined) == len(block.sources) else np.searchsorted(joined, block.sources)
