"""Inputs that hold the logarithm of a skewed column."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from neurodraw.core.messages import InputError
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.tasks.model import Encoding
from neurodraw.core.tasks.port_coding import Computed, PortCoder

SKEWED = 1.0
SHIFTS = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
"""Times the column's mean. One is added before the logarithm, so that a 0 has one too."""
MOST_LOGARITHMS = 50


def logarithms(ports: Network, columns: Encoding, features: np.ndarray) -> list[Neuron]:
    found: list[tuple[float, Neuron]] = []
    ids = (name for number in range(1, 10**6) if (name := f"log{number}") not in ports.by_id)
    for index, (column, values) in enumerate(zip(columns.features, features.T, strict=True)):
        if column.categories or values.min() < 0 or _skew(values) <= SKEWED or len(np.unique(values)) <= 3:
            continue
        shifts = [float(f"{share * values.mean():.1g}") for share in SHIFTS]
        shift = min(shifts, key=lambda shift: abs(_skew(np.log(values + shift))))
        for spelling in _spellings(column.name):
            neuron = Neuron(
                next(ids), "input", label=f"log {column.name}", formula=f"log(max({spelling}, 0) + {shift:g})"
            )
            if _reads(neuron, ports, columns) == [index]:
                found.append((_skew(values), neuron))
                break
    most_skewed = np.argsort([-skew for skew, _ in found], kind="stable")[:MOST_LOGARITHMS]
    return [found[place][1] for place in sorted(most_skewed)]


def _skew(values: np.ndarray) -> float:
    centred = values - values.mean()
    centred /= np.abs(centred).max() or 1
    return float((centred**3).mean() / ((centred**2).mean() ** 1.5 or 1))


def _spellings(name: str) -> Iterator[str]:
    if name.isidentifier():
        yield name
    if '"' not in name:
        yield f'"{name}"'


def _reads(neuron: Neuron, ports: Network, columns: Encoding) -> list[int]:
    """The features that its formula finds. A column named `pi`, or much as another, may be missed."""
    with suppress(InputError):
        (source,) = PortCoder(Network((neuron, *ports.outputs)), columns).sources
        if isinstance(source, Computed):
            return list(source.features.values())
    return []
