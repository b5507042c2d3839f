"""Our own elementary functions, through a network that is just one activation."""

import mpmath
import numpy as np
import pytest

from neurodraw.core.engine.evaluate import outputs
from neurodraw.core.engine.graph import flatten
from neurodraw.core.network import templates
from neurodraw.core.network.activations import ACTIVATIONS

EXACT = {
    "sigmoid": lambda z: 1 / (1 + mpmath.exp(-z)),
    "tanh": mpmath.tanh,
    "softplus": lambda z: mpmath.log1p(mpmath.exp(z)),
    "sine": mpmath.sin,
    "gaussian": lambda z: mpmath.exp(-z * z),
    "gelu": lambda z: z * mpmath.ncdf(z),
}


def activate(name, points, precision):
    graph = flatten(templates.layered("1-1-1", name))
    return outputs(graph, [1, 1, 0, 0], np.array(points)[:, None], precision=precision)[:, 0]


@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize("name", EXACT)
def test_within_a_few_units_in_the_last_place(name, precision):
    rng = np.random.default_rng(0)
    points = np.concatenate(
        [rng.uniform(-6, 6, 1500), rng.normal(size=500) * 10 ** rng.uniform(-12, 1.2, 500)]
    )
    points = points.astype(precision).astype(float)
    with mpmath.workdps(30):
        exact = np.array([float(EXACT[name](mpmath.mpf(point))) for point in points])
    # The tails of the bell curves are tiny beside the rounding of z² itself; what counts there is absolute.
    size = {"gaussian": np.ones_like(points), "gelu": points}.get(name, exact)
    units = np.abs(activate(name, points, precision) - exact) / np.spacing(np.abs(size).astype(precision))
    assert units.max() <= (12 if name == "gelu" else 4)


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_extremes_saturate_and_nan_shows(precision):
    np.testing.assert_allclose(activate("sigmoid", [-1e30, 1e30], precision), [0, 1], atol=1e-30)
    np.testing.assert_allclose(activate("tanh", [-1e30, 1e30], precision), [-1, 1])
    assert activate("gaussian", [1e15], precision) == 0
    assert abs(activate("sine", [1e30], precision)) <= 1.001
    for name, activation in ACTIVATIONS.items():
        assert np.isnan(activate(name, [np.nan], precision)) == activation.has_gradient
