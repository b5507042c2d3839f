"""Image files as [y, x, RGB] arrays of bytes."""

import warnings
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageFile, ImageOps

from neurodraw.core.files import StrPath, reading, replacing
from neurodraw.core.messages import InputError, tr

MAX_PIXELS = 80_000_000
MAX_SIDE = 65_535
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP", ".webp": "WEBP"}
SAVE_OPTIONS: dict[str, dict[str, int]] = {
    "PNG": {"compress_level": 1, "compress_type": zlib.Z_RLE},  # Quick, and suits photographs.
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"lossless": True, "method": 0},
}


def size_is_allowed(width: int, height: int) -> bool:
    return 0 < width * height <= MAX_PIXELS and max(width, height) <= MAX_SIDE


def too_large(name: StrPath) -> InputError:
    message = tr("{path} is larger than the limit of {megapixels} megapixels and {side} pixels a side.")
    return InputError(message.format(path=name, megapixels=MAX_PIXELS // 10**6, side=MAX_SIDE))


def read_image(path: StrPath) -> np.ndarray:
    """The picture as a viewer shows it: upright, and over white where it is transparent."""
    with reading(path) as file, warnings.catch_warnings(action="ignore"):
        try:
            image = Image.open(file, formats=sorted(set(FORMATS.values())))
            if size_is_allowed(*image.size):
                return np.asarray(_over_white(_in_eight_bits(image, file)))
        except Image.DecompressionBombError:
            pass
        except Image.UnidentifiedImageError as error:
            raise InputError(tr("{path} is not a PNG, JPEG, BMP or WebP image.").format(path=path)) from error
        except (OSError, SyntaxError, ValueError) as error:
            message = tr("The image {path} is damaged: {reason}.")
            raise InputError(message.format(path=path, reason=error)) from error
    raise too_large(path)


def _upright(image: Image.Image) -> Image.Image:
    image.load()
    with suppress(Exception):  # Viewers ignore damaged EXIF, on which Pillow may raise anything.
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _in_eight_bits(image: ImageFile.ImageFile, file: BinaryIO) -> Image.Image:
    """Pillow would clip 16-bit grey to white, and miss a 16-bit PNG's one transparent colour."""
    key = image.info.get("transparency")
    if image.mode.startswith("I"):
        samples = np.asarray(_upright(image))[..., None]
    elif key is not None and any(tile.args == "RGB;16B" for tile in image.tile):
        # Pillow keeps the high bytes. Told that they come in the other order, it keeps the low ones.
        low = Image.open(file, formats=["PNG"])
        low.tile = [low.tile[0]._replace(args="RGB;16L")]
        samples = np.asarray(_upright(image), np.uint16) << 8 | np.asarray(_upright(low))
    else:
        return _upright(image)
    pixels = (samples >> 8).astype(np.uint8)
    if key is not None:
        pixels[(samples == key).all(axis=2)] = 255
    return Image.fromarray(pixels if pixels.shape[2] == 3 else pixels[..., 0])


def _over_white(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def write_image(pixels: np.ndarray, path: StrPath) -> None:
    kind = FORMATS.get(Path(path).suffix.lower())
    if kind is None:
        message = tr("The name {path} must end in one of: {endings}.")
        raise InputError(message.format(path=path, endings=", ".join(FORMATS)))
    with replacing(path) as file:
        try:
            Image.fromarray(pixels).save(file, kind, **SAVE_OPTIONS.get(kind, {}))
        except ValueError as error:  # Such as a side too long for WebP.
            raise OSError(str(error)) from error
