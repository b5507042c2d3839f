"""Computability, layers and N_v: the one check that serves drawing, loading and training."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network

NAMES_IN_A_MESSAGE = 8


@dataclass(frozen=True)
class Problem:
    code: str
    neurons: tuple[str, ...]
    message: str
    synapses: tuple[tuple[str, str], ...] = ()
    blocking: bool = True
    """False for a warning."""


@dataclass(frozen=True)
class Report:
    layers: tuple[tuple[str, ...], ...]
    """The computable neurons: inputs first, outputs last."""
    spoiled: frozenset[str]
    """The neurons that are not computable."""
    problems: tuple[Problem, ...]
    """Errors first, then warnings."""

    @property
    def computable(self) -> bool:
        return not any(problem.blocking for problem in self.problems)


class NotComputableError(InputError):
    def __init__(self, report: Report) -> None:
        reasons = " ".join([problem.message for problem in report.problems if problem.blocking][:3])
        super().__init__(tr("The network is not computable. {reasons}").format(reasons=reasons))
        self.report = report


def check(network: Network) -> Report:
    sources, targets = neighbours(network)
    depths = _depths(network, sources, targets)
    spoiled = frozenset(network.by_id.keys() - depths.keys())
    problems = (
        *_missing_ends(network),
        *_cycles(network, spoiled),
        *_wrong_synapses(network, sources, targets),
        *_unfed(network, sources),
        *_dead_ends(network, sources),
    )
    return Report(_layers(network, depths), spoiled, problems)


def require_computable(network: Network) -> Report:
    report = check(network)
    if not report.computable:
        raise NotComputableError(report)
    return report


def subnetwork(network: Network, neuron_ids: Iterable[str]) -> set[str]:
    """N_v, the smallest computable subnetwork that holds these neurons: they and their ancestors."""
    return _reach(neuron_ids, neighbours(network)[0])


def neighbours(network: Network) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """For each neuron, its sources and its targets."""
    sources: dict[str, list[str]] = {neuron.id: [] for neuron in network.neurons}
    targets: dict[str, list[str]] = {neuron.id: [] for neuron in network.neurons}
    for synapse in network.synapses:
        sources[synapse.target].append(synapse.source)
        targets[synapse.source].append(synapse.target)
    return sources, targets


def _reach(start: Iterable[str], next_to: Mapping[str, list[str]]) -> set[str]:
    reached = set(start)
    queue = list(reached)
    for current in queue:
        fresh = set(next_to[current]) - reached
        reached |= fresh
        queue.extend(fresh)
    return reached


def _depths(
    network: Network, sources: Mapping[str, list[str]], targets: Mapping[str, list[str]]
) -> dict[str, int]:
    """The definition, run forwards: a neuron becomes computable when its last source does."""
    depths = {neuron.id: 0 for neuron in network.inputs}
    waiting = {neuron_id: len(ids) for neuron_id, ids in sources.items()}
    queue = list(depths)
    for source in queue:
        for target in targets[source]:
            waiting[target] -= 1
            if waiting[target] == 0 and target not in depths:
                depths[target] = depths[source] + 1  # Breadth first, so the last source is the deepest.
                queue.append(target)
    return depths


def _layers(network: Network, depths: Mapping[str, int]) -> tuple[tuple[str, ...], ...]:
    last = max(depths.values(), default=0) + 1
    layers: list[list[str]] = [[] for _ in range(last + 1)]
    for neuron in network.neurons:
        if neuron.id in depths:
            layers[last if neuron.kind == "output" else depths[neuron.id]].append(neuron.id)
    return tuple(tuple(layer) for layer in layers if layer)


def _missing_ends(network: Network) -> Iterator[Problem]:
    if not network.inputs:
        yield Problem("no-input", (), tr("There is no input neuron. Add a circle."))
    if not network.outputs:
        yield Problem("no-output", (), tr("There is no output neuron. Add a diamond."))


def _cycles(network: Network, spoiled: frozenset[str]) -> Iterator[Problem]:
    among_spoiled = dict.fromkeys(s.ends for s in network.synapses if spoiled.issuperset(s.ends))
    if not among_spoiled:
        return
    from scipy.sparse import coo_array, csgraph  # Slow to import, and a sound network need not wait.

    for looped in (source for source, target in among_spoiled if source == target):
        message = tr("{name} feeds itself, so its value can never be worked out. Remove that synapse.")
        name = network.by_id[looped].name
        yield Problem("self-loop", (looped,), message.format(name=name), ((looped, looped),))
    place = {name: index for index, name in enumerate(network.by_id)}
    sources, targets = ([place[ends[side]] for ends in among_spoiled] for side in (0, 1))
    links = coo_array(([1] * len(sources), (sources, targets)), shape=(len(place), len(place)))
    _, component = csgraph.connected_components(links, connection="strong")
    cycles: dict[int, list[tuple[str, str]]] = {}
    for source, target in among_spoiled:
        if source != target and component[place[source]] == component[place[target]]:
            cycles.setdefault(component[place[source]], []).append((source, target))
    for inner in cycles.values():
        ids = tuple(sorted({source for source, _ in inner}, key=place.__getitem__))
        names = ", ".join(network.by_id[i].name for i in ids[:NAMES_IN_A_MESSAGE])
        names += ", …" if len(ids) > NAMES_IN_A_MESSAGE else ""
        message = tr("{names} form a cycle: each waits for another. Remove one of its synapses.")
        yield Problem("cycle", ids, message.format(names=names), tuple(inner))


def _wrong_synapses(
    network: Network, sources: Mapping[str, list[str]], targets: Mapping[str, list[str]]
) -> Iterator[Problem]:
    suspects = {neuron.id for neuron in network.inputs if sources[neuron.id]}
    suspects.update(target for neuron in network.outputs for target in targets[neuron.id])
    suspects.update(target for target, ids in sources.items() if len(set(ids)) < len(ids))
    for ends, copies in Counter(s.ends for s in network.synapses if s.target in suspects).items():
        source, target = network.by_id[ends[0]], network.by_id[ends[1]]
        found = []
        if target.kind == "input":
            found.append(("into-input", tr("{source} feeds the input {target}, but inputs only hold data.")))
        if source.kind == "output":
            found.append(("out-of-output", tr("The output {source} feeds {target}, but outputs come last.")))
        if copies > 1:
            found.append(("duplicate-synapse", tr("{source} is joined to {target} more than once.")))
        for code, message in found:
            yield Problem(code, ends, message.format(source=source.name, target=target.name), (ends,))


def _unfed(network: Network, sources: Mapping[str, list[str]]) -> Iterator[Problem]:
    for neuron in network.biased:
        if not sources[neuron.id]:
            message = tr("Nothing feeds {name}. Draw a synapse into it.")
            yield Problem("no-incoming", (neuron.id,), message.format(name=neuron.name))


def _dead_ends(network: Network, sources: Mapping[str, list[str]]) -> Iterator[Problem]:
    useful = _reach((neuron.id for neuron in network.outputs), sources)
    # A column's categories, as in sex=male, all have an input, though some of them may say enough.
    columns = {neuron.id: neuron.name.partition("=")[0] for neuron in network.inputs if "=" in neuron.name}
    read = {column for neuron_id, column in columns.items() if neuron_id in useful}
    for neuron in network.neurons:
        if useful and neuron.id not in useful and columns.get(neuron.id) not in read:
            message = tr("{name} reaches no output, so it changes nothing.")
            yield Problem("dead-end", (neuron.id,), message.format(name=neuron.name), blocking=False)
