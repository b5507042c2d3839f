"""The method `best`: encode a batch as the codec would, then refit each part to what came out."""

from dataclasses import replace
from typing import Any

import numpy as np

from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.codebooks import (
    CONTEXT,
    GRAIN,
    GREY,
    PLACES,
    SURROUNDINGS,
    Codebooks,
    CodewordFinder,
    neighbours,
    search_in_stages,
    stage_bits,
)
from neurodraw.core.compression.patches import values_in
from neurodraw.core.compression.sampling import Sampler
from neurodraw.core.training.progress import StopReason

WORK_A_STEP = 8e9
"""Multiplications in the search for codewords: about a tenth of a second on a CPU."""
MEMORY = 0.12
"""The share of the steps so far that a running average remembers: older ones saw a worse model."""
RIDGE = 1e4
RARE = 0.02
"""A codeword used this much less than the average one moves to where the error is."""
MOST_GAIN = 48
"""A limit on Σ|weight| for one value, which keeps the codec's sums exact in float32."""


class RunningFit:
    """Least squares over all batches so far, the older ones fading."""

    def __init__(self, inputs: int, outputs: int) -> None:
        self._moments = np.zeros((inputs, inputs + outputs))

    def update(self, backend: Backend, inputs: Any, outputs: Any, kept: float) -> np.ndarray:
        size = len(self._moments)
        inputs, outputs = inputs.reshape(-1, size), outputs.reshape(-1, outputs.shape[-1])
        self._moments *= kept
        self._moments += np.hstack([backend.get(inputs.T @ inputs), backend.get(inputs.T @ outputs)])
        # The second term outweighs float32's rounding where inputs repeat each other, as in grey images.
        ridge = RIDGE + 1e-5 * self._moments.diagonal().max()
        weights = np.linalg.solve(self._moments[:, :size] + ridge * np.eye(size), self._moments[:, size:])
        return _to_grain(weights * MOST_GAIN / np.maximum(np.abs(weights).sum(axis=0), MOST_GAIN))


class CodebookTrainer:
    stop_reason: StopReason | None = None

    def __init__(self, backend: Backend, sampler: Sampler, bits: int) -> None:
        self._backend, self._sampler = backend, sampler
        values = values_in(sampler.patch)
        self._sizes = [1 << width for width in stage_bits(bits)]
        self._batch = int(np.clip(WORK_A_STEP / (values * (sum(self._sizes) + 50 * values)), 1024, 32768))
        self._predictors = [RunningFit(len(CONTEXT) * values, values) for _ in PLACES]
        self._smoothing = RunningFit(len(SURROUNDINGS) * values, values)
        self._books: list[np.ndarray] = []
        self._uses = [np.zeros(size) for size in self._sizes]
        self._steps = 0
        self._model = self._first_model()

    def model(self) -> Codebooks:
        return self._model

    def move_to(self, backend: Backend) -> None:
        self._backend = backend  # All that it has learnt is on the host.

    def step(self, _time_used: float) -> None:
        backend = self._backend
        patches = backend.put(self._sampler.grids(self._batch, backend.rng))
        labels, decoded = self._model.quantise(backend, patches)
        errors = (backend.floats(patches) - backend.floats(decoded)).reshape(-1, patches.shape[-1])
        kept = 1 - 1 / (1 + MEMORY * self._steps)
        self._steps += 1
        for stage, chosen in enumerate(labels):
            self._move_codewords(stage, chosen.reshape(-1), errors, kept)
        # Filters have few weights beside the codebooks, so a part of the batch is plenty for them.
        some = max(1, len(patches) // 4)
        around = neighbours(backend, decoded, SURROUNDINGS, slice(0, len(errors) // len(patches) * some))
        self._model = replace(
            self._model,
            predictors=self._fit_predictors(decoded[:some], patches[:some], kept)[0],
            books=tuple(map(_to_grain, self._books)),
            smoothing=self._smoothing.update(backend, around, errors[: len(around)], kept),
        )

    def _first_model(self) -> Codebooks:
        """Predictors for a guess at the noise of coding, and codewords drawn from what they miss."""
        backend, rng = self._backend, self._backend.rng
        patches = self._sampler.grids(2 * self._sizes[0] + 1024, rng)
        noisy = backend.put(patches + 10 * rng.standard_normal(patches.shape, np.float32))
        predictors, left = self._fit_predictors(noisy, backend.put(patches), kept=0)
        for size in self._sizes:
            if self._books:
                left = left - search_in_stages(backend, [CodewordFinder(backend, self._books[-1])], left)[1]
            self._books.append(0.7 * backend.get(left)[rng.integers(len(left), size=size)])
        values = patches.shape[-1]
        smoothing = np.zeros((len(SURROUNDINGS) * values, values), np.float32)
        return Codebooks(self._sampler.patch, predictors, tuple(map(_to_grain, self._books)), smoothing)

    def _fit_predictors(self, decoded: Any, patches: Any, kept: float) -> tuple[np.ndarray, Any]:
        """The predictors, and what they miss of each patch."""
        backend = self._backend
        count, rows, columns, values = patches.shape
        framed = backend.zeros((count, rows + 1, columns + 1, values))
        framed[:, 1:, 1:] = backend.floats(decoded) - GREY
        shifted = [framed[:, 1 + y : 1 + y + rows, 1 + x : 1 + x + columns] for y, x in CONTEXT]
        context, wanted = backend.xp.concatenate(shifted, axis=-1), backend.floats(patches) - GREY
        places = np.s_[:, 1:, 1:], np.s_[:, 0, 1:], np.s_[:, 1:, 0]
        predictors = []
        for fit, place in zip(self._predictors, places, strict=True):
            predictors.append(fit.update(backend, context[place], wanted[place], kept))
            wanted[place] -= context[place] @ backend.floats(predictors[-1])
        return np.stack(predictors), wanted.reshape(-1, values)

    def _move_codewords(self, stage: int, chosen: Any, errors: Any, kept: float) -> None:
        """Online k-means: each codeword moves by the mean error of the patches that chose it."""
        backend, book, uses = self._backend, self._books[stage], self._uses[stage]
        sums = backend.get(backend.sum_by_label(errors, chosen, len(book)))
        labels = backend.get(chosen)
        uses *= kept
        uses += np.bincount(labels, minlength=len(book))
        moves = sums / np.maximum(uses, 1)[:, None]
        book += moves
        errors -= backend.floats(moves)[chosen]  # Or later stages and the filter would mend the same again.

        rare = np.flatnonzero(uses < RARE * uses.mean())
        squares = backend.get((errors * errors).sum(1)).astype(float) + 1e-9
        needy = backend.rng.choice(len(labels), len(rare), p=squares / squares.sum())
        book[rare] = book[labels[needy]] + 0.3 * backend.get(errors[backend.put(needy)])
        uses[rare] = 4 * RARE * uses.mean()
        book.clip(-255, 255, out=book)


def _to_grain(values: np.ndarray) -> np.ndarray:
    return (np.round(values / GRAIN) * GRAIN).astype(np.float32)
