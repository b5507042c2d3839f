"""A drawn network. It is immutable: an edit makes a new one, so any copy is safe on another thread."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from neurodraw.core.network.activations import DEFAULT_ACTIVATION, LINEAR

Kind = Literal["input", "hidden", "output"]


class Neuron(Struct, frozen=True, omit_defaults=True):
    id: str
    kind: Kind
    activation: str | None = None
    """A key of ACTIVATIONS, for a hidden neuron or an output. An output with none is linear."""
    bias: float | None = None
    frozen: bool = False
    """Training leaves the bias alone."""
    label: str | None = None
    position: tuple[float, float] | None = None
    formula: str | None = None
    """For an input: a formula of the task's features, such as x*y, in place of the next column."""

    @property
    def name(self) -> str:
        return self.label or self.id

    @property
    def function(self) -> str:
        """The activation in force, a key of ACTIVATIONS."""
        return self.activation or (DEFAULT_ACTIVATION if self.kind == "hidden" else LINEAR)

    def well_formed(self) -> "Neuron":
        """With only the fields that its kind has, and one spelling of a default activation."""
        if self.kind == "input":
            return replace(self, activation=None, bias=None, frozen=False)
        plain = self.kind == "output" and self.function == LINEAR
        return replace(self, activation=None if plain else self.function, formula=None)


class Synapse(Struct, frozen=True, omit_defaults=True):
    source: str = field(name="from")
    target: str = field(name="to")
    weight: float | None = None
    frozen: bool = False
    """Training leaves the weight alone."""

    @property
    def ends(self) -> tuple[str, str]:
        return self.source, self.target


class Network(Struct, frozen=True, dict=True):
    """Any graph of neurons, computable or not. Ids are unique and every synapse joins two of them."""

    neurons: tuple[Neuron, ...] = ()
    synapses: tuple[Synapse, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Neuron]:
        return {neuron.id: neuron for neuron in self.neurons}

    @property
    def inputs(self) -> list[Neuron]:
        return [neuron for neuron in self.neurons if neuron.kind == "input"]

    @property
    def hidden(self) -> list[Neuron]:
        return [neuron for neuron in self.neurons if neuron.kind == "hidden"]

    @property
    def outputs(self) -> list[Neuron]:
        return [neuron for neuron in self.neurons if neuron.kind == "output"]

    @property
    def biased(self) -> list[Neuron]:
        return [neuron for neuron in self.neurons if neuron.kind != "input"]

    @property
    def parameters(self) -> list[float | None]:
        """Each synapse's weight, then each bias, in the file's order: the order of parameter vectors."""
        return [synapse.weight for synapse in self.synapses] + [neuron.bias for neuron in self.biased]

    @property
    def frozen(self) -> list[bool]:
        """For each parameter."""
        return [synapse.frozen for synapse in self.synapses] + [neuron.frozen for neuron in self.biased]

    @cached_property
    def bias_places(self) -> dict[str, int]:
        """Where each neuron's bias is among the parameters. Synapse k has parameter k."""
        return {neuron.id: place for place, neuron in enumerate(self.biased, len(self.synapses))}

    @property
    def parameter_count(self) -> int:
        return len(self.synapses) + len(self.biased)

    @property
    def has_weights(self) -> bool:
        return None not in self.parameters

    @property
    def is_blank(self) -> bool:
        """No weight or bias is set. A pruned synapse is as good as none."""
        return all(neuron.bias is None for neuron in self.biased) and all(
            s.weight is None or (s.frozen and s.weight == 0) for s in self.synapses
        )

    def with_parameters(self, parameters: Iterable[float | None]) -> "Network":
        values = (None if value is None else float(value) for value in parameters)
        synapses = tuple(replace(synapse, weight=next(values)) for synapse in self.synapses)
        neurons = tuple(n if n.kind == "input" else replace(n, bias=next(values)) for n in self.neurons)
        return Network(neurons, synapses)

    def without_weights(self) -> "Network":
        """Forget all that training has set; frozen parameters stay."""
        return Network(
            tuple(neuron if neuron.frozen else replace(neuron, bias=None) for neuron in self.neurons),
            tuple(synapse if synapse.frozen else replace(synapse, weight=None) for synapse in self.synapses),
        )

    def _repr_svg_(self) -> str:
        """What a notebook shows."""
        from neurodraw.core.network.svg import svg  # The one import that goes in a circle.

        return svg(self)
