"""The rules of gradient descent, as plain arithmetic over `m`: SIMD lanes, torch or NumPy.

Each takes a parameter, its gradient, two running means that start at 0, the rate and the step's number
from 1. It returns the new parameter and means.
"""

from typing import Any

MOMENTUM = 0.9
SQUARE_DECAY = 0.999
EPSILON = 1e-8

Step = tuple[Any, Any, Any]


def sgd(m: Any, parameter: Any, gradient: Any, mean: Any, square: Any, rate: Any, step: Any) -> Step:
    return parameter - rate * gradient, mean, square


def momentum(m: Any, parameter: Any, gradient: Any, mean: Any, square: Any, rate: Any, step: Any) -> Step:
    mean = MOMENTUM * mean + gradient
    return parameter - rate * mean, mean, square


def adam(m: Any, parameter: Any, gradient: Any, mean: Any, square: Any, rate: Any, step: Any) -> Step:
    mean = MOMENTUM * mean + (1 - MOMENTUM) * gradient
    square = SQUARE_DECAY * square + (1 - SQUARE_DECAY) * gradient * gradient
    spread = m.sqrt(square * (1 / (1 - SQUARE_DECAY**step))) + EPSILON
    return parameter - rate / (1 - MOMENTUM**step) * mean / spread, mean, square
