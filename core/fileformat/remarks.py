"""The keys that people add to a file for themselves: they mean nothing to us, and are written back."""

import re
from typing import Any

import msgspec

from neurodraw.core.fileformat.keys import REMARK_KEYS
from neurodraw.core.messages import InputError, tr
from neurodraw.core.network.model import Network

Remarks = dict[tuple[str, ...], dict[str, Any]]
"""By owner: () for the file, (id,) for a neuron, (from, to) for a synapse."""


def remarks_in(content: dict[str, Any], network: Network) -> Remarks | None:
    """`network` is the one that was read from `content`."""
    lists = {key.strip().lower(): value for key, value in content.items()}
    holders = [content, *lists["neurons"], *lists["synapses"]]
    keys = {key for key in set().union(*holders) if re.match(REMARK_KEYS, key.strip().lower())}
    if not keys:
        return None
    owners = [(), *((neuron.id,) for neuron in network.neurons), *(s.ends for s in network.synapses)]
    remarks = {
        owner: own
        for owner, holder in zip(owners, holders, strict=True)
        if (own := {key: value for key, value in holder.items() if key in keys})
    }
    try:
        msgspec.json.encode(list(remarks.values()))
    except UnicodeError as error:
        raise InputError(tr("A text in the file holds half of a Unicode character.")) from error
    return remarks


def with_remarks(content: dict[str, Any], remarks: Remarks | None) -> dict[str, Any]:
    if not remarks:
        return content
    neurons = [neuron | remarks.get((neuron["id"],), {}) for neuron in content["neurons"]]
    synapses = [s | remarks.get((s["from"], s["to"]), {}) for s in content["synapses"]]
    return remarks.get((), {}) | content | {"neurons": neurons, "synapses": synapses}
