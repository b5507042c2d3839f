"""Images to code files and back. A code is a header and then each patch's bits, row by row."""

import struct
import zlib

import numpy as np

from neurodraw.core.compression.backend import Backend, on_device_or_cpu
from neurodraw.core.compression.images import MAX_PIXELS, size_is_allowed, too_large
from neurodraw.core.compression.model_file import Model
from neurodraw.core.compression.patches import cut, grid_of, join
from neurodraw.core.engine.blas_threads import one_blas_thread
from neurodraw.core.files import StrPath, read_bytes
from neurodraw.core.messages import InputError, tr

SIGNATURE = b"NDRWCODE"
VERSION = 1
# Signature, version, CRC-32 of all that follows it, width, height, patch side, bits, the model's checksum.
LEAD = struct.Struct("<8sHI")
FIELDS = struct.Struct("<HHHH16s")
HEADER_BYTES = LEAD.size + FIELDS.size
MAX_CODE_BYTES = 4 * MAX_PIXELS


def code_bytes(height: int, width: int, patch: int, bits: int) -> int:
    """The size of a code without its header."""
    rows, columns = grid_of(height, width, patch)
    return -(-rows * columns * bits // 8)


def encode(model: Model, image: np.ndarray, device: str = "cpu") -> bytes:
    """The content of a code file for an image of [y, x, RGB] bytes."""
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
        raise InputError(tr("An image must be an array of height × width × 3 bytes."))
    height, width, _ = image.shape
    if not size_is_allowed(width, height):
        raise too_large(f"{width}×{height}")
    with one_blas_thread:
        bits = on_device_or_cpu(
            device, lambda backend: model.coder.encode(backend, cut(image[None], model.patch))
        )
    rest = FIELDS.pack(width, height, model.patch, model.bits, model.checksum) + np.packbits(bits).tobytes()
    return LEAD.pack(SIGNATURE, VERSION, zlib.crc32(rest)) + rest


def decode(model: Model, code: bytes, device: str = "cpu") -> np.ndarray:
    height, width = _checked_size(model, code)
    rows, columns = grid_of(height, width, model.patch)
    bits = np.unpackbits(
        np.frombuffer(code, np.uint8, offset=HEADER_BYTES), count=rows * columns * model.bits
    ).reshape(1, rows, columns, model.bits)
    with one_blas_thread:
        patches = on_device_or_cpu(device, lambda backend: model.coder.decode(backend, bits))
    return join(patches, model.patch, height, width)[0]


def read_code(path: StrPath) -> bytes:
    return read_bytes(path, MAX_CODE_BYTES)


def round_trip(model: Model, images: np.ndarray, backend: Backend) -> np.ndarray:
    """What images of one size, [image, y, x, RGB], become when encoded to bits and decoded."""
    with one_blas_thread:
        bits = model.coder.encode(backend, cut(images, model.patch))
        return join(model.coder.decode(backend, bits), model.patch, *images.shape[1:3])


def _checked_size(model: Model, code: bytes) -> tuple[int, int]:
    if not code.startswith(SIGNATURE):
        raise InputError(tr("This is not a code file made by Neurodraw, or its start is damaged."))
    if len(code) < HEADER_BYTES:
        raise InputError(tr("The code file is damaged: it ends inside its header."))
    _, version, crc = LEAD.unpack_from(code)
    if version > VERSION:
        raise InputError(tr("The code file is from a newer version of Neurodraw."))
    width, height, patch, bits, checksum = FIELDS.unpack_from(code, LEAD.size)
    expected = HEADER_BYTES + code_bytes(height, width, max(patch, 1), bits)
    if len(code) != expected:
        message = tr("The code file is damaged: its length in bytes is {found}, but should be {expected}.")
        raise InputError(message.format(found=len(code), expected=expected))
    if version != VERSION or zlib.crc32(memoryview(code)[LEAD.size :]) != crc:
        raise InputError(tr("The code file is damaged: its checksum does not match."))
    if (patch, bits) != (model.patch, model.bits) or not model.checksum.startswith(checksum):
        message = tr(
            "The code was made with another model ({other}), and cannot be read with this one ({own})."
        )
        raise InputError(message.format(other=checksum[:4].hex(), own=model.checksum[:4].hex()))
    if not size_is_allowed(width, height):
        raise too_large(f"{width}×{height}")
    return height, width
