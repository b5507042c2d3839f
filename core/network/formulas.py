"""A network's formula, and the derivative of an output by a parameter.

A short sub-expression that is used once is written in place, as the thesis does. Every other one gets a
name and a line of its own, so that a formula is never longer than its network.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.check import require_computable, subnetwork
from neurodraw.core.network.model import Network
from neurodraw.core.network.notation import Notation

MAX_PARAMETERS = 20_000
MAX_TERMS_IN_PLACE = 10
MAX_CHAIN_IN_PLACE = 4
LATEX_ROW = 150
"""Characters of source that fit the width of a page lying on its side."""
LONGEST_SYMBOL = 5

Terms = list[str]
"""An expression, cut wherever a line may break."""


@dataclass(frozen=True)
class Equation:
    left: str
    right: Terms


def formula(network: Network, notation: Notation, numbers: bool = False) -> list[Equation]:
    """An equation for each output, then those of the names that they use."""
    return _Writer(network, notation, numbers).formula()


def derivative(
    network: Network, output_id: str, parameter: int, notation: Notation, numbers: bool = False
) -> list[Equation]:
    """∂N_output/∂c for the parameter at this place in Network.parameters, then the names that it uses."""
    return _Writer(network, notation, numbers, parameter).derivative(output_id)


def align(equations: Iterable[Equation]) -> str:
    """Display mathematics, for a document that loads amsmath."""
    rows = []
    for equation in equations:
        rows.append(f"  {equation.left} &= {equation.right[0]}")
        for term in equation.right[1:]:
            if len(rows[-1]) + len(term) > LATEX_ROW:
                rows.append(r"  &\quad")
            rows[-1] += f" {term}"
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}\n"


class Symbols:
    """The spelling of one network's neurons and parameters."""

    def __init__(self, network: Network, notation: Notation, short: bool = False) -> None:
        """If `short`, names that would not read as symbols give way to x1, h1 and y1: see `legend`."""
        self._network, self._notation, self._biased = network, notation, network.biased
        self._short = _short_names(network) if short else {}
        self._namesakes = Counter(neuron.name for neuron in network.neurons)

    def legend(self) -> dict[str, tuple[str, str]]:
        """By id, the symbol and the name of each neuron for which they differ."""
        neurons = self._network.by_id
        return {
            v: (self.name(v), self._notation.name(neurons[v].name))
            for v, short in self._short.items()
            if short != neurons[v].name
        }

    def name(self, neuron_id: str) -> str:
        if self._short:
            return self._notation.name(self._short[neuron_id])
        name = self._network.by_id[neuron_id].name
        shared = self._namesakes[name] > 1 and name != neuron_id
        return self._notation.name(f"{name} ({neuron_id})" if shared else name)

    def of(self, letter: str, neuron_id: str) -> str:
        return self._notation.indexed(letter, self.name(neuron_id))

    def value(self, neuron_id: str) -> str:
        is_input = self._network.by_id[neuron_id].kind == "input"
        return self.name(neuron_id) if is_input else self.of("N", neuron_id)

    def parameter(self, index: int) -> str:
        synapses = self._network.synapses
        if index < len(synapses):
            return self._notation.indexed("c", *map(self.name, synapses[index].ends))
        return self.of("b", self._biased[index - len(synapses)].id)

    def activation(self, neuron_id: str, prime: bool = False) -> str:
        return self._notation.function(self._network.by_id[neuron_id].function, prime)


def _short_names(network: Network) -> dict[str, str]:
    """The neurons of one kind keep their names or lose them together."""
    numbered, names = dict[str, str](), dict[str, str]()
    for letter, neurons in (("x", network.inputs), ("h", network.hidden), ("y", network.outputs)):
        fresh = {n.id: f"{letter}{i}" if len(neurons) > 1 else letter for i, n in enumerate(neurons, 1)}
        own = {neuron.id: neuron.name for neuron in neurons}
        fit = all(
            len(name) <= LONGEST_SYMBOL and name.isalnum() and name[0].isalpha() for name in own.values()
        )
        numbered |= fresh
        names |= own if fit else fresh
    return names if len(set(names.values())) == len(names) else numbered


def _between(opening: str, terms: Terms, closing: str) -> Terms:
    terms = [opening + terms[0], *terms[1:]]
    return [*terms[:-1], terms[-1] + closing]


class _Writer:
    def __init__(self, network: Network, notation: Notation, numbers: bool, by: int | None = None) -> None:
        if network.parameter_count > MAX_PARAMETERS:
            message = tr("A formula is written for networks of up to {limit:,} parameters.")
            raise InputError(message.format(limit=MAX_PARAMETERS))
        self.order = [neuron_id for layer in require_computable(network).layers[1:] for neuron_id in layer]
        self.network, self.notation, self.by = network, notation, by
        self.symbols = Symbols(network, notation, short=True)
        self.known = network.parameters if numbers else [None] * network.parameter_count
        self.bias = network.bias_places
        self.incoming: dict[str, list[tuple[int, str]]] = {neuron_id: [] for neuron_id in self.order}
        for index, synapse in enumerate(network.synapses):
            self.incoming[synapse.target].append((index, synapse.source))

    def formula(self) -> list[Equation]:
        outputs = [neuron.id for neuron in self.network.outputs]
        needed = self._in_order(subnetwork(self.network, outputs))
        uses = self._uses(needed)
        values: dict[str, Terms] = {}
        for v in needed:
            once = [u for _, u in self.incoming[v] if u in values and uses[u] == 1]
            fits = len(self.incoming[v]) + sum(len(values[u]) - 1 for u in once) < MAX_TERMS_IN_PLACE
            values[v] = self._weighted_sum(v, {u: values.pop(u) for u in once if fits})
            if self._is_activated(v):
                values[v] = _between(self.symbols.activation(v) + "(", values[v], ")")
        equations = [Equation(self.symbols.value(v), values.pop(v)) for v in outputs]
        equations += [Equation(self.symbols.value(v), terms) for v, terms in values.items()]
        return [*equations, *self._features(uses)]

    def derivative(self, output_id: str) -> list[Equation]:
        """The chain rule, run forwards from the neuron that owns the parameter."""
        assert self.by is not None
        symbols, synapses = self.symbols, self.network.synapses
        if self.by < len(synapses):
            source, owner = synapses[self.by].ends
            own_factor = [symbols.value(source)]
        else:
            source, owner, own_factor = None, self.network.biased[self.by - len(synapses)].id, []
        ancestors = subnetwork(self.network, [output_id])
        if owner not in ancestors:
            return [Equation(self._partial(output_id), ["0"])]
        path = dict.fromkeys([owner])
        for v in self._in_order(ancestors):
            if any(u in path for _, u in self.incoming[v]):
                path[v] = None
        uses = self._uses(path)

        slopes = {owner: [self.notation.times.join(self._slope(owner) + own_factor) or "1"]}
        links = {owner: 1}
        for v in list(path)[1:]:
            feeding = [(index, u) for index, u in self.incoming[v] if u in path]
            short = [u for _, u in feeding if uses[u] == 1 and links[u] < MAX_CHAIN_IN_PLACE]
            in_place = {u: slopes.pop(u) for u in short if len(feeding) <= 2}
            links[v] = 1 + sum(links[u] for u in in_place)
            terms = self._sum((index, in_place.get(u) or [self._partial(u)]) for index, u in feeding)
            if slope := self._slope(v):
                plain = len(feeding) == 1 and not terms[0].startswith(self.notation.minus)
                opening, closing = ("", "") if plain else ("(", ")")
                terms = _between(slope[0] + self.notation.times + opening, terms, closing)
            slopes[v] = terms
        equations = [Equation(self._partial(v), terms) for v, terms in reversed(slopes.items())]
        activated = [v for v in path if self._is_activated(v)]
        return [*equations, *self._definitions(activated, source)]

    def _definitions(self, summed: list[str], source: str | None) -> Iterator[Equation]:
        """z_v for these neurons, and every value that they or `source` stand on."""
        symbols = self.symbols
        needed = self._in_order(subnetwork(self.network, [*summed, *filter(None, [source])]))
        uses = self._uses(needed) + Counter(filter(None, [source]))
        named_sums = set(summed)
        for v in needed:
            terms = self._weighted_sum(v, {})
            if v in named_sums:
                yield Equation(symbols.of("z", v), terms)
                terms = [symbols.of("z", v)]
            if uses[v]:
                yield Equation(symbols.value(v), _between(symbols.activation(v) + "(", terms, ")"))
        yield from self._features(uses)

    def _features(self, uses: Counter[str]) -> Iterator[Equation]:
        for neuron in self.network.inputs:
            if neuron.formula and neuron.formula != neuron.name and uses[neuron.id]:
                yield Equation(self.symbols.value(neuron.id), [self.notation.name(neuron.formula)])

    def _weighted_sum(self, v: str, in_place: dict[str, Terms]) -> Terms:
        inputs = [(index, in_place.get(u) or [self.symbols.value(u)]) for index, u in self.incoming[v]]
        return self._sum([*inputs, (self.bias[v], [])])

    def _sum(self, products: Iterable[tuple[int, Terms]]) -> Terms:
        notation, terms = self.notation, list[str]()
        for index, factor in products:
            value = self.known[index]
            coefficient = self.symbols.parameter(index) if value is None else notation.number(abs(value))
            coefficient = notation.marked(coefficient) if index == self.by else coefficient
            sign = notation.minus if value is not None and value < 0 else notation.plus if terms else ""
            terms += (
                _between(sign + coefficient + notation.times, factor, "") if factor else [sign + coefficient]
            )
        return terms

    def _slope(self, v: str) -> list[str]:
        if not self._is_activated(v):
            return []
        return [f"{self.symbols.activation(v, prime=True)}({self.symbols.of('z', v)})"]

    def _partial(self, v: str) -> str:
        assert self.by is not None
        by = self.notation.marked(self.symbols.parameter(self.by))
        return self.notation.partial(self.symbols.value(v), by)

    def _uses(self, users: Iterable[str]) -> Counter[str]:
        return Counter(u for v in users for _, u in self.incoming[v])

    def _in_order(self, neuron_ids: set[str]) -> list[str]:
        return [v for v in self.order if v in neuron_ids]

    def _is_activated(self, v: str) -> bool:
        neuron = self.network.by_id[v]
        return neuron.kind == "hidden" or neuron.function != LINEAR
