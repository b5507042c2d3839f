"""A network's likeliest weights under a prior, and how sure the rows are of each.

The *cost* is twice the negative log posterior: trust × error + the prior's penalty. A parameter that fits
only noise lowers it by about 1, which gives growing and pruning their common scale.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrtri

from neurodraw.core.engine.cpu.wide_system import WideSystem
from neurodraw.core.search.design.examples import Examples
from neurodraw.core.search.design.linearised import LinesByOutput, WholeLines
from neurodraw.core.search.design.sparse import SparseNetwork
from neurodraw.core.search.workers import StoppedError

BIAS_WIDTH = 3.0
MODERATE = 60.0
"""A weight of this size costs 1 more, and larger ones cost with their square."""
FLOAT32_ERROR = 3e-5
"""Below this error, float32 cannot tell a good step."""
LEAST_ERROR = 1e-13
SECONDS_BETWEEN_ASKING = 0.02
LEAST_FREEDOM = 0.15
"""The share of the rows that always counts as left over for judging the noise."""
MANY_OUTPUTS = 4


class Prior(NamedTuple):
    """Student's t: most weights are within `width`, and with little `strength` a few may be far beyond."""

    strength: float = 2.0
    width: float = 1.0


def step_seconds(size: int, lines: int) -> float:
    """What a step takes on the reference core. Budgets rest on this and not on a clock."""
    return 1.1e-4 + lines * (8e-9 + size * (6.5e-10 + size * 9.5e-12)) + size**2 * (9e-9 + size * 8e-12)


def step_seconds_on(examples: Examples, size: int, precision: str = "float32") -> float:
    return min(_step_seconds_either_way(examples, size, precision))


def _step_seconds_either_way(examples: Examples, size: int, precision: str) -> tuple[float, float]:
    """From whole lines, and from lines by output."""
    loss, outputs = examples.loss, examples.targets.shape[1]
    rows = len(examples) * (1 if precision == "float32" else 2)
    whole = step_seconds(size, rows * outputs)
    if outputs < MANY_OUTPUTS or (loss.softmax and not loss.is_cross_entropy):
        return whole, np.inf
    return whole, 4e-4 + outputs * (2e-5 + 6.5e-10 * rows * size) + step_seconds(size, rows * 3 // 2)


class Meter:
    """Counts a job's work, and ends the job once nobody waits for it."""

    def __init__(self, is_stopped: Callable[[], bool] = lambda: False) -> None:
        self.seconds, self._asked_at, self._is_stopped = 0.0, 0.0, is_stopped

    def add(self, seconds: float) -> None:
        self.seconds += seconds
        if self.seconds > self._asked_at + SECONDS_BETWEEN_ASKING:
            self._asked_at = self.seconds
            if self._is_stopped():
                raise StoppedError


class Posterior:
    def __init__(
        self,
        network: SparseNetwork,
        examples: Examples,
        meter: Meter,
        prior: Prior = Prior(),  # noqa: B008
        trust: float | None = None,
    ) -> None:
        """With no `trust`, it is learnt from the size of the misses."""
        self.examples, self.meter, self.prior = examples, meter, prior
        self._learns_trust = trust is None and not examples.loss.is_cross_entropy
        self.error, self._damping = np.inf, 1.0
        self.move_to(network)
        self.trust = trust or 2.0 * len(examples)
        if self._learns_trust:
            self.trust = examples.count / max(self.error, LEAST_ERROR)

    def move_to(self, network: SparseNetwork, *rivals: np.ndarray) -> None:
        """To this wiring, with its own parameters or the rivals, whichever cost least."""
        self.precision = "float32" if self.error > FLOAT32_ERROR else "float64"
        self.network, self._system = network, WideSystem(self.examples.objective(network), self.precision)
        whole, by_output = _step_seconds_either_way(self.examples, network.size, self.precision)
        self._step_seconds, self._goes_by_output = min(whole, by_output), by_output < whole
        self._squared_widths = np.full(network.size, self.prior.width**2)
        self._squared_widths[network.synapses :] = (BIAS_WIDTH * max(1, self.prior.width)) ** 2
        self.meter.add(3e-4 + 5e-9 * len(self.examples) * len(network.used_inputs))
        self._linearise(min(network.parameters, *rivals, key=self._cost_at) if rivals else network.parameters)

    def linearised(self) -> WholeLines | LinesByOutput:
        if self._goes_by_output:
            return LinesByOutput(self.network, self.examples, self.precision)
        return WholeLines(self.network, self._system.lines(self.parameters))

    @property
    def slope(self) -> np.ndarray:
        """Half the cost's gradient."""
        pulls = self.trust * self._slope + self.precisions() * self.parameters
        return np.where(self.network.trainable, pulls, 0)

    def settle(self, steps: int, least_gain: float = 0.1) -> None:
        """Levenberg–Marquardt's steps, until one gains too little."""
        for step in range(steps):
            cost, slope = self._cost(self.parameters, self.error), self.slope
            for _ in range(7):
                _, move, failed = dposv(self._curvature(self._damping).T, slope, overwrite_a=True)
                if not failed and (gain := cost - self._cost_at(self.parameters - move)) > 0:
                    break
                self._damping = 4 * self._damping + 0.01 + 1e-9 * self.trust
            else:
                self._damping = 1.0
                break
            self._damping = max(self._damping / 3, 1e-4)
            self._linearise(self.parameters - move)
            if gain < least_gain and step > 1:
                break

    def covariance_root(self) -> np.ndarray:
        """R, with RᵀR the parameters' covariance."""
        damping = 0.0
        while (factored := dpotrf(self._curvature(damping).T, lower=True, overwrite_a=True))[1]:
            damping = 10 * damping + 1e-3
        root = dtrtri(factored[0], lower=True, overwrite_c=True)[0] * self.network.trainable
        self.meter.add(step_seconds(self.network.size, 0))
        return np.asarray(root)

    def learn_trust(self, root: np.ndarray) -> None:
        """MacKay's rule: the misses' size, over the rows that the parameters have not used up."""
        if self._learns_trust:
            count, variances = self.examples.count, np.einsum("ij,ij->j", root, root)
            determined = (1 - self.precisions() * variances)[self.network.trainable].sum()
            self.trust = max(count - determined, LEAST_FREEDOM * count) / max(self.error, LEAST_ERROR)

    def _linearise(self, parameters: np.ndarray) -> None:
        self.parameters, self.network = parameters, self.network.with_parameters(parameters)
        if self._goes_by_output:
            error = self._system.error(parameters)
            system = LinesByOutput(self.network, self.examples, self.precision).system()
        else:
            error, system = self._system.build(parameters)
        if not np.isfinite(system.sum()):
            error, system = np.inf, np.zeros_like(system)
        self.error, self._products, self._slope = error, system[:, :-1], system[:, -1]
        self.meter.add(self._step_seconds)

    def precisions(self) -> np.ndarray:
        """How stiffly the prior holds each parameter where it is now."""
        return self.prior.strength / (self._squared_widths + self.parameters**2) + MODERATE**-2

    def _curvature(self, damping: float) -> np.ndarray:
        """Half the cost's. Its diagonal is raised past the products' rounding."""
        curvature, frozen = self.trust * self._products, ~self.network.trainable
        if frozen.any():
            curvature[frozen] = curvature[:, frozen] = 0
        rounding = 1 + 16 * np.finfo(self.precision).eps
        np.fill_diagonal(curvature, curvature.diagonal() * rounding + self.precisions() + damping)
        return curvature

    def _cost(self, parameters: np.ndarray, error: float) -> float:
        squares = parameters**2
        penalty = self.prior.strength * np.log1p(squares / self._squared_widths) + squares / MODERATE**2
        return float(self.trust * error + penalty.sum()) if error < np.inf else np.inf

    def _cost_at(self, parameters: np.ndarray) -> float:
        lines = self.examples.targets.size
        self.meter.add(4e-5 + 1e-10 * lines * len(parameters) + step_seconds(len(parameters), 0) / 4)
        return self._cost(parameters, self._system.error(parameters))
