"""The surface and the gradients by layer, against torch."""

import numpy as np
import pytest

from neurodraw.core.engine.graph import flatten
from neurodraw.core.network import templates
from neurodraw.core.network.check import check
from neurodraw.core.plot_data.landscape import Landscape, Plane, Surface
from neurodraw.core.tasks.split import Samples, Split


def task_for(network, seed, classifies, rows=12, scale=1.0):
    rng, outputs = np.random.default_rng(seed), len(network.outputs)
    targets = rng.normal(size=(rows, outputs))
    if classifies:
        targets = 1.0 * (targets == targets.max(axis=1, keepdims=True) if outputs > 1 else targets > 0)
    samples = Samples(rng.normal(size=(rows, len(network.inputs))), targets)
    return Split(samples, samples.take(slice(0)), np.full(outputs, scale), classifies)


@pytest.mark.parametrize("classifies", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_heights_and_gradients_are_autograds(seed, classifies, random_network, autograd, torch):
    network = random_network(seed)
    split, weights = task_for(network, seed, classifies, scale=3.0), np.array(network.parameters)
    landscape, last = Landscape(flatten(network), split), len(weights) - 1

    def error(parameters):
        return autograd.error(network, parameters, split.train.inputs, split.train.targets, classifies)

    surface = landscape.surface(Plane.of_two(weights, (last, 0)))
    side = len(surface.errors)
    for row, column in ((0, 0), (3, side - 1), (side // 2, 7)):
        moved = weights.copy()
        moved[[last, 0]] = -5 + 10 * (np.array([column, row]) + 0.5) / side
        expected = error(torch.tensor(moved)).item() * (1 if classifies else 9)
        assert surface.errors[row, column] == pytest.approx(expected, rel=1e-9)
        assert surface.error_at(*moved[[last, 0]]) == surface.errors[row, column]

    error(parameters := torch.tensor(weights, requires_grad=True)).backward()
    expected = [
        parameters.grad[[k for k, s in enumerate(network.synapses) if s.target in layer]].square().mean()
        ** 0.5
        for layer in check(network).layers[1:]
    ]
    assert landscape.gradient_sizes(weights) == pytest.approx(np.array(expected), rel=1e-9)


def test_the_plane_of_a_flat_path_holds_it_and_spares_frozen_weights():
    rng = np.random.default_rng(0)
    path = rng.normal(size=9) + rng.normal(size=(30, 2)).cumsum(axis=0) @ rng.normal(size=(2, 9))
    path[:, 4] = 7
    for points in (path, path[-2:], path[-1:]):
        plane = Plane.of_paths(points[-1], np.delete(np.arange(9), 4), [points])
        places, (low, high) = plane.places_of(points), np.transpose(plane.extent)
        assert plane.weights_at(places) == pytest.approx(points)
        assert ((low < places) & (places < high)).all()
        assert plane.weights_at((3, -2))[4] == 7


def test_a_large_job_takes_part_of_the_rows_and_says_so():
    network = templates.layered("4-30-1", "relu")
    weights = np.random.default_rng(0).normal(size=network.parameter_count)
    landscape = Landscape(flatten(network), task_for(network, 0, False, rows=5000))
    assert not landscape.surface(Plane.of_two(weights, (0, 1))).from_all_rows


@pytest.mark.parametrize("corner", [0.0, 1.0, 1e200, np.inf])
def test_shades_follow_the_errors_whatever_their_size(corner):
    errors = np.ones((20, 20))
    errors[0, 0] = corner
    heights = Surface(Plane.of_two(np.zeros(2), (0, 1)), errors, True).heights(20)
    assert 0 <= heights.min() <= heights.max() <= 1
    assert np.sign(heights[0, 0] - heights[9, 9]) == np.sign(corner - 1)
