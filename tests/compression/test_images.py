import io
import tracemalloc
import zlib

import numpy as np
import pytest
from PIL import Image

from neurodraw.core.compression import api
from neurodraw.core.compression.datasets import hold_back, load_within
from neurodraw.core.messages import InputError


@pytest.fixture
def pixels(cat):
    return cat[100:124, 150:182]


def saved(image, path, **options):
    image.save(path, **options)
    return api.read_image(path)


def test_grey_palette_and_16_bit_images(pixels, tmp_path):
    grey = pixels[..., 0]
    assert (saved(Image.fromarray(grey), tmp_path / "a.png") == grey[..., None]).all()
    assert (saved(Image.fromarray(grey.astype(np.uint16) * 257), tmp_path / "a.png") == grey[..., None]).all()
    assert (saved(Image.fromarray(grey > 99), tmp_path / "a.png") == 255 * (grey > 99)[..., None]).all()
    palette = Image.fromarray(pixels).quantize(16)
    assert (saved(palette, tmp_path / "a.png") == np.reshape(palette.getpalette(), (-1, 3))[palette]).all()
    cmyk = saved(Image.fromarray(pixels).convert("CMYK"), tmp_path / "a.jpg", quality=100)
    assert np.abs(cmyk - pixels.astype(int)).max() < 5


def test_transparency_is_laid_over_white(tmp_path):
    rgba = Image.fromarray(np.array([[[0, 0, 0, 0], [0, 100, 0, 255], [0, 0, 0, 51]]], np.uint8))
    assert saved(rgba, tmp_path / "a.png").tolist() == [[[255] * 3, [0, 100, 0], [204] * 3]]
    assert (saved(Image.new("P", (2, 2)), tmp_path / "a.png", transparency=0) == 255).all()


def png(samples, depth, colour_type, **chunks):
    """By the specification, since Pillow cannot write most depths. Samples are [y, x, channel]."""
    height, width, _ = samples.shape
    bits = (samples[..., None] >> np.arange(depth)[::-1] & 1).reshape(height, -1)
    rows = np.pad(np.packbits(bits, axis=1), [(0, 0), (1, 0)])
    header = width.to_bytes(4) + height.to_bytes(4) + bytes([depth, colour_type, 0, 0, 0])
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows.tobytes()), "IEND": b""}
    named = [name.encode() + body for name, body in chunks.items()]
    parts = [(len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in named]
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)


def assert_shows(file, colours, opacity, tmp_path):
    (tmp_path / "a.png").write_bytes(file)
    expected = 255 * (colours * opacity + 1 - opacity)
    assert np.abs(api.read_image(tmp_path / "a.png") - expected).max() < 2


@pytest.mark.parametrize(
    ("depth", "channels"), [(1, 1), (2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)], ids=str
)
@pytest.mark.parametrize(("share", "turned"), [(0, False), (0.001, False), (0.4, True)])
def test_a_colour_key_hides_that_very_colour(depth, channels, share, turned, tmp_path):
    top = 2**depth - 1
    key = np.full(channels, int(share * top))
    samples = np.random.default_rng(0).integers(0, top + 1, (3, 5, channels))
    samples[0, :3] = key, key ^ 1, key ^ 256 & top
    exif = Image.Exif()
    exif[0x0112] = 6 if turned else 1
    file = png(samples, depth, channels - 1, tRNS=key.astype(">u2").tobytes(), eXIf=exif.tobytes()[6:])
    samples = np.rot90(samples, -turned)
    assert_shows(file, samples / top, (samples != key).any(axis=2, keepdims=True), tmp_path)


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("channels", [2, 4])
def test_an_alpha_channel_of_any_depth(depth, channels, tmp_path):
    samples = np.random.default_rng(0).integers(0, 2**depth, (3, 5, channels))
    shares = samples / (2**depth - 1)
    assert_shows(png(samples, depth, channels + 2), shares[..., :-1], shares[..., -1:], tmp_path)


@pytest.mark.parametrize("depth", [1, 2, 4, 8])
@pytest.mark.parametrize("alphas", [[0], [255, 0], [90, 200]], ids=str)
def test_a_palette_with_transparency(depth, alphas, tmp_path):
    rng = np.random.default_rng(0)
    palette, places = rng.integers(0, 256, (2**depth, 3), np.uint8), np.arange(15).reshape(3, 5, 1) % 2**depth
    file = png(places, depth, 3, PLTE=palette.tobytes(), tRNS=bytes(alphas))
    opacity = np.array(alphas + [255] * 256)[places] / 255
    assert_shows(file, palette[places[..., 0]] / 255, opacity, tmp_path)


@pytest.mark.parametrize("name", ["a.png", "a.jpg"])
def test_exif_rotation_is_applied(pixels, tmp_path, name):
    plain, exif = saved(Image.fromarray(pixels), tmp_path / name), Image.Exif()
    exif[0x0112] = 6
    assert (saved(Image.fromarray(pixels), tmp_path / name, exif=exif) == np.rot90(plain, -1)).all()


@pytest.mark.parametrize("side", [9_000, 12_000, 2**31 - 1])
def test_a_huge_image_is_refused_from_its_header(tmp_path, side):
    Image.new("L", (1, 1)).save(tmp_path / "a.png")
    file = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + 2 * side.to_bytes(4) + file[24:29]
    (tmp_path / "a.png").write_bytes(file[:12] + header + zlib.crc32(header).to_bytes(4) + file[33:])
    with pytest.raises(InputError, match="80 megapixels"):
        api.read_image(tmp_path / "a.png")


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "WEBP"])
def test_a_damaged_image_is_read_or_refused(pixels, tmp_path, kind):
    file, exif, rng, refused = io.BytesIO(), Image.Exif(), np.random.default_rng(0), 0
    exif[0x0112], exif[0x010F], exif[0x011A] = 6, "camera", 72.0
    Image.fromarray(pixels).save(file, kind, exif=exif)
    for _ in range(150):
        content = np.frombuffer(file.getvalue(), np.uint8).copy()
        content[rng.integers(120, size=2)] = rng.integers(256, size=2)
        (tmp_path / "image").write_bytes(content[: rng.choice([len(content), 200])])
        try:
            assert api.read_image(tmp_path / "image").shape[2] == 3
        except InputError:
            refused += 1
    assert refused


def cifar_bytes(images):
    return b"".join(b"\7" + b"".join(image[..., colour].tobytes() for colour in range(3)) for image in images)


def stl_bytes(images):
    return b"".join(image[..., colour].tobytes("F") for image in images for colour in range(3))


@pytest.mark.parametrize(
    ("layout", "side", "write", "names"),
    [
        ("CIFAR-10", 32, cifar_bytes, ["data_batch_1.bin", "data_batch_2.bin", "test_batch.bin"]),
        ("STL-10", 96, stl_bytes, ["train_X.bin", "TRAIN.BIN", "test_X.bin"]),
    ],
)
def test_the_official_layouts(cat, tmp_path, layout, side, write, names):
    images = [cat[top : top + side, 150 : 150 + side] for top in range(0, 60, 10)]
    (tmp_path / "unpacked").mkdir()
    (tmp_path / "unpacked" / "train_y.bin").write_bytes(b"\1\2")
    for number, name in enumerate([*sorted(names[:2]), names[2]]):
        (tmp_path / "unpacked" / name).write_bytes(write(images[2 * number : 2 * number + 2]))
    found = api.open_images(tmp_path)
    assert found.layout == layout
    assert np.array_equal(found.pictures, images[:4]) and np.array_equal(found.test, images[4:])


@pytest.mark.parametrize("content", [b"", bytes(3072), b"\xff" * 3073])
def test_other_binary_files_are_refused(tmp_path, content):
    (tmp_path / "a.bin").write_bytes(content)
    with pytest.raises(InputError, match="not a whole binary file"):
        api.open_images(tmp_path / "a.bin")


def test_a_binary_set_is_not_copied_into_memory(tmp_path):
    with (tmp_path / "train_X.bin").open("wb") as file:
        file.truncate(3000 * 3 * 96 * 96)
    (tmp_path / "test_X.bin").write_bytes(b"\1" * 3 * 96 * 96)
    tracemalloc.start()
    next(each for each in api.race(tmp_path, api.Plan(bits=4), ["cd"]) if each.lanes)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "train_X.bin").stat().st_size / 2


def test_a_folder_skips_what_is_not_an_image(pixels, tmp_path):
    with pytest.raises(InputError, match="holds no images"):
        api.open_images(tmp_path)
    (tmp_path / "trip").mkdir()
    for name in ("trip/B.JPG", "a.png"):
        api.write_image(pixels, tmp_path / name)
    for name in ("._a.png", "Thumbs.db", "notes.txt", "test.bin"):
        (tmp_path / name).write_text("no image")
    assert [path.name for path in api.open_images(tmp_path).pictures] == ["a.png", "B.JPG"]


@pytest.mark.parametrize("count", [2, 7, 25, 60_000])
def test_held_back_pictures_are_not_kept(count):
    kept, held = hold_back(range(count))
    assert kept and 0 < len(held) <= 500 and sorted(kept + held) == list(range(count))


def test_large_photographs_are_held_to_a_budget():
    loaded = [image for image, _ in load_within([np.zeros((1500, 2000, 3), np.uint8)] * 50, 1e6)]
    assert len(loaded) == 3 and sum(image.size for image in loaded) / 3 == pytest.approx(1e6, rel=0.01)


def test_a_png_with_a_transparent_colour_and_no_pixels_is_damaged(tmp_path):
    Image.new("RGB", (2, 2)).save(path := tmp_path / "empty.png", transparency=(0, 0, 0))
    content = path.read_bytes()
    path.write_bytes(content[: content.index(b"IDAT") - 4] + content[-12:])
    with pytest.raises(InputError, match="damaged"):
        api.read_image(path)
