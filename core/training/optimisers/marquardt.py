"""The rules of Levenberg–Marquardt, as plain arithmetic over `m`: SIMD lanes or torch."""

from typing import Any

from neurodraw.core.engine.objective import penalty

FIRST_DAMPING = 1e-2
LEAST_DAMPING = 1e-22
MOST_DAMPING = 1e8
"""A member whose step is refused even when this short is at a minimum, as far as rounding can tell."""


def damped(
    m: Any, diagonal: Any, slope: Any, parameter: Any, l1: Any, l2: Any, damping: Any
) -> tuple[Any, Any]:
    """A parameter's entries in the system JᵀJ·δ = Jᵀr, with its penalty and the damping added."""
    _, penalty_slope, penalty_curvature = penalty(m, parameter, l1, l2)
    return diagonal + 0.5 * penalty_curvature + damping, slope + 0.5 * penalty_slope


def next_damping(m: Any, damping: Any, accepted: Any) -> Any:
    damping = damping * m.where(accepted, 1 / 3, 4)
    return m.where(
        damping < LEAST_DAMPING, LEAST_DAMPING, m.where(damping > MOST_DAMPING, MOST_DAMPING, damping)
    )
