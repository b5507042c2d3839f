"""The codec of the method `best`: predictive residual vector quantisation. It is no Boltzmann machine.

A patch is first predicted from its decoded neighbours to the left and above. Its bits then name one
codeword in each of a few codebooks, which are added to the prediction. A last filter hides the seams.

Pixels are whole numbers and all parameters are multiples of GRAIN, so float32 computes every sum exactly,
in any order. The decoder therefore follows the encoder to the bit, on any machine.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurodraw.core.compression.backend import Backend

GRAIN = 1 / 1024
GREY = 128
MOST_BITS_A_STAGE = 12
CONTEXT = ((0, -1), (-1, 0), (-1, -1))
"""Where the patches that predict a patch lie, in rows and columns from it."""
SURROUNDINGS = ((0, 0), (-1, 0), (0, -1), (1, 0), (0, 1))
"""The same for the last filter."""
INSIDE, TOP_ROW, LEFT_COLUMN = PLACES = range(3)
"""Patches at the border lack some context, and so have predictors of their own."""


def stage_bits(bits: int) -> list[int]:
    return [min(left, MOST_BITS_A_STAGE) for left in range(bits, 0, -MOST_BITS_A_STAGE)]


@dataclass(frozen=True, eq=False)
class Codebooks:
    patch: int
    predictors: np.ndarray
    """[place, value of the context, value]"""
    books: tuple[np.ndarray, ...]
    """[codeword, value] for each stage."""
    smoothing: np.ndarray
    """[value of the surroundings, value]: what the last filter adds to a patch."""

    @property
    def bits(self) -> int:
        return sum(self._widths)

    @property
    def _widths(self) -> list[int]:
        return [len(book).bit_length() - 1 for book in self.books]

    def encode(self, backend: Backend, patches: np.ndarray) -> np.ndarray:
        labels = backend.get(self.quantise(backend, backend.put(patches))[0])
        places = [(stage, bit) for stage, width in enumerate(self._widths) for bit in reversed(range(width))]
        bits = np.empty((*patches.shape[:-1], len(places)), np.uint8)
        for number, (stage, bit) in enumerate(places):
            bits[..., number] = labels[stage] >> bit & 1
        return bits

    def decode(self, backend: Backend, bits: np.ndarray) -> np.ndarray:
        count, rows, columns, _ = bits.shape
        fields = np.split(bits.reshape(count, rows * columns, -1), np.cumsum(self._widths)[:-1], axis=-1)
        labels = [
            backend.put(np.einsum("ipb,b", field, 1 << np.arange(field.shape[-1])[::-1])) for field in fields
        ]
        books = [backend.floats(book) for book in self.books]

        def correction(diagonal: slice, _prediction: Any) -> Any:
            return sum(book[chosen[:, diagonal]] for book, chosen in zip(books, labels, strict=True))

        return backend.get(self._smooth(backend, self._sweep(backend, (count, rows, columns), correction)))

    def filters(self) -> np.ndarray:
        """The first stage's codewords, as [codeword, value]."""
        return self.books[0]

    def quantise(self, backend: Backend, patches: Any) -> tuple[Any, Any]:
        """The codewords [stage, image, row, column], and the patches that they give before smoothing."""
        count, rows, columns, values = patches.shape
        flat = patches.reshape(count, rows * columns, values)
        finders = [CodewordFinder(backend, book) for book in self.books]
        labels = backend.zeros((len(finders), count, rows * columns), "int64")

        def correction(diagonal: slice, prediction: Any) -> Any:
            wanted = (backend.floats(flat[:, diagonal]) - GREY - prediction).reshape(-1, values)
            chosen, total = search_in_stages(backend, finders, wanted)
            labels[:, :, diagonal] = chosen.reshape(len(finders), count, -1)
            return total.reshape(prediction.shape)

        decoded = self._sweep(backend, (count, rows, columns), correction)
        return labels.reshape(-1, count, rows, columns), decoded

    def _sweep(
        self, backend: Backend, shape: tuple[int, int, int], correction: Callable[[slice, Any], Any]
    ) -> Any:
        """Decode from the top left corner, a diagonal at a time: its patches do not depend on each other."""
        count, rows, columns = shape
        predictors = backend.floats(self.predictors)
        values = predictors.shape[-1]
        decoded = backend.zeros((count, rows * columns, values), "uint8")
        # The two latest diagonals, by row + 1. What lies outside the image is never written and stays grey.
        last, before = (backend.zeros((count, rows + 1, values)) for _ in range(2))
        for number in range(rows + columns - 1):
            first, end = max(0, number - columns + 1), min(rows, number + 1)
            context = backend.xp.concatenate(
                [last[:, first + 1 : end + 1], last[:, first:end], before[:, first:end]], axis=-1
            )
            prediction = (context.reshape(-1, 3 * values) @ predictors[INSIDE]).reshape(count, -1, values)
            if number < columns:
                prediction[:, 0] = context[:, 0] @ predictors[TOP_ROW]
            if number < rows:
                prediction[:, -1] = context[:, -1] @ predictors[LEFT_COLUMN]
            step = columns - 1
            diagonal = slice(number + first * step, number + (end - 1) * step + 1, max(step, 1))
            pixels = backend.pixels(prediction + correction(diagonal, prediction) + GREY)
            decoded[:, diagonal] = pixels
            before[:, first + 1 : end + 1] = backend.floats(pixels) - GREY
            last, before = before, last
        return decoded.reshape(count, rows, columns, values)

    def _smooth(self, backend: Backend, patches: Any) -> Any:
        smoothing = backend.floats(self.smoothing)
        values = patches.shape[-1]
        smoothed = backend.xp.empty_like(patches).reshape(-1, values)

        def smooth(part: slice) -> None:
            around = neighbours(backend, patches, SURROUNDINGS, part)
            smoothed[part] = backend.pixels(around[:, :values] + around @ smoothing + GREY)

        backend.in_blocks(smooth, len(smoothed), len(smoothing))
        return smoothed.reshape(patches.shape)


def neighbours(backend: Backend, patches: Any, offsets: Sequence[tuple[int, int]], part: slice) -> Any:
    """For a stretch of the patches, those at `offsets` side by side, less grey. The edge repeats outwards."""
    _, rows, columns, values = patches.shape
    numbers = backend.xp.arange(part.start, part.stop, device=backend.device)[:, None]
    row, column = numbers // columns % rows, numbers % columns
    down, right = backend.put(np.transpose(offsets))
    moves = ((row + down).clip(0, rows - 1) - row) * columns + (column + right).clip(0, columns - 1) - column
    return backend.floats(patches.reshape(-1, values)[numbers + moves].reshape(len(numbers), -1)) - GREY


class CodewordFinder:
    """The nearest codeword c to x is the one with the greatest x·c − |c|²/2: one product finds it."""

    def __init__(self, backend: Backend, book: np.ndarray) -> None:
        self.book = backend.floats(book)
        self.scorer = backend.floats(np.ascontiguousarray(np.vstack([book.T, -0.5 * (book**2).sum(axis=1)])))


def search_in_stages(backend: Backend, finders: Sequence[CodewordFinder], wanted: Any) -> tuple[Any, Any]:
    """For each row, the codewords [stage, row] that in turn best match what is left of it, and their sum."""
    count, values = wanted.shape
    labels = backend.zeros((len(finders), count), "int64")
    left = backend.zeros((count, values + 1))
    left[:, :values], left[:, values] = wanted, 1

    def search(rows: slice) -> None:
        for stage, each in enumerate(finders):
            labels[stage, rows] = nearest = (left[rows] @ each.scorer).argmax(1)
            left[rows, :values] -= each.book[nearest]

    backend.in_blocks(search, count, max(len(finders[0].book), values))
    return labels, wanted - left[:, :values]
