"""Symbols as CUDA C++. `real` is the kernel's precision."""

import math
from collections.abc import Iterable, Mapping

from neurodraw.core.engine.symbols import ELEMENTARY, Language, Symbol


def _literal(number: float) -> str:
    return f"real({number!r})" if math.isfinite(number) else "-INFINITE" if number < 0 else "INFINITE"


CUDA = Language(
    {
        **{name: f"{name}({{}})" for name in ELEMENTARY},
        "abs": "fabs({})",
        "pow": "exp(log({}) * {})",
        "where": "({} ? {} : {})",
        "and": "({} && {})",
        "or": "({} || {})",
        "not": "(!{})",
    },
    _literal,
)


def statements(results: Mapping[str, Symbol]) -> list[str]:
    """Each key is a statement with {} for its value. None runs before all the values are known."""
    temporaries, values = CUDA.source(list(results.values()))
    return [
        *(f"const auto {name} = {text};" for name, text in temporaries),
        *(f"const real r{place} = {text};" for place, text in enumerate(values)),
        *(statement.format(f"r{place}") + ";" for place, statement in enumerate(results)),
    ]


def block(head: str, lines: Iterable[str]) -> list[str]:
    return [f"{head} {{", *(f"    {line}" for line in lines), "}"]
