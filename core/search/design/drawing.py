"""From a designed network's arrays to an ordinary project."""

import numpy as np
from msgspec.structs import replace

from neurodraw.core.engine.graph import flatten
from neurodraw.core.network.layout import placed, tidy
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.project import Project
from neurodraw.core.search.design.sparse import NEW, SparseNetwork
from neurodraw.core.search.design.study import Study
from neurodraw.core.tasks.model import TableTask
from neurodraw.core.tasks.port_coding import Computed


def with_every_input(study: Study, sparse: SparseNetwork) -> Network:
    """On all the inputs of `study.ports`, with weights for its scaling."""
    ports, count = study.ports, sparse.synapses
    drawn = flatten(ports).ids if study.drawn else ()
    names = (name for number in range(1, 10**6) if (name := f"h{number}") not in ports.by_id)
    hidden = [
        Neuron(next(names), "hidden", activation) if origin == NEW else ports.by_id[drawn[origin]]
        for activation, origin in zip(sparse.activations[: sparse.hidden], sparse.origins, strict=False)
    ]
    neurons = (*ports.inputs, *hidden, *ports.outputs)
    order = np.lexsort((sparse.sources, sparse.targets))
    synapses = tuple(
        Synapse(neurons[sparse.sources[k]].id, neurons[sparse.targets[k]].id, frozen=not sparse.trainable[k])
        for k in order
    )
    network, inner = (
        Network(neurons, synapses),
        np.append(sparse.parameters[order], sparse.parameters[count:]),
    )
    found = network.with_parameters(study.conditioning.on(flatten(network)).to_drawn(inner))
    # A frozen value keeps every bit.
    typed = {synapse.ends: synapse for synapse in ports.synapses if synapse.frozen}
    return Network(
        tuple(ports.by_id[n.id] if n.frozen else n for n in found.neurons),
        tuple(typed.get(synapse.ends, synapse) for synapse in found.synapses),
    )


def used_features(study: Study, sparse: SparseNetwork) -> list[int]:
    """The places, among the task's features, of those that the network reads."""
    found: set[int] = set()
    for source in (study.coder.sources[index] for index in sparse.used_inputs):
        found |= set(source.features.values()) if isinstance(source, Computed) else {source.feature}
    return sorted(found)


def project_of(study: Study, sparse: SparseNetwork, network: Network) -> Project:
    """Without the columns that it does not read. A category's inputs stay or go together."""
    project, coder = study.ready.trained(network), study.coder
    used, features = set(sparse.used_inputs.tolist()), used_features(study, sparse)
    # A user's own formula may name a column by its place, which must then stay.
    if study.is_table and features and not any(n.formula for n in study.ready.project.network.inputs):
        encoding = coder.encoding
        own = {s.feature for i, s in enumerate(coder.sources) if i in used and not isinstance(s, Computed)}
        kept = [
            i in used if isinstance(s, Computed) else s.feature in own for i, s in enumerate(coder.sources)
        ]
        columns = tuple(replace(encoding.features[k], formulas_only=k not in own) for k in features)
        names = tuple(column.name for column in columns)
        encoding = replace(
            encoding,
            features=columns,
            inputs=tuple(scaling for scaling, stays in zip(encoding.inputs, kept, strict=False) if stays),
            gap_codes=tuple(code for code in encoding.gap_codes if code[0] in names),
        )
        gone = {neuron.id for neuron, stays in zip(network.inputs, kept, strict=True) if not stays}
        network = Network(tuple(n for n in network.neurons if n.id not in gone), network.synapses)
        project = replace(project, encoding=encoding)
        if isinstance(task := project.task, TableTask):
            targets = tuple(column.name for column in encoding.targets)
            project = replace(project, task=replace(task, inputs=names, outputs=targets))
    project = replace(project, network=placed(network) if study.drawn else tidy(network))
    return study.ready.imprint.calibrated(project)
