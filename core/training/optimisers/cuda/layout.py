"""How many threads work on a member, and what lies where in their shared memory."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from neurodraw.core.engine.graph import Graph
from neurodraw.core.training.optimisers.family import Family
from neurodraw.core.training.optimisers.state import field_names

MOST_PARAMETERS = 200
"""Past this a gradient leaves the registers, and compiling takes ever longer: 25 s at 360."""
MOST_UNKNOWNS = 95
"""Of a Gauss–Newton system: so many in float64 about fill the shared memory of a block."""
WARP = 32
THREADS_TO_FILL_A_PROCESSOR = 256
SAMPLES_WORTH_A_THREAD = 2
"""With fewer for each, adding up across more threads costs more than they save."""


def suits_a_kernel(family: Family[Any], graph: Graph, unknowns: int) -> bool:
    return graph.parameter_count <= MOST_PARAMETERS and (
        not family.has_curvature or unknowns <= MOST_UNKNOWNS
    )


@dataclass(frozen=True)
class Layout:
    """Sizes and places count numbers of the kernel's precision."""

    team: int
    """Threads for a member in one block."""
    blocks: int
    """For a member."""
    exchanged: int
    """The most that its blocks add up at once."""
    room: int
    """For a member in one block. Its per-parameter fields come first."""
    partial_at: int
    columns_at: int
    products_at: int
    lines_at: int
    stride: int

    @property
    def threads(self) -> int:
        return max(self.team, WARP)

    @property
    def members_in_a_block(self) -> int:
        return self.threads // self.team


def choose_layout(
    card: Any, family: Family[Any], graph: Graph, unknowns: int, precision: str, members: int, batch: int
) -> Layout | None:
    """The smallest team that keeps the card busy, since it has the least to add up. None if none fits."""
    size, wanted = np.dtype(precision).itemsize, card.processors * THREADS_TO_FILL_A_PROCESSOR / members
    # Few sizes, since each is a kernel to compile.
    teams = (32, 128, 256) if family.has_curvature else (1, 4, 32, 256)
    blocks = min(card.processors // members, batch // (4 * teams[-1])) if card.cooperates else 1
    layouts = [
        lay_out(family, graph.parameter_count, unknowns, size, team, max(blocks, 1) if team > WARP else 1)
        for team in teams
    ]
    layouts = [each for each in layouts if each.room * each.members_in_a_block * size <= card.shared_bytes]
    for layout, larger in pairwise(layouts):
        # Where shared memory lets few teams onto a processor, only larger ones can fill it.
        resident = card.shared_bytes // (layout.room * size) * layout.team
        is_busy = layout.team >= wanted and resident >= THREADS_TO_FILL_A_PROCESSOR
        has_work = batch >= SAMPLES_WORTH_A_THREAD * min(larger.team, 4 * layout.team)
        if is_busy or not (has_work or (family.has_curvature and unknowns**2 > 32 * larger.team)):
            return layout
    return layouts[-1] if layouts else None


def lay_out(family: Family[Any], parameters: int, unknowns: int, size: int, team: int, blocks: int) -> Layout:
    parts = [
        len(field_names(family.state)[0]) * parameters,
        (parameters + 1) * (team // WARP) * (team > WARP),
    ]
    fours, quad = unknowns // 4 + 1, 16 // size
    stride, products = (4 * fours // quad | 1) * quad, 8 * fours * (fours + 1)
    if not family.has_curvature:
        room = sum(parts) | 1  # Odd, so that neighbouring members lie in different banks.
        return Layout(team, blocks, parameters + 1, room, parts[0], 0, 0, 0, 0)
    parts += [-(-4 * parameters // size), products, max(team, unknowns + 1) * stride]
    *places, room = accumulate(-(-part // quad) * quad for part in parts)
    partial_at, columns_at, products_at, lines_at = places
    return Layout(team, blocks, products, room, partial_at, columns_at, products_at, lines_at, stride)
