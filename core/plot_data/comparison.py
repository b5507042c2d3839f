"""Runs side by side: each remembers how it was set up, and is named by what sets it apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import flatten
from neurodraw.core.messages import tr, tr_later
from neurodraw.core.network.activations import ACTIVATIONS
from neurodraw.core.network.check import check
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.pipeline.preparation import prepare_project
from neurodraw.core.plot_data.landscape import Landscape
from neurodraw.core.project import Project
from neurodraw.core.training.history import History
from neurodraw.core.training.optimisers.methods import METHODS, with_defaults
from neurodraw.core.training.starts import INITIALISATION_TITLES, initial_parameters

NUMBERS = {
    "rate": tr_later("rate {value}"),
    "batch": tr_later("batch {value}"),
    "weight_decay": tr_later("decay {value}"),
    "temperature": "T₀ {value}",
    "weight_segment": tr_later("weights' segment {value}"),
    "bias_segment": tr_later("biases' segment {value}"),
    "restarts": tr_later("starts {value}"),
    "l1": "L1 {value}",
    "l2": "L2 {value}",
    "seed": tr_later("seed {value}"),
}
WORDINGS = {
    "method": "{value}",
    "layers": "{value}",
    "synapses": tr_later("synapses {value}"),
    "features": tr_later("features {value}"),
    "hidden": "{value}",
    "outputs": tr_later("output {value}"),
    "init": tr_later("first weights {value}"),
    **NUMBERS,
}
IMPLIED_BY = {"synapses": "layers", "batch": "method"}
LEAPS_SHOWN = 4
SOARING = 2
"""A run whose error has grown this many times is on its way out of any picture."""
WITH_THE_WEIGHTS = ("encoding", "seen", "ranges", "calibration", "random_weights")


def method_title(name: str) -> str:
    return tr(METHODS[name].title) if name in METHODS else tr("Auto")


class Trial(History):
    """A history with the project that it began from, and the one that edits on the way have made of it."""

    def __init__(self, method: str, start: Project) -> None:
        super().__init__(method)
        self.start = self.latest = start

    @cached_property
    def first_gradient_sizes(self) -> np.ndarray:
        ready, settings = prepare_project(self.start), self.start.settings
        network = ready.project.network
        weights = initial_parameters(network, settings.seed, settings.init)
        return Landscape(flatten(network), ready.prepared.split, settings.loss).gradient_sizes(weights)

    def rewound(self, project: Project) -> Project:
        """`project` with the weights that this run began from, if it has the same neurons and synapses."""
        start, network = self.start, project.network
        if _shape(start) != _shape(project):
            return project
        choices = zip(network.parameters, start.network.parameters, network.frozen, strict=True)
        network = network.with_parameters(now if frozen else then for now, then, frozen in choices)
        return replace(project, network=network, **{name: getattr(start, name) for name in WITH_THE_WEIGHTS})


@dataclass(frozen=True, eq=False)
class Route:
    trial: Trial
    weights: np.ndarray
    """[point, parameter]. Of a run that soared, only the first leaps."""
    calm: np.ndarray
    """The part that a picture should hold."""


def _route(trial: Trial, network: Network) -> Route | None:
    path = trial.path_of(network)[: -1 if trial.diverged else None]  # It ended back at its best weights.
    if not path:
        return None
    weights = np.array([each.parameters for each in path])
    calm = [
        0,
        *(place for place, each in enumerate(path) if each.train_error <= SOARING * path[0].train_error),
    ]
    return Route(trial, weights[: calm[-1] + 1 + LEAPS_SHOWN], weights[calm])


def routes_to_show(others: Sequence[Trial], newest: Sequence[Trial], network: Network) -> list[Route]:
    """The newest runs of this drawing, after those others that share a surface with them: that began from
    the same weights, or from any if only two can move."""
    routes = [route for trial in (*others, *newest) if (route := _route(trial, network))]
    if not routes or network.frozen.count(False) <= 2:
        return routes
    start = routes[-1].weights[0]
    return [each for each in routes if each.trial in newest or np.array_equal(each.weights[0], start)]


def _shape(project: Project) -> object:
    network = project.network
    return [(n.id, n.kind, n.formula) for n in network.neurons], [each.ends for each in network.synapses]


def names_of(trials: Sequence[Trial]) -> list[str]:
    """By what differs among them. Runs that were set up alike are numbered."""
    traits = [_traits_over_time(trial) for trial in trials]
    differing = [key for key in WORDINGS if len({each[key] for each in traits if key in each}) > 1]
    for key, cause in IMPLIED_BY.items():
        if key in differing and _follows_from(traits, key, cause):
            differing.remove(key)
    names = [
        ", ".join(tr(WORDINGS[key]).format(value=each[key]) for key in differing if key in each)
        for each in traits
    ]
    numbered = [tr("run {number}").format(number=number) for number in range(1, len(names) + 1)]
    return [
        name if name and names.count(name) == 1 else ", ".join(filter(None, (name, number)))
        for name, number in zip(names, numbered, strict=True)
    ]


def _follows_from(traits: Sequence[dict[str, str]], key: str, cause: str) -> bool:
    """Whether runs that agree in the cause agree in this too, so that naming the cause is enough."""
    return len({each[cause] for each in traits}) == len({(each[cause], each.get(key)) for each in traits})


def _traits_over_time(trial: Trial) -> dict[str, str]:
    first, last = _traits(trial.start), _traits(trial.latest)
    return {key: now if first.get(key, now) == now else f"{first[key]} → {now}" for key, now in last.items()}


def _traits(project: Project) -> dict[str, str]:
    network, asked = project.network, project.settings
    settings = with_defaults(asked) if asked.method in METHODS else asked
    traits = {
        "method": method_title(asked.method),
        "layers": "-".join(str(len(layer)) for layer in check(network).layers),
        "synapses": str(len(network.synapses)),
        "features": " ".join(n.formula for n in network.inputs if n.formula) or tr("none"),
        "outputs": _activations(network.outputs),
        "init": tr(INITIALISATION_TITLES[asked.init or "uniform"]),
        "restarts": tr("auto"),
        "l1": "0",
        "l2": "0",
    }
    if network.hidden:
        traits["hidden"] = _activations(network.hidden)
    for name in NUMBERS:
        if (value := getattr(settings, name)) is not None:
            traits[name] = tr("all") if value == "all" else f"{value:.10g}"
    return traits


def _activations(neurons: Sequence[Neuron]) -> str:
    return " + ".join(tr(ACTIVATIONS[name].title) for name in sorted({each.function for each in neurons}))
