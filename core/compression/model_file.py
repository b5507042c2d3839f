"""A trained model, and its file: a signature, a version, a SHA-256 checksum and MessagePack."""

import hashlib
import math
import struct
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import msgspec
import numpy as np
from msgspec import Struct

from neurodraw.core.compression.codebooks import CONTEXT, PLACES, SURROUNDINGS, Codebooks, stage_bits
from neurodraw.core.compression.datasets import FINGERPRINT_BYTES
from neurodraw.core.compression.machines import Cascade, Machine
from neurodraw.core.compression.patches import check_shape, values_in
from neurodraw.core.files import StrPath, read_bytes, write_bytes
from neurodraw.core.messages import InputError, tr

SIGNATURE = b"NDRWMODL"
VERSION = 1
HEADER = struct.Struct("<8sH32s")
MAX_MODEL_BYTES = 512 << 20
LARGEST_NUMBER = 1e6

Coder = Cascade | Codebooks


@dataclass(frozen=True, eq=False)
class Model:
    method: str
    coder: Coder
    seen: bytes = b""
    """The fingerprints of the images that it was trained on, end to end."""

    @property
    def patch(self) -> int:
        return self.coder.patch

    @property
    def bits(self) -> int:
        return self.coder.bits

    @cached_property
    def checksum(self) -> bytes:
        """Also the model's identity: a code file names the model that made it."""
        return hashlib.sha256(_content(self)).digest()

    @cached_property
    def fingerprints(self) -> frozenset[bytes]:
        starts = range(0, len(self.seen), FINGERPRINT_BYTES)
        return frozenset(self.seen[start : start + FINGERPRINT_BYTES] for start in starts)


class _Content(Struct, forbid_unknown_fields=True):
    kind: str
    method: str
    patch: int
    widths: tuple[int, ...]
    numbers: bytes
    """Every array as little-endian float32, end to end; their shapes follow from the fields above."""
    seen: bytes


def save_model(model: Model, path: StrPath) -> None:
    write_bytes(path, HEADER.pack(SIGNATURE, VERSION, model.checksum) + _content(model))


def load_model(path: StrPath) -> Model:
    file = read_bytes(path, MAX_MODEL_BYTES)
    if len(file) < HEADER.size or not file.startswith(SIGNATURE):
        raise InputError(tr("{path} is not a compression model.").format(path=path))
    _, version, checksum = HEADER.unpack_from(file)
    if version > VERSION:
        raise InputError(tr("The model {path} is from a newer version of Neurodraw.").format(path=path))
    body = memoryview(file)[HEADER.size :]
    try:
        if version != VERSION or hashlib.sha256(body).digest() != checksum:
            raise ValueError(tr("Its checksum does not match."))
        content = msgspec.msgpack.decode(body, type=_Content)
        return Model(content.method, _coder(content), content.seen)
    except (ValueError, msgspec.DecodeError) as error:
        message = tr("The model {path} is damaged. {reason}")
        raise InputError(message.format(path=path, reason=error)) from error


def _content(model: Model) -> bytes:
    coder = model.coder
    if isinstance(coder, Cascade):
        kind, widths = "machines", tuple(len(machine.hidden_biases) for machine in coder.machines)
        arrays = [coder.mean, coder.deviation, *(array for machine in coder.machines for array in machine)]
    else:
        kind, widths = "codebooks", (coder.bits,)
        arrays = [coder.predictors, coder.smoothing, *coder.books]
    numbers = b"".join(np.asarray(array, "<f4").tobytes() for array in arrays)
    return msgspec.msgpack.encode(_Content(kind, model.method, coder.patch, widths, numbers, model.seen))


def _coder(content: _Content) -> Coder:
    check_shape(content.patch, content.widths)
    values = values_in(content.patch)
    if content.kind == "machines":
        shapes = [((low, high), (low,), (high,)) for low, high in pairwise((values, *content.widths))]
        mean, deviation, *rest = _arrays(content.numbers, [(values,), (), *sum(shapes, ())])
        if deviation < 1 / LARGEST_NUMBER:
            raise ValueError(tr("It holds numbers that are out of range."))
        machines = tuple(Machine(*rest[start : start + 3]) for start in range(0, len(rest), 3))
        return Cascade(content.patch, mean, float(deviation), machines)
    if content.kind == "codebooks" and len(content.widths) == 1:
        filters = [(len(PLACES), len(CONTEXT) * values, values), (len(SURROUNDINGS) * values, values)]
        book_shapes = [(1 << width, values) for width in stage_bits(content.widths[0])]
        predictors, smoothing, *books = _arrays(content.numbers, [*filters, *book_shapes])
        return Codebooks(content.patch, predictors, tuple(books), smoothing)
    raise ValueError(tr("It is of an unknown kind."))


def _arrays(numbers: bytes, shapes: list[tuple[int, ...]]) -> list[np.ndarray]:
    ends = np.cumsum([math.prod(shape) for shape in shapes])
    if len(numbers) != 4 * ends[-1]:
        raise ValueError(tr("Its numbers do not fit its shape."))
    flat = np.frombuffer(numbers, "<f4")
    if not (np.abs(flat) <= LARGEST_NUMBER).all():
        raise ValueError(tr("It holds numbers that are out of range."))
    return [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]
