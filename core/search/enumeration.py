"""Every architecture of a space, once up to renaming of hidden neurons.

Networks grow a layer at a time. Renaming cannot move a neuron to another layer, so networks that grow
from different stems differ, and copies can arise only among the children of one stem. Keeping a layer's
neurons in order, and using twins in order, avoids most; a canonical form catches the rest, and is needed
only where the stem has a symmetry.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from neurodraw.core.messages import InputError, tr
from neurodraw.core.search.architecture import Architecture, bits, canonical
from neurodraw.core.search.rules import RULES, Space

MAX_ARCHITECTURES = 200_000
MAX_STEPS = 700_000
"""The work allowed for one count, or between two architectures of a stream: a few seconds."""
SKIMMED = 24
NO_LIMIT = 1 << 64


class TooManyError(InputError):
    def __init__(self, limit: int = MAX_ARCHITECTURES) -> None:
        message = tr(
            "There are too many architectures to try them all: over {limit:,}, or more than can be counted "
            "in a few seconds. Let Neurodraw design the network, narrow the rules, or anneal over structures."
        )
        super().__init__(message.format(limit=limit))


def architectures(space: Space) -> Iterator[Architecture]:
    """A stream, the fewest hidden neurons first."""
    for hidden in space.sizes:
        growth = _Growth(space, hidden)
        for architecture in growth.networks(growth.root):
            growth.steps = 0
            yield architecture


def count_architectures(space: Space) -> int:
    """The length of the stream, or TooManyError as soon as it proves to be past the limit."""
    for skimming in (True, False):
        total = 0
        for hidden in reversed(space.sizes):
            growth = _Growth(space, hidden, skimming)
            total += growth.count(growth.root, MAX_ARCHITECTURES - total)
    return total


class _Part(NamedTuple):
    """The first neurons of a network."""

    activations: tuple[str, ...]
    sources: tuple[int, ...]
    idle: int
    """The neurons that feed nothing yet."""
    synapses: int
    twins: tuple[int, ...]
    """Sets of two or more neurons that are wired just alike so far."""


class _Stem(NamedTuple):
    """A part that ends with a whole layer."""

    part: _Part
    layers: tuple[int, ...]
    """For each layer, the neurons that later ones may still take as sources."""
    mirrored: bool
    """Those neurons may have a symmetry besides that of twins."""


class _Growth:
    def __init__(self, space: Space, hidden: int, skimming: bool = False) -> None:
        """Skimming leaves out most of what needs canonical forms, for a quick lower bound on the count."""
        self.space, self.hidden, self.skimming = space, hidden, skimming
        self.may_feed = RULES[space.rule].may_feed
        self.max_synapses = space.max_synapses or NO_LIMIT
        self.max_depth = space.max_depth or NO_LIMIT
        self.max_fan_in = space.max_fan_in or NO_LIMIT
        inputs = (1 << space.inputs) - 1
        self.root = _Stem(_Part((), (), inputs, 0, ()), (inputs,), mirrored=False)
        self.counts: dict[tuple, int] = {}
        self.steps = 0

    def networks(self, stem: _Stem) -> Iterator[Architecture]:
        if len(stem.part.sources) == self.hidden:
            return (self._architecture(part) for part in self._endings(stem))
        return (network for child in self._children(stem) for network in self.networks(child))

    def count(self, stem: _Stem, most: int) -> int:
        part = stem.part
        # All that the future of a stem without mirrors depends on.
        outlook = (
            stem.layers,
            len(part.sources),
            part.idle,
            part.twins,
            self.max_synapses < NO_LIMIT and part.synapses,
        )
        total = None if stem.mirrored else self.counts.get(outlook)
        if total is None:
            total = 0
            for child in self._endings(stem) if len(part.sources) == self.hidden else self._children(stem):
                total += self.count(child, most - total) if isinstance(child, _Stem) else 1
                if total > most:
                    break
            if not stem.mirrored:
                self.counts[outlook] = total
        if total > most:
            raise TooManyError
        return total

    def _children(self, stem: _Stem) -> Iterator[_Stem]:
        """Every way to add a hidden layer."""
        depth, placed = len(stem.layers), len(stem.part.sources)
        left = self.hidden - placed
        allowed = self._feeding(stem.layers, depth, into_output=False)
        for size in range(left if depth == self.max_depth else 1, left + 1):
            useful = self._useful_later(stem.layers, left - size)
            new_layer = (1 << size) - 1 << self.space.inputs + placed
            layers = (*(layer & useful for layer in stem.layers), new_layer)
            # Neurons that no later layer may take must find their use in this one.
            last_chance = sum(stem.layers) & ~useful
            parts = self._add_hidden(stem.part, allowed, stem.layers[-1], last_chance, size, (NO_LIMIT, ""))
            doubtful = stem.mirrored or (size > 1 and bool(stem.part.twins))
            for part in self._distinct(parts) if doubtful else parts:
                if size > 1 or part.twins:
                    twins = (*(group for group in part.twins if group & useful), *self._twins_in(part, size))
                    part = part._replace(twins=twins)
                mirrored = doubtful and self._may_mirror(part, layers)
                if not (mirrored and self.skimming):
                    yield _Stem(part, layers, mirrored)

    def _endings(self, stem: _Stem) -> Iterator[_Part]:
        """Every way to add the outputs."""
        allowed = self._feeding(stem.layers, len(stem.layers), into_output=True)
        parts = self._add_outputs(stem.part, allowed, self.space.outputs)
        return self._distinct(parts) if stem.mirrored else parts

    def _feeding(self, layers: tuple[int, ...], target: int, into_output: bool) -> int:
        return sum(mask for source, mask in enumerate(layers) if self.may_feed(source, target, into_output))

    def _useful_later(self, layers: tuple[int, ...], left: int) -> int:
        """The neurons that may feed something after the next layer, when `left` hidden ones follow it."""
        depth, useful = len(layers), 0
        if not left:
            return self._feeding(layers, depth + 1, into_output=True)
        for target in range(depth + 1, min(depth + left, self.max_depth) + 1):
            useful |= self._feeding(layers, target, False) | self._feeding(layers, target + 1, True)
        return useful

    def _add_hidden(
        self, part: _Part, allowed: int, below: int, last_chance: int, count: int, ceiling: tuple[int, str]
    ) -> Iterator[_Part]:
        """Every way to add `count` neurons in falling order, each with a source in the layer `below`."""
        required = part.idle & last_chance
        too_high = required.bit_length() > ceiling[0].bit_length()
        if too_high or required & ~allowed or required.bit_count() > count * self.max_fan_in:
            return
        for mask in self._masks(part, allowed, required if count == 1 else 0, below, ceiling[0]):
            for activation in self.space.activations:
                if (neuron := (mask, activation)) <= ceiling:
                    child = self._with(part, mask, (activation,))
                    if count == 1:
                        yield child
                    else:
                        yield from self._add_hidden(child, allowed, below, last_chance, count - 1, neuron)

    def _add_outputs(self, part: _Part, allowed: int, count: int) -> Iterator[_Part]:
        if part.idle & ~allowed:
            return
        for mask in self._masks(part, allowed, part.idle if count == 1 else 0, allowed, NO_LIMIT):
            child = self._with(part, mask, ())
            yield from (child,) if count == 1 else self._add_outputs(child, allowed, count - 1)

    def _masks(self, part: _Part, allowed: int, required: int, touch: int, ceiling: int) -> Iterator[int]:
        """The sources that the next neuron may have, such that the limits can still be met."""
        later = self.hidden + self.space.outputs - len(part.sources) - 1
        hidden_to_come = max(self.hidden - len(part.sources), 0)
        spare = self.max_synapses - part.synapses
        stack = [(required, allowed & ~required)]
        while stack:
            mask, optional = stack.pop()
            self.steps += 1
            if self.steps > MAX_STEPS:
                raise TooManyError
            size, needing_a_use = mask.bit_count(), (part.idle & ~mask).bit_count() + hidden_to_come
            if mask > ceiling or size > self.max_fan_in or size + max(later, needing_a_use) > spare:
                continue
            if mask & touch and needing_a_use <= later * self.max_fan_in:
                yield mask
            lower = 0
            while optional:
                bit = optional & -optional
                optional ^= bit
                # Bits are added from the top down, and of twins the higher goes first.
                if (mask | bit) & touch and not any(t & bit and t & ~mask >= 2 * bit for t in part.twins):
                    stack.append((mask | bit, lower))
                lower |= bit

    def _with(self, part: _Part, mask: int, activation: tuple[str, ...]) -> _Part:
        """One more neuron: a hidden one with this activation, or an output with none."""
        twins = part.twins and tuple(
            half for group in part.twins for half in (group & mask, group & ~mask) if half & half - 1
        )
        idle = part.idle & ~mask | len(activation) << self.space.inputs + len(part.sources)
        synapses = part.synapses + mask.bit_count()
        return _Part(part.activations + activation, (*part.sources, mask), idle, synapses, twins)

    def _twins_in(self, part: _Part, layer_size: int) -> list[int]:
        groups: dict[tuple[int, str], int] = {}
        for place in range(len(part.sources) - layer_size, len(part.sources)):
            wiring = part.sources[place], part.activations[place]
            groups[wiring] = groups.get(wiring, 0) | 1 << self.space.inputs + place
        return [group for group in groups.values() if group & group - 1]

    def _may_mirror(self, part: _Part, layers: tuple[int, ...]) -> bool:
        """False if a glance tells apart all neurons of these layers but twins."""
        inputs = self.space.inputs
        feeders = [bits(mask) for mask in part.sources]
        fan_outs = [0] * (inputs + len(feeders))
        for source in (source for sources in feeders for source in sources):
            fan_outs[source] += 1
        looks = list(range(inputs))
        for sources, activation in zip(feeders, part.activations, strict=True):
            looks.append(hash((activation, fan_outs[len(looks)], *sorted(looks[a] for a in sources))))
        spare_twins = sum(group & group - 1 for group in part.twins)
        neurons = bits(sum(layers) & ~spare_twins)
        return len({looks[neuron] for neuron in neurons}) < len(neurons)

    def _distinct(self, parts: Iterator[_Part]) -> Iterator[_Part]:
        first, seen = next(parts, None), set[Architecture]()
        if first:
            yield first
            for part in islice(
                parts, SKIMMED if self.skimming else None
            ):  # An only child needs no canonical form.
                self.steps += 3 * self.hidden
                seen = seen or {canonical(self._architecture(first))}
                if (form := canonical(self._architecture(part))) not in seen:
                    seen.add(form)
                    yield part

    def _architecture(self, part: _Part) -> Architecture:
        return Architecture(self.space.inputs, part.activations, part.sources)
