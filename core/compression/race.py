"""Training one or more methods for equal time, as a generator of snapshots."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any

import numpy as np

from neurodraw.core.compression.backend import Backend, backend_for
from neurodraw.core.compression.baselines import FRACTIONS, paper_figures
from neurodraw.core.compression.codec import round_trip
from neurodraw.core.compression.datasets import (
    ImageSet,
    hold_back,
    hold_back_validation,
    load_within,
    open_images,
)
from neurodraw.core.compression.evaluation import Baselines
from neurodraw.core.compression.measures import (
    Measures,
    in_batches,
    mean_of,
    measure_each,
    psnr,
    squared_errors,
)
from neurodraw.core.compression.methods import METHODS, Plan, Trainer
from neurodraw.core.compression.model_file import Model
from neurodraw.core.compression.patches import join
from neurodraw.core.compression.sampling import Sampler
from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.engine.devices import DeviceTrial, choose_device, leave_device
from neurodraw.core.files import StrPath
from neurodraw.core.messages import InputError, tr
from neurodraw.core.training.progress import StopReason

TRAIN_PIXELS = 64e6
TEST_PIXELS = 5e5
VALIDATION_PIXELS = 1 << 17
TRIAL_TOLERANCE = 0.05
"""Devices draw different random numbers, so a step's error differs a little."""
POINTS_ON_A_CURVE = (32, 1000)
SECONDS_BETWEEN_POINTS = 2.0
"""As far as the fewest and the most points allow."""


@dataclass(frozen=True)
class Lane:
    """One method's part in a race."""

    method: str
    device: str
    model: Model
    """As of the last point on the curve."""
    seconds: float = 0.0
    """Spent on its own training; measuring is left out."""
    curve: tuple[tuple[float, float, float], ...] = ()
    """Seconds, MSE and PSNR on the validation images."""
    results: tuple[Measures, ...] = ()
    """On the test images, at each of the time fractions that it has passed."""
    stop_reason: StopReason | None = None


@dataclass(frozen=True)
class Standings:
    plan: Plan
    lanes: tuple[Lane, ...] = ()
    """Empty while the images load."""
    test_images: Sequence[np.ndarray] = ()
    mean_colour: Measures | None = None
    jpeg: Measures | None = None
    paper: dict[str, tuple[Measures, ...]] = field(default_factory=dict)


def race(
    images: StrPath | ImageSet,
    plan: Plan,
    methods: Sequence[str] = tuple(METHODS),
    fractions: Sequence[float] = FRACTIONS,
    test_pixels: float = TEST_PIXELS,
) -> Iterator[Standings]:
    """The methods take turns, so each has the whole machine for `plan.seconds`."""
    plan.check(methods)
    images = open_images(images)
    standings = Standings(plan, paper=paper_figures(images.layout, plan.patch, plan.bits))
    for_training, for_testing = (images.pictures, images.test) if images.test else hold_back(images.pictures)

    known, seen, test_images = [], [], []
    for image, fingerprint in load_within(for_training, TRAIN_PIXELS):
        known.append(image)
        seen.append(fingerprint)
        yield standings
    if len(images.pictures) == 1 and not images.test:  # It was split, and the whole of it counts as seen.
        seen.extend(fingerprint for _, fingerprint in load_within(images.pictures, 0))
    trained_on = set(seen)
    for image, fingerprint in load_within(for_testing, test_pixels):
        if fingerprint not in trained_on:
            test_images.append(image)
        yield standings
    if not test_images:
        raise InputError(tr("The images held back for testing are copies of others. Remove the copies."))
    batches = list(in_batches(test_images))

    baselines = Baselines(plan.patch, plan.bits)
    for batch in batches:
        baselines.add(batch)
        yield standings
    standings = replace(
        standings, test_images=test_images, mean_colour=baselines.mean_colour, jpeg=baselines.jpeg
    )

    train, held = hold_back_validation(known)
    sampler = Sampler(train, plan.patch)
    validation = Sampler(held, plan.patch).grids(
        VALIDATION_PIXELS // plan.patch**2, np.random.default_rng(plan.seed)
    )
    runners = []
    for method in methods:
        runners.append(_Runner(method, plan, sampler, validation, b"".join(seen), batches, fractions))
        yield standings
    while True:
        yield replace(standings, lanes=tuple(runner.lane for runner in runners))
        running = [runner for runner in runners if not runner.lane.stop_reason]
        if not running:
            return
        min(running, key=lambda runner: runner.lane.seconds).advance()


class _Runner:
    def __init__(
        self,
        method: str,
        plan: Plan,
        sampler: Sampler,
        validation: np.ndarray,
        seen: bytes,
        test_batches: list[np.ndarray],
        fractions: Sequence[float],
    ) -> None:
        self._plan, self._test_batches, self._fractions = plan, test_batches, fractions
        side = validation.shape[1] * plan.patch
        self._validation = join(validation, plan.patch, side, side)
        fewest, most = POINTS_ON_A_CURVE
        self._spacing = max(min(plan.seconds / fewest, SECONDS_BETWEEN_POINTS), plan.seconds / most)

        def start(device: str) -> Lane:
            self._backend: Backend = backend_for(device, plan.seed)
            started = perf_counter()
            with one_blas_thread:
                self._trainer: Trainer = METHODS[method].start(self._backend, sampler, validation, plan)
            return Lane(method, device, Model(method, self._trainer.model(), seen), perf_counter() - started)

        def error_after_a_step(device: str) -> np.ndarray:
            start(device)
            with one_blas_thread:
                self._trainer.step(0)
            return self._validation_errors(Model(method, self._trainer.model())).mean()

        trial = DeviceTrial(f"compression {method}", error_after_a_step, TRIAL_TOLERANCE)
        device = choose_device(plan.device, METHODS[method].work(plan), trial)
        try:
            self.lane = start(device)
        except Exception as error:
            leave_device(device, error)
            self.lane = start("cpu")

    def advance(self) -> None:
        try:
            self._advance()
        except Exception as error:
            leave_device(self.lane.device, error)
            # Another seed, or it would draw the batches that it has already learnt from.
            self._backend, self.lane = Backend(self._plan.seed + 1), replace(self.lane, device="cpu")
            self._trainer.move_to(self._backend)

    def _validation_errors(self, model: Model) -> np.ndarray:
        return squared_errors(self._validation, round_trip(model, self._validation, self._backend))

    def _advance(self) -> None:
        lane, limit = self.lane, self._plan.seconds
        started = perf_counter()
        with one_blas_thread:
            self._trainer.step(lane.seconds / limit)
        seconds = lane.seconds + perf_counter() - started
        reason = self._trainer.stop_reason or (StopReason.TIME if seconds >= limit else None)
        lane = replace(lane, seconds=seconds, stop_reason=reason)
        due = sum(bool(reason) or seconds >= share * limit for share in self._fractions) - len(lane.results)
        if due or reason or not lane.curve or seconds >= lane.curve[-1][0] + self._spacing:
            model = replace(lane.model, coder=self._trainer.model())
            errors = self._validation_errors(model)
            point = seconds, float(errors.mean()), float(psnr(errors).mean())
            lane = replace(lane, model=model, curve=(*lane.curve, point))
        if due:
            rows = (measure_each(b, round_trip(lane.model, b, self._backend)) for b in self._test_batches)
            lane = replace(lane, results=lane.results + (mean_of(rows),) * due)
        self.lane = lane


def train(
    images: StrPath | ImageSet,
    method: str = "best",
    on_progress: Callable[[Lane], object] | None = None,
    **plan: Any,
) -> Model:
    """Train one model. The keywords are the fields of Plan: bits, patch, through, seconds, seed, device."""
    for standings in race(images, Plan(**plan), [method], fractions=()):
        if on_progress and standings.lanes:
            on_progress(standings.lanes[0])
    return standings.lanes[0].model
