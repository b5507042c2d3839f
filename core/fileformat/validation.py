"""What must hold in any file, beyond the types of its values. Computability is not asked for here."""

import math
import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from neurodraw.core.fileformat.keys import File
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.activations import ACTIVATIONS, LINEAR
from neurodraw.core.network.model import Network, Neuron, Synapse
from neurodraw.core.tasks.model import Encoding

MAX_COORDINATE = 1e8

_OTHER_NAMES = {
    "logistic": "sigmoid",
    "linear": "identity",
    "sin": "sine",
    "gauss": "gaussian",
    "swish": "silu",
}


def validated_network(file: File) -> Network:
    """With activations under their own names and synapses under their neurons' own ids."""
    ids: set[str] = set()
    for neuron in file.neurons:
        if not neuron.id.strip():
            raise InputError(tr("A neuron has an empty id."))
        if neuron.id in ids:
            raise InputError(tr("Two neurons have the id “{id}”.").format(id=neuron.id[:100]))
        ids.add(neuron.id)
    loose: dict[str, list[str]] = {}
    for known in ids:
        loose.setdefault(known.strip().casefold(), []).append(known)
    synapses = tuple(
        s if s.source in ids and s.target in ids else _rejoined(s, ids, loose) for s in file.synapses
    )
    for synapse in synapses:
        if synapse.weight is not None and not math.isfinite(synapse.weight):
            message = tr("The weight from “{source}” to “{target}” is not a finite number.")
            raise InputError(message.format(source=synapse.source[:100], target=synapse.target[:100]))
    for key in ("task", "settings", "encoding", "seen"):
        if not all(map(math.isfinite, _floats(msgspec.to_builtins(getattr(file, key))))):
            raise InputError(tr("A number under “{key}” is not finite.").format(key=key))
    if file.encoding:
        _check_encoding(file.encoding)
    try:
        msgspec.json.encode(replace(file, synapses=()))
    except UnicodeError as error:
        raise InputError(tr("A text in the file holds half of a Unicode character.")) from error
    return Network(tuple(map(_neuron, file.neurons)), synapses)


def _rejoined(synapse: Synapse, ids: set[str], loose: dict[str, list[str]]) -> Synapse:
    ends = []
    for end in synapse.ends:
        found = [end] if end in ids else loose.get(end.strip().casefold(), [])
        if len(found) != 1:
            message = tr(
                "The synapse from “{source}” to “{target}” names a neuron that is not there: “{id}”."
            )
            raise InputError(
                message.format(source=synapse.source[:100], target=synapse.target[:100], id=end[:100])
            )
        ends += found
    return replace(synapse, source=ends[0], target=ends[1])


def _neuron(neuron: Neuron) -> Neuron:
    activation = _activation(neuron)
    message = None
    if not math.isfinite(neuron.bias or 0):
        message = tr("The bias of “{id}” is not a finite number.")
    elif not all(abs(coordinate) <= MAX_COORDINATE for coordinate in neuron.position or ()):
        message = tr("The position of “{id}” is not finite or lies too far out.")
    elif neuron.kind == "input" and neuron.bias:
        message = tr("“{id}” is an input, so it cannot have a bias.")
    elif neuron.kind != "input" and neuron.formula:
        message = tr("“{id}” is not an input, so it cannot have a formula.")
    elif neuron.kind == "input" and activation not in (None, LINEAR):
        message = tr("“{id}” is an input, so it cannot have an activation.")
    if message:
        raise InputError(message.format(id=neuron.id[:100]))
    return replace(neuron, activation=activation).well_formed()


def _activation(neuron: Neuron) -> str | None:
    if neuron.activation is None or neuron.activation in ACTIVATIONS:
        return neuron.activation
    spellings = _OTHER_NAMES | {name.replace("_", ""): name for name in ACTIVATIONS}
    if name := spellings.get(re.sub(r"[-_\s]", "", neuron.activation).lower()):
        return name
    message = tr("“{id}” has the unknown activation “{name}”. There are: {known}.")
    raise InputError(
        message.format(id=neuron.id[:100], name=neuron.activation[:100], known=", ".join(ACTIVATIONS))
    )


def _floats(content: Any) -> Iterator[float]:
    if isinstance(content, float):
        yield content
    elif isinstance(content, dict | list | tuple):
        for item in content.values() if isinstance(content, dict) else content:
            yield from _floats(item)


def _check_encoding(encoding: Encoding) -> None:
    if any(scaling.scale == 0 for scaling in encoding.inputs + encoding.outputs):
        raise InputError(tr("A scale under “encoding” is zero."))
    classes = [column.categories for column in encoding.targets if column.categories]
    if (
        not encoding.features
        or not encoding.targets
        or (classes and (len(encoding.targets) > 1 or len(classes[0]) < 2))
    ):
        raise InputError(tr("“encoding” needs features, and targets that are numbers or one set of classes."))
