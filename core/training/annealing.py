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
