"""Small random changes to an architecture, for annealing over structures."""

from collections.abc import Callable
from random import Random

from neurodraw.core.search.architecture import Architecture, canonical_order
from neurodraw.core.search.rules import Space

MAX_ATTEMPTS = 200


class _Sketch:
    """An architecture under change. Neurons keep their numbers, and a new one takes the next."""

    def __init__(self, architecture: Architecture, space: Space, random: Random) -> None:
        self.space, self.random = space, random
        self.inputs = list(range(architecture.inputs))
        self.hidden = dict(enumerate(architecture.activations, architecture.inputs))
        self.next_number = architecture.inputs + len(architecture.sources)
        self.outputs = list(range(self.next_number - architecture.outputs, self.next_number))
        self.edges = set(architecture.edges)

    def any_source(self) -> int:
        return self.random.choice([*self.inputs, *self.hidden])

    def any_target(self) -> int:
        return self.random.choice([*self.hidden, *self.outputs])

    def any_hidden(self) -> int:
        """-1, which has no synapses, if there is none."""
        return self.random.choice(list(self.hidden) or [-1])

    def take_synapse(self) -> tuple[int, int]:
        edge = self.random.choice(sorted(self.edges))
        self.edges.remove(edge)
        return edge

    def around(self, neuron: int) -> tuple[list[int], list[int]]:
        return [a for a, b in self.edges if b == neuron], [b for a, b in self.edges if a == neuron]

    @property
    def has_no_dead_end(self) -> bool:
        """Most moves fail this, which is far quicker to see than whether a space admits the result."""
        sources, targets = {a for a, _ in self.edges}, {b for _, b in self.edges}
        return sources >= {*self.inputs, *self.hidden} and targets >= {*self.hidden, *self.outputs}

    def add_neuron(self, sources: list[int], targets: list[int]) -> None:
        self.hidden[self.next_number] = self.random.choice(self.space.activations)
        self.edges |= {(a, self.next_number) for a in sources} | {(self.next_number, b) for b in targets}
        self.next_number += 1

    def result(self) -> tuple[Architecture, list[int]] | None:
        """The architecture, and the numbers that its hidden neurons have here. None if it has a cycle."""
        feeders: dict[int, list[int]] = {neuron: [] for neuron in [*self.hidden, *self.outputs]}
        for source, target in self.edges:
            feeders[target].append(source)
        bit, hidden = {neuron: 1 << neuron for neuron in self.inputs}, list[int]()
        while ready := [n for n in self.hidden if n not in bit and all(map(bit.__contains__, feeders[n]))]:
            bit |= {neuron: 1 << place for place, neuron in enumerate(ready, len(bit))}
            hidden += ready
        if len(hidden) < len(self.hidden):
            return None
        sources = tuple(sum(map(bit.__getitem__, feeders[neuron])) for neuron in [*hidden, *self.outputs])
        return Architecture(len(self.inputs), tuple(self.hidden[n] for n in hidden), sources), hidden


def _add_synapse(sketch: _Sketch) -> None:
    sketch.edges.add((sketch.any_source(), sketch.any_target()))


def _remove_synapse(sketch: _Sketch) -> None:
    sketch.take_synapse()


def _rewire_synapse(sketch: _Sketch) -> None:
    source, target = sketch.take_synapse()
    sketch.edges.add(sketch.random.choice([(source, sketch.any_target()), (sketch.any_source(), target)]))


def _add_neuron(sketch: _Sketch) -> None:
    sketch.add_neuron([sketch.any_source()], [sketch.any_target()])


def _add_twin(sketch: _Sketch) -> None:
    sketch.add_neuron(*sketch.around(sketch.any_hidden()))


def _add_in_series(sketch: _Sketch) -> None:
    """A neuron that takes over all of another's sources. Every rule allows that before a lone output."""
    target = sketch.any_target()
    sources = sketch.around(target)[0]
    sketch.edges -= {(source, target) for source in sources}
    sketch.add_neuron(sources, [target])


def _remove_neuron(sketch: _Sketch) -> None:
    neuron = sketch.any_hidden()
    sources, targets = sketch.around(neuron)
    sketch.hidden.pop(neuron, None)
    sketch.edges = {edge for edge in sketch.edges if neuron not in edge}
    if sketch.random.random() < 0.5:
        sketch.edges |= {(source, target) for source in sources for target in targets}


def _move_neuron(sketch: _Sketch) -> None:
    _remove_neuron(sketch)
    sketch.random.choice([_add_neuron, _add_twin, _add_in_series])(sketch)


def _change_activation(sketch: _Sketch) -> None:
    if sketch.hidden:
        sketch.hidden[sketch.any_hidden()] = sketch.random.choice(sketch.space.activations)


MOVES: tuple[Callable[[_Sketch], None], ...] = (
    _add_synapse,
    _remove_synapse,
    _rewire_synapse,
    _add_neuron,
    _add_twin,
    _add_in_series,
    _remove_neuron,
    _move_neuron,
    _change_activation,
)


def neighbour(architecture: Architecture, space: Space, random: Random) -> tuple[Architecture, list[int]]:
    """A canonical architecture of the space one move away, and where each hidden neuron went (or -1).

    It is the same architecture again where no move was found.
    """
    for _ in range(MAX_ATTEMPTS):
        sketch = _Sketch(architecture, space, random)
        random.choice(MOVES)(sketch)
        if not (len(sketch.hidden) in space.sizes and sketch.has_no_dead_end and (result := sketch.result())):
            continue
        changed, numbers = result
        if changed != architecture and space.admits(changed):
            order = canonical_order(changed)
            if (changed := changed.reordered(order)) != architecture:
                place = {numbers[old]: new for new, old in enumerate(order)}
                return changed, [place.get(architecture.inputs + k, -1) for k in range(architecture.hidden)]
    return architecture, list(range(architecture.hidden))
