"""Annealing's rules, as plain arithmetic over `m`: SIMD lanes, torch or NumPy."""

from typing import Any


def propose(parameter: Any, segment: Any, uniform: Any) -> Any:
    """A fair coin for the direction, then uniform up to l/2 away: together, uniform within ±l/2."""
    return parameter + segment * (uniform - 0.5)


def accepts(m: Any, rise: Any, temperature: Any, uniform: Any) -> Any:
    """Take a move that does not raise the objective; take another with probability exp(−ΔF/T)."""
    return (rise <= 0) | (uniform < m.exp(-m.abs(rise) / temperature))


def logarithmic_cooling(m: Any, first_temperature: Any, moves: Any) -> Any:
    """T₀ / ln(k + 1) after k moves, and T₀ for the first, where that would divide by zero."""
    return first_temperature / m.where(moves > 0, m.log1p(moves), 1)


# An annealer is three rules. `move` gives a parameter's trial value, `heat` the temperature at a time
# on the annealer's clock, and `retune` the parameter's next segment length.


def classic_move(m: Any, parameter: Any, segment: Any, uniform: Any, share: Any) -> Any:
    return propose(parameter, segment, uniform)


def classic_heat(m: Any, first_temperature: Any, clock: Any, objective: Any) -> Any:
    """The clock counts moves."""
    return logarithmic_cooling(m, first_temperature, clock)


def classic_retune(m: Any, segment: Any, change: Any, accepted: Any) -> Any:
    return segment


def tuned_move(m: Any, parameter: Any, segment: Any, uniform: Any, share: Any) -> Any:
    """Change only a `share` of the parameters, mostly by little and now and then by a leap."""
    signed = 2 * uniform / share - 1
    return m.where(uniform < share, parameter + segment * signed / (1.05 - m.abs(signed)), parameter)


def tuned_heat(m: Any, first_temperature: Any, clock: Any, objective: Any) -> Any:
    """The clock runs from 0 to 1. Heat is relative to the objective, so it fits any task's scale."""
    return first_temperature * objective * 0.01**clock + 1e-30


def tuned_retune(m: Any, segment: Any, change: Any, accepted: Any) -> Any:
    """Each parameter finds the length at which about a third of its moves are taken."""
    tuned = m.where(m.abs(change) > 0, segment * m.where(accepted, 1.2, 0.91), segment)
    return m.where(tuned > 2, 2, m.where(tuned < 1e-5, 1e-5, tuned))
