"""Numbers for the canvas to draw."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Annotations:
    """Short plain texts. The active neurons and the annotated synapses stand out; the rest is dimmed."""

    neurons: dict[str, str]
    synapses: dict[tuple[str, str], str]
    active: frozenset[str]
    backward: bool
