"""The drawing as SVG text, for a notebook or a web page: the canvas's layout and colours, with no Qt."""

import html
from collections.abc import Iterator

import numpy as np

from neurodraw.core.messages import one_line, tr
from neurodraw.core.network import routing
from neurodraw.core.network.activations import LINEAR
from neurodraw.core.network.layout import placed, position
from neurodraw.core.network.model import Network, Neuron
from neurodraw.core.network.notation import Html

MAX_PARTS = 5000
"""Of neurons and synapses. More would only weigh the notebook down."""
LARGEST = (900, 560)
MARGIN = np.array([80, 52])
LONGEST_NAME = 20
INK, MUTED, POSITIVE, NEGATIVE = "#1f2633", "#667085", "#0f78c2", "#f08c1a"


def svg(network: Network) -> str:
    if not 0 < len(network.neurons) + len(network.synapses) <= MAX_PARTS:
        counts = tr("Neurons: {neurons:,}. Synapses: {synapses:,}.")
        counts = counts.format(neurons=len(network.neurons), synapses=len(network.synapses))
        return _picture(np.array([-200, -20]), np.array([200, 12]), [f"<text>{_text(counts)}</text>"])
    network = placed(network)
    centres = np.array([position(neuron) for neuron in network.neurons])
    halves = np.array([routing.HALF_SIZES[neuron.kind] for neuron in network.neurons])
    places = {neuron.id: place for place, neuron in enumerate(network.neurons)}
    ends = np.array([[places[end] for end in synapse.ends] for synapse in network.synapses], int).reshape(
        -1, 2
    )
    curves = routing.curved(centres, halves, *ends.T)
    points = np.vstack([centres, routing.points_at(curves, np.linspace(0, 1, 7)).reshape(-1, 2)])
    parts = [*_synapses(network, curves), *map(_neuron, network.neurons)]
    return _picture(points.min(axis=0) - MARGIN, points.max(axis=0) + MARGIN, parts)


def _picture(low: np.ndarray, high: np.ndarray, parts: list[str]) -> str:
    """On its own white, since a notebook may be dark."""
    (left, top), (width, height) = low, high - low
    shrink = min(1, LARGEST[0] / width, LARGEST[1] / height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" '
        f'width="{width * shrink:.0f}" height="{height * shrink:.0f}" '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}" '
        f'font-family="sans-serif" font-size="14" text-anchor="middle" fill="{INK}">\n'
        f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}" rx="8" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>"
    )


def _text(text: str) -> str:
    """XML has no way to write most control characters."""
    return html.escape(one_line(text))


def _synapses(network: Network, curves: np.ndarray) -> Iterator[str]:
    weights = np.array([synapse.weight for synapse in network.synapses], float)
    crowd = min(1, (60 / max(len(weights), 1)) ** 0.3)
    for synapse, curve, strength in zip(network.synapses, curves, routing.strengths(weights), strict=True):
        colour = MUTED if not synapse.weight else POSITIVE if synapse.weight > 0 else NEGATIVE
        course = "M{:.1f},{:.1f} C{:.1f},{:.1f} {:.1f},{:.1f} {:.1f},{:.1f}".format(*curve.ravel())
        title = " → ".join(network.by_id[end].name[:LONGEST_NAME] for end in synapse.ends)
        title += "" if synapse.weight is None else f": {synapse.weight:.4g}"
        width, dashes = 1 + 3.4 * strength * crowd, ' stroke-dasharray="3"' * synapse.frozen
        yield (
            f'<path class="synapse" d="{course}" fill="none" stroke="{colour}" stroke-width="{width:.1f}" '
            f'opacity="{0.45 + 0.5 * strength:.2f}"{dashes}><title>{_text(title)}</title></path>'
        )


def _neuron(neuron: Neuron) -> str:
    (x, y), (w, h) = position(neuron), routing.HALF_SIZES[neuron.kind]
    outline = {
        "input": f'circle r="{w:g}"',
        "hidden": f'rect x="{-w:g}" y="{-h:g}" width="{2 * w:g}" height="{2 * h:g}" rx="7"',
        "output": f'polygon points="{-w:g},0 0,{-h:g} {w:g},0 0,{h:g}"',
    }[neuron.kind]
    sign = "Σ" if neuron.function == LINEAR else Html().function(neuron.function)
    name = neuron.name if len(neuron.name) <= LONGEST_NAME else neuron.name[: LONGEST_NAME - 1] + "…"
    return (
        f'<g class="neuron" transform="translate({x:.1f} {y:.1f})"><title>{_text(neuron.name)}</title>'
        f'<{outline} class="shape" fill="#fff" stroke="{INK}" stroke-width="1.5"/>'
        f'<text class="sign" y="4" font-size="13" fill="{MUTED}">'
        f"{'→' if neuron.kind == 'input' else sign}</text>"
        f'<text y="{h + 16:g}">{_text(name)}</text></g>'
    )
