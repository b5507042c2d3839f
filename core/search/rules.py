"""Which architectures take part. One entry here is all that a new rule needs.

A rule says whether a neuron in layer `source` may feed one in layer `target`. Layer 0 holds the inputs,
and the outputs lie one past the last hidden layer. Under every rule a network is computable and has no
dead end: each input and each hidden neuron reaches an output.
"""

from collections.abc import Callable
from dataclasses import dataclass

from neurodraw.core.messages import InputError, tr, tr_later
from neurodraw.core.network.activations import ACTIVATIONS, DEFAULT_ACTIVATION
from neurodraw.core.search.architecture import Architecture

MAX_HIDDEN = 32
MAX_PORTS = 63
"""The most outputs, and the most inputs and hidden neurons together: a set of them is one machine word."""

MayFeed = Callable[[int, int, bool], bool]


@dataclass(frozen=True)
class Rule:
    name: str
    title: str
    description: str
    may_feed: MayFeed


RULES: dict[str, Rule] = {}


def rule(title: str, description: str) -> Callable[[MayFeed], MayFeed]:
    def register(may_feed: MayFeed) -> MayFeed:
        RULES[may_feed.__name__] = Rule(may_feed.__name__, title, description, may_feed)
        return may_feed

    return register


@rule(tr_later("Thesis"), tr_later("Hidden neurons may skip layers; inputs and outputs may not."))
def thesis(source: int, target: int, into_output: bool) -> bool:
    return source == target - 1 or (source > 0 and not into_output)


@rule(tr_later("Layered"), tr_later("Each layer feeds only the next."))
def layered(source: int, target: int, into_output: bool) -> bool:
    return source == target - 1


@rule(tr_later("Free"), tr_later("Any computable network with no dead end."))
def free(source: int, target: int, into_output: bool) -> bool:
    return True


@dataclass(frozen=True)
class Space:
    """A rule and its limits."""

    hidden: int | tuple[int, int]
    """A number of hidden neurons, or the least and the most."""
    rule: str = "thesis"
    activations: tuple[str, ...] = (DEFAULT_ACTIVATION,)
    """Each hidden neuron has any one of these."""
    max_synapses: int | None = None
    max_depth: int | None = None
    """The most hidden layers."""
    max_fan_in: int | None = None
    """The most synapses into one neuron."""
    inputs: int = 1
    outputs: int = 1
    """A search takes these two from its task."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "activations", tuple(dict.fromkeys(self.activations)))
        object.__setattr__(self, "hidden", (self.sizes.start, self.sizes.stop - 1))
        sizes, limits = self.sizes, (self.max_synapses, self.max_depth, self.max_fan_in)
        if self.rule not in RULES:
            raise InputError(tr("The rules are {names}.").format(names=", ".join(RULES)))
        if not self.activations or not ACTIVATIONS.keys() >= set(self.activations):
            raise InputError(tr("Choose activations from {names}.").format(names=", ".join(ACTIVATIONS)))
        if not 0 <= sizes.start < sizes.stop <= MAX_HIDDEN + 1:
            message = tr("A search takes from 0 to {most} hidden neurons, the smaller number first.")
            raise InputError(message.format(most=MAX_HIDDEN))
        if any(limit is not None and limit < 1 for limit in (*limits, self.inputs, self.outputs)):
            raise InputError(tr("Limits, and the numbers of inputs and outputs, must be at least 1."))
        if max(self.inputs + sizes[-1], self.outputs) > MAX_PORTS:
            message = tr(
                "A search takes at most {most} inputs and hidden neurons together, and {most} outputs."
            )
            raise InputError(message.format(most=MAX_PORTS))

    @property
    def sizes(self) -> range:
        least, most = (self.hidden, self.hidden) if isinstance(self.hidden, int) else self.hidden
        return range(least, most + 1)

    def admits(self, architecture: Architecture) -> bool:
        inputs, activations, sources = architecture
        if (inputs, architecture.outputs) != (self.inputs, self.outputs) or not all(sources):
            return False
        layers, edges, may_feed = architecture.layers, architecture.edges, RULES[self.rule].may_feed
        measures = (len(edges), layers[-1] - 1, max(map(int.bit_count, sources)))
        limits = (self.max_synapses, self.max_depth, self.max_fan_in)
        return (
            len(activations) in self.sizes
            and set(activations) <= set(self.activations)
            and all(limit is None or value <= limit for value, limit in zip(measures, limits, strict=True))
            and len({source for source, _ in edges}) == inputs + len(activations)
            and all(may_feed(layers[a], layers[b], layers[b] == layers[-1]) for a, b in edges)
        )
