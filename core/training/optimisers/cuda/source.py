"""A kernel's whole source, and the struct that a launch hands it."""

import struct
from dataclasses import astuple
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, NewType

from neurodraw.core.engine.cuda.language import block
from neurodraw.core.engine.cuda.passes import passes_source
from neurodraw.core.engine.losses import Loss
from neurodraw.core.engine.straight_line import StraightLine
from neurodraw.core.training.optimisers.cuda.layout import Layout
from neurodraw.core.training.optimisers.cuda.translation import loop_source, state_source
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import Span

Reals = NewType("Reals", int)
Counts = NewType("Counts", int)
"""Addresses on the card, or 0."""
_TYPES: dict[Any, tuple[str, str]] = {
    int: ("long long", "q"),
    bool: ("long long", "q"),
    float: ("double", "d"),
    Reals: ("real*", "Q"),
    Counts: ("unsigned*", "Q"),
}


class Job(NamedTuple):
    """Where things lie for one launch."""

    members: int
    first_member: int
    """The number of the first of them in the population."""
    records: Reals
    """For each member: its per-parameter fields, then its targets if it has its own."""
    record_length: int
    numbers: Reals
    inputs: Reals
    targets: Reals
    sample_count: int
    orders: Counts
    first_epoch: int
    first_draw: int
    exchange: Reals
    arrivals: Counts


_STRUCTS = {"Job": Job.__annotations__ | Layout.__annotations__, "Span": Span.__annotations__}
_LAUNCH = struct.Struct("".join(_TYPES[kind][1] for fields in _STRUCTS.values() for kind in fields.values()))


def launch_argument(job: Job, layout: Layout, span: Span) -> bytes:
    return _LAUNCH.pack(*job, *astuple(layout), *span._replace(seed=span.seed % 2**63))


@lru_cache(maxsize=32)
def kernel_source(
    family: Family[Any], method: int | None, passes: StraightLine, loss: Loss, precision: str, team: int
) -> str:
    """With no method, the kernel finds pivots."""
    sizes = {"TEAM": team, "PARAMETERS": passes.parameter_count}
    sizes |= {"INPUTS": passes.input_count, "OUTPUTS": len(passes.outputs)}
    engine, here = files("neurodraw.core.engine.cuda"), files(__package__)
    parts = [
        f"using real = {'float' if precision == 'float32' else 'double'};",
        *(f"constexpr int {name} = {size};" for name, size in sizes.items()),
        f"constexpr bool HAS_CURVATURE = {str(family.has_curvature).lower()};",
        f"#define WORK {'find_pivots' if method is None else 'loop'}",
        (engine / "numbers.cuh").read_text("utf-8"),
        *passes_source(passes, loss),
        *((engine / name).read_text("utf-8") for name in ("team.cuh", "sweeps.cuh", "gauss_newton.cuh")),
        *_struct("Job"),
        *_struct("Span"),
        "struct Launch { Job job; Span span; };",
        *state_source(family.state),
        (here / "backend.cuh").read_text("utf-8"),
        *(() if method is None else loop_source(family, method)),
        (here / "entry.cuh").read_text("utf-8"),
    ]
    return "\n".join(parts)


def _struct(name: str) -> list[str]:
    fields = (f"{_TYPES[kind][0]} {field};" for field, kind in _STRUCTS[name].items())
    return [*block(f"struct {name}", fields), ";"]
