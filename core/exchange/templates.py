"""What the exports to source code share: their templates, and how numbers are laid out in them."""

from collections.abc import Callable, Iterable
from importlib.resources import files
from string import Template

from neurodraw.core.pipeline.prediction import Predictor


def filled(
    template: str,
    predictor: Predictor,
    brackets: str,
    literal: Callable[[float], str] = repr,
    **fields: object,
) -> str:
    coder = predictor.coder
    scaling = {
        name: listing(map(literal, getattr(coder, name).tolist()), brackets)
        for name in ("input_offsets", "input_scales", "output_offsets", "output_scales")
    }
    return substituted(template, neuron_count=predictor.graph.neuron_count, **scaling, **fields)


def substituted(template: str, **fields: object) -> str:
    return Template(template_text(template)).substitute(fields)


def template_text(name: str) -> str:
    return files("neurodraw.resources").joinpath("templates", name).read_text("utf-8")


def listing(items: Iterable[str], brackets: str, indent: str = "") -> str:
    """On one line if it is short."""
    items = list(items)
    if sum(len(item) + 2 for item in items) <= 90:
        return brackets[0] + ", ".join(items) + brackets[1]
    return f"{brackets[0]}\n{lines(items, indent + '    ')}\n{indent}{brackets[1]}"


def lines(items: list[str], indent: str = "    ") -> str:
    count = max(1, 100 // max(len(item) + 2 for item in items))
    return "\n".join(
        indent + ", ".join(items[start : start + count]) + "," for start in range(0, len(items), count)
    )
