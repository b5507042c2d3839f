"""The peers of `speed.py`, each written as its own experts would."""

import os
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from unittest.mock import patch

import jax
import jax.numpy as jnp
import numpy as np
import torch
from jax.extend.backend import clear_backends

jax.config.update("jax_enable_x64", True)

JAX_ACTIVATIONS = {"sigmoid": jax.nn.sigmoid, "tanh": jnp.tanh, "relu": jax.nn.relu}


def unrolled(network, activations):
    """The network as straight-line code, which a compiler fuses best. Inputs are [input, sample]."""
    biases = {neuron.id: len(network.synapses) + k for k, neuron in enumerate(network.biased)}

    def function(parameters, inputs):
        values = {neuron.id: inputs[k] for k, neuron in enumerate(network.inputs)}
        for neuron in network.biased:
            total = parameters[biases[neuron.id]]
            for k, synapse in enumerate(network.synapses):
                if synapse.target == neuron.id:
                    total = total + parameters[k] * values[synapse.source]
            values[neuron.id] = activations[neuron.activation](total) if neuron.activation else total
        return total

    return function


def as_matrices(sizes, parameters):
    """A layered network's parameter vector as a (matrix, biases) pair for each layer."""
    shapes = [(after, before) for before, after in pairwise(sizes)]
    parts = np.split(parameters, np.cumsum([a * b for a, b in shapes] + sizes[1:])[:-1])
    return [(parts[k].reshape(shape), parts[len(shapes) + k]) for k, shape in enumerate(shapes)]


def jax_layers(activation):
    def function(layers, inputs):
        for matrix, biases in layers[:-1]:
            inputs = JAX_ACTIVATIONS[activation](matrix @ inputs + biases[:, None])
        return (layers[-1][0] @ inputs + layers[-1][1][:, None])[0]

    return function


def _error(function, parameters, inputs, targets):
    return jnp.mean((function(parameters, inputs) - targets) ** 2)


def jax_adam(function, steps, rate, unroll):
    """Full-batch. The result maps (parameters, inputs, targets) to the final error."""

    def train(parameters, inputs, targets):
        def step(carried, count):
            parameters, mean, square = carried
            gradient = jax.grad(partial(_error, function))(parameters, inputs, targets)
            mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
            change = mean / (1 - 0.9**count) / (jnp.sqrt(square / (1 - 0.999**count)) + 1e-8)
            return (parameters - rate * change, mean, square), None

        counts = jnp.arange(1, steps + 1, dtype=parameters.dtype)
        (parameters, _, _), _ = jax.lax.scan(
            step, (parameters, 0 * parameters, 0 * parameters), counts, unroll=unroll
        )
        return _error(function, parameters, inputs, targets)

    return train


def jax_sgd(function, batch, rate, unroll):
    """`orders` is [epoch, sample]: the shuffles are handed over ready, free of charge."""

    def train(parameters, inputs, targets, orders):
        def step(parameters, rows):
            gradient = jax.grad(partial(_error, function))(parameters, *rows)
            return jax.tree.map(lambda value, slope: value - rate * slope, parameters, gradient), None

        rows = orders.reshape(-1, batch)
        parameters, _ = jax.lax.scan(
            step, parameters, (inputs[:, rows].transpose(1, 0, 2), targets[rows]), unroll=unroll
        )
        return _error(function, parameters, inputs, targets)

    return train


@contextmanager
def spare_jax_threads(callers):
    """For `jax_marquardt` on several threads at once. On the CPU, each batched Cholesky waits for others of
    XLA's threads, and never ends if all of them are waiting. Arrays and programs must be made inside."""
    with patch.dict(os.environ, PJRT_NPROC=str(2 * callers)):
        clear_backends()
        yield
    clear_backends()


def jax_marquardt(function, steps):
    def train(parameters, inputs, targets):
        def step(carried, _):
            parameters, damping = carried
            misses = function(parameters, inputs) - targets
            slopes = jax.vmap(jax.grad(function), (None, 1))(parameters, inputs)
            matrix = slopes.T @ slopes / len(targets) + damping * jnp.eye(len(parameters))
            change = jax.scipy.linalg.cho_solve(
                jax.scipy.linalg.cho_factor(matrix), slopes.T @ misses / len(targets)
            )
            better = _error(function, parameters - change, inputs, targets) < jnp.mean(misses**2)
            return (
                jnp.where(better, parameters - change, parameters),
                damping * jnp.where(better, 1 / 3, 4),
            ), None

        (parameters, _), _ = jax.lax.scan(step, (parameters, 1e-2), length=steps)
        return _error(function, parameters, inputs, targets)

    return train


def jax_annealing(function, moves, temperature, segment, unroll):
    def train(parameters, inputs, targets):
        def step(carried, given):
            (parameters, error, best), (draws, heat) = carried, given
            trial = parameters + segment * (draws[1:] - 0.5)
            trial_error = _error(function, trial, inputs, targets)
            taken = draws[0] < jnp.exp((error - trial_error) / heat)
            error = jnp.where(taken, trial_error, error)
            return (jnp.where(taken, trial, parameters), error, jnp.minimum(best, error)), None

        draws = jax.random.uniform(jax.random.key(0), (moves, len(parameters) + 1), parameters.dtype)
        heats = temperature / jnp.log1p(jnp.arange(moves, dtype=parameters.dtype).at[0].set(np.e - 1))
        error = _error(function, parameters, inputs, targets)
        return jax.lax.scan(step, (parameters, error, error), (draws, heats), unroll=unroll)[0][2]

    return train


def with_torch_threads(threads, fit):
    torch.set_num_threads(threads)
    return fit()


def torch_adam(network, start, inputs, targets, steps, rate):
    function = unrolled(network, {"sigmoid": torch.sigmoid, "tanh": torch.tanh})
    parameters = torch.tensor(start, dtype=torch.float32, requires_grad=True)
    inputs, targets = torch.tensor(inputs.T, dtype=torch.float32), torch.tensor(targets, dtype=torch.float32)
    optimiser = torch.optim.Adam([parameters], rate, fused=True)
    for _ in range(steps):
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(function(parameters.unbind(), inputs), targets).backward()
        optimiser.step()
    return torch.nn.functional.mse_loss(function(parameters, inputs), targets).item()


def torch_layers(sizes, start, inputs, targets, orders, batch, rate):
    """ReLU layers of nn.Linear under fused Adam and cross-entropy."""
    modules = []
    for matrix, biases in as_matrices(sizes, start):
        layer = torch.nn.Linear(*matrix.shape[::-1])
        layer.load_state_dict({"weight": torch.tensor(matrix), "bias": torch.tensor(biases)})
        modules += [layer, torch.nn.ReLU()]
    model = torch.nn.Sequential(*modules[:-1])
    inputs, labels = torch.tensor(inputs, dtype=torch.float32), torch.tensor(targets.argmax(1))
    optimiser = torch.optim.Adam(model.parameters(), rate, fused=True)
    for order in torch.tensor(orders.astype(int)):
        for rows in order.split(batch):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(model(inputs[rows]), labels[rows]).backward()
            optimiser.step()
    with torch.no_grad():
        return torch.nn.functional.cross_entropy(model(inputs), labels).item()
