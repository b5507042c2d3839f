"""Keeping each input and output neuron on its column, with its scaling, while tables and drawings change."""

from collections.abc import Sequence
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from neurodraw.core.messages import InputError, listed, tr
from neurodraw.core.network.binding import bound, in_order
from neurodraw.core.network.model import Kind, Network
from neurodraw.core.tasks.dataset import Dataset, number_text
from neurodraw.core.tasks.model import Column, Encoding, Scaling
from neurodraw.core.tasks.port_coding import PORTS_CHANGED, input_names
from neurodraw.core.tasks.tokens import name_key

PORTS: tuple[Kind, ...] = ("input", "output")

Slot = tuple[str, str | None]
"""What one neuron stands for: a column's name, and one of its categories."""


def slots(columns: Sequence[Column]) -> list[Slot]:
    return [(c.name, value) for c in columns if not c.formulas_only for value in c.categories or [None]]


def unweighted_ports(network: Network) -> set[str]:
    """The inputs and outputs that no weight or bias gives a meaning to yet."""
    weighted = {end for synapse in network.synapses if synapse.weight is not None for end in synapse.ends}
    return {n.id for n in network.neurons if n.kind != "hidden" and n.bias is None} - weighted


def scalings_by_id(network: Network, encoding: Encoding) -> dict[str, Scaling]:
    """Ports that were added to a file by hand are told from the old ones by their lack of weights."""
    found: dict[str, Scaling] = {}
    for neurons, scalings in ((network.inputs, encoding.inputs), (network.outputs, encoding.outputs)):
        ids = [neuron.id for neuron in neurons]
        if scalings and len(ids) != len(scalings):
            new = unweighted_ports(network)
            if len(ids := [each for each in ids if each not in new]) != len(scalings):
                raise InputError(tr(PORTS_CHANGED))
        found |= zip(ids, scalings, strict=False)
    return found


def named_by_neurons(network: Network) -> Encoding:
    """The columns of weights that were typed: `predict` looks for them under the neurons' names."""
    features, targets = (tuple(Column(n.name) for n in bound(network, kind)) for kind in PORTS)
    return Encoding(features, targets)


def has_all(data: Dataset, known: Encoding) -> bool:
    return None not in _places([c.name for c in data.features], [c.name for c in known.features])


def require_columns(missing: list[str], names: Sequence[str]) -> None:
    if missing:
        message = tr(
            "The table lacks columns that the network was trained on: {missing}. It has: {names}. "
            "Choose the inputs and the targets, or reset the weights."
        )
        raise InputError(message.format(missing=listed(missing), names=listed(names)))


def with_known_roles(data: Dataset, known: Encoding) -> Dataset:
    """Where nobody chose the inputs and targets, they are the ones that the network was trained on."""
    names, wanted = [c.name for c in data.columns], [c.name for c in known.features + known.targets]
    found = _places(names, wanted)
    require_columns([name for name, place in zip(wanted, found, strict=True) if place is None], names)
    places = [place for place in found if place is not None]
    columns, width = tuple(data.columns[place] for place in places), len(known.features)
    features, targets = np.hsplit(np.column_stack([data.values(place) for place in places]), [width])
    return changed(
        data,
        features=columns[:width],
        targets=columns[width:],
        feature_values=features,
        target_values=targets,
    )


def aligned(data: Dataset, known: Encoding, keep_categories: bool) -> Dataset:
    """With known columns and categories in their known order. New columns take the places of lost ones."""
    if not keep_categories:
        plain = [tuple(replace(c, categories=None) for c in part) for part in (known.features, known.targets)]
        known = Encoding(plain[0], plain[1])
    features, feature_values = _aligned(data.features, data.feature_values, known.features)
    targets, target_values = _aligned(data.targets, data.target_values, known.targets)
    return changed(
        data, features=features, feature_values=feature_values, targets=targets, target_values=target_values
    )


def with_inputs_for(network: Network, features: tuple[Column, ...]) -> tuple[Column, ...]:
    """Features that fed only formulas get inputs again, once the drawing has some to spare."""
    plain = len(bound(network, "input"))
    if plain <= len(slots(features)) and plain < len(network.inputs):
        return features
    return tuple(replace(column, formulas_only=False) for column in features)


def _require_no_spare_inputs(network: Network, known: Encoding, features: tuple[Column, ...]) -> None:
    present = {name_key(column.name) for column in features}
    lost = [column.name for column in known.features if name_key(column.name) not in present]
    if lost and len(bound(network, "input")) > len(slots(features)):
        message = tr("The task no longer has {names}. Delete those inputs, or choose the columns again.")
        raise InputError(message.format(names=listed(lost)))


def seated(
    network: Network, known: Encoding, features: tuple[Column, ...]
) -> tuple[Network, tuple[Column, ...]]:
    """The inputs put in the order of `features`, each on the column that it had under `known`."""
    ids = [neuron.id for neuron in bound(network, "input")]
    held = dict(zip(((name_key(n), v) for n, v in slots(known.features)), ids, strict=False))
    features = with_inputs_for(network, features)
    _require_no_spare_inputs(network, known, features)
    wanted = [(name_key(name), value) for name, value in slots(features)]
    staying = {held[slot] for slot in wanted if slot in held}
    free = [each for each in ids if each not in staying]
    if len(wanted) > len(ids) == len(network.inputs) or any(value for _, value in wanted[len(ids) :]):
        names = input_names(Encoding(features, ()))
        new = [name for name, slot in zip(names, wanted, strict=True) if slot not in held]
        message = tr("The network has no input for {names}. Add one for each.")
        raise InputError(message.format(names=listed(new)))
    order = [held.get(slot) or free.pop(0) for slot in wanted if slot in held or free]
    return in_order(network, order + free), features


def after_edit(
    before: Network, after: Network, encoding: Encoding, own_columns: bool
) -> tuple[Network, Encoding]:
    """The encoding for a drawing that gained or lost ports. Those without a column go last.

    With `own_columns` the network chooses its columns, as on a table, so a deleted port takes its own along.
    """
    if all(_ids(before, kind) == _ids(after, kind) for kind in PORTS) and (
        {n.id for n in before.inputs} == {n.id for n in after.inputs}
    ):
        return after, encoding
    try:
        scalings = scalings_by_id(before, encoding)
    except InputError:
        return after, encoding
    if own_columns:
        formulas = any(neuron.formula for neuron in after.inputs)
        after, features = _remaining(before, after, "input", encoding.features, formulas)
        after, targets = _remaining(before, after, "output", encoding.targets, False)
        encoding = replace(encoding, features=features, targets=targets)
        if len(_ids(after, "input")) > len(slots(features)):
            after, features = seated(after, encoding, features)
            encoding = replace(encoding, features=features)
    inputs, outputs = (
        tuple(scalings.get(neuron.id, Scaling()) for neuron in neurons) if old else ()
        for neurons, old in ((after.inputs, encoding.inputs), (after.outputs, encoding.outputs))
    )
    return after, replace(encoding, inputs=inputs, outputs=outputs)


def _ids(network: Network, kind: Kind) -> set[str]:
    return {neuron.id for neuron in bound(network, kind)}


def _remaining(
    before: Network, after: Network, kind: Kind, columns: tuple[Column, ...], formulas: bool
) -> tuple[Network, tuple[Column, ...]]:
    if (present := _ids(after, kind)) == _ids(before, kind):
        return after, columns
    held = dict(zip((neuron.id for neuron in bound(before, kind)), slots(columns), strict=False))
    lost = {slot for neuron_id, slot in held.items() if neuron_id not in present}
    order = [each for each in held if each in present] + [
        n.id for n in bound(after, kind) if n.id not in held
    ]
    kept = []
    for column in columns:
        values = tuple(value for value in column.categories or () if (column.name, value) not in lost)
        if values:
            too_few = kind == "output" and len(values) < 2
            kept.append(column if too_few else replace(column, categories=values))
        elif not column.categories and (column.name, None) not in lost:
            kept.append(column)
        elif formulas and not column.categories:
            kept.append(replace(column, formulas_only=True))
    return in_order(after, order), tuple(kept) or columns


def _places(names: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Where each known name is among `names`: spelt the same, or else but for letter case and spacing."""
    exact, taken = {name: place for place, name in enumerate(names)}, set(known)
    loose = {name_key(name): place for name, place in exact.items() if name not in taken}
    return [exact[name] if name in exact else loose.pop(name_key(name), None) for name in known]


def _aligned(
    columns: tuple[Column, ...], values: np.ndarray, known: tuple[Column, ...]
) -> tuple[tuple[Column, ...], np.ndarray]:
    places = _places([column.name for column in columns], [column.name for column in known])
    new = sorted(set(range(len(columns))).difference(places))
    pairs: list[tuple[int, Column | None]] = [
        (new.pop(0) if place is None else place, old)
        for place, old in zip(places, known, strict=True)
        if place is not None or new
    ]
    pairs += [(place, None) for place in new]
    order = [place for place, _ in pairs]
    found, given = [], values
    values = values if order == sorted(order) else values[:, order]
    for index, (place, old) in enumerate(pairs):
        column = replace(columns[place], formulas_only=bool(old and old.formulas_only))
        if old and old.categories and old.categories != column.categories:
            column, codes = _recoded(column, values[:, index], old.categories)
            values = values.copy() if values is given else values
            values[:, index] = codes
        found.append(column)
    return tuple(found), values


def _recoded(column: Column, values: np.ndarray, known: tuple[str, ...]) -> tuple[Column, np.ndarray]:
    """Known categories keep their places though they vanish, and new ones follow them."""
    labels, codes = column.categories or (), values
    if not labels:  # The categories that are left may all look like numbers.
        numbers, codes = np.unique(values, return_inverse=True)
        if len(numbers) > len(known) or not set(labels := tuple(map(number_text, numbers))) <= set(known):
            return column, values
    places = {place: index for index, place in enumerate(_places(labels, known)) if place is not None}
    if not places:
        return column, values
    new = [place for place in range(len(labels)) if place not in places]
    places |= {place: len(known) + index for index, place in enumerate(new)}
    recoding = np.array([places[place] for place in range(len(labels))], np.float64)
    return replace(column, categories=known + tuple(labels[p] for p in new)), recoding[codes.astype(np.intp)]
