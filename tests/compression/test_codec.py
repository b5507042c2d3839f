import hashlib
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraw.core.compression import api, codec, model_file
from neurodraw.core.compression.backend import Backend
from neurodraw.core.compression.patches import cut, join
from neurodraw.core.engine.reference import forward
from neurodraw.core.messages import InputError

FORMATS = Path(__file__).with_name("formats")
KINDS = ["codebooks", "machines"]


@given(st.integers(1, 20), st.integers(1, 20), st.integers(2, 8))
def test_patches_join_to_the_image(height, width, patch):
    images = np.random.default_rng(0).integers(256, size=(2, height, width, 3), dtype=np.uint8)
    patches = cut(images, patch)
    assert (join(patches, patch, height, width) == images).all()
    assert (patches[1, -1, 0, :3] == images[1, (height - 1) // patch * patch, 0]).all()


@pytest.mark.parametrize("size", [(1, 1), (1, 37), (37, 1), (32, 32), (45, 70)])
def test_a_code_is_its_bits_and_a_short_header(model, cat, size, tmp_path):
    image = cat[100:, 100:][: size[0], : size[1]]
    code = api.encode(model, image)
    patches = -(-size[0] // 4) * -(-size[1] // 4)
    assert len(code) == -(-patches * model.bits // 8) + 38

    api.save_model(model, tmp_path / "model")
    decoded = api.decode(api.load_model(tmp_path / "model"), code)
    assert decoded.shape == image.shape and decoded.dtype == np.uint8
    assert (decoded == codec.round_trip(model, image[None], Backend())[0]).all()


def test_codebooks_match_a_patch_by_patch_codec_in_float64(models, cat):
    coder = models["codebooks"].coder
    patches = cut(cat[None, 90:118, 150:186], 4)[0] - 128.0
    rows, columns, _ = patches.shape
    framed = np.zeros((rows + 1, columns + 1, 48))
    for row, column in np.ndindex(rows, columns):
        context = np.concatenate([framed[row + 1, column], framed[row, column + 1], framed[row, column]])
        value = context @ coder.predictors[2 if column == 0 else 1 if row == 0 else 0]
        for book in coder.books:
            value += book[np.linalg.norm(patches[row, column] - value - book, axis=1).argmin()]
        framed[row + 1, column + 1] = (value + 128).round().clip(0, 255) - 128
    edged = np.pad(framed[1:, 1:], ((1, 1), (1, 1), (0, 0)), "edge")
    around = [edged[1:-1, 1:-1], edged[:-2, 1:-1], edged[1:-1, :-2], edged[2:, 1:-1], edged[1:-1, 2:]]
    expected = (around[0] + np.concatenate(around, axis=2) @ coder.smoothing + 128).round().clip(0, 255)

    decoded = api.decode(models["codebooks"], api.encode(models["codebooks"], cat[90:118, 150:186]))
    assert (cut(decoded[None], 4)[0] == expected).all()


def test_torch_decodes_what_numpy_decodes(model, cat, torch_device):
    code = api.encode(model, cat[:101, :150], torch_device)
    here, there = api.decode(model, code), api.decode(model, code, torch_device)
    assert np.abs(here - there.astype(int)).max() <= (model.method != "best")
    assert (here != api.decode(model, api.encode(model, cat[:101, :150]))).mean() < 0.01


@pytest.mark.parametrize("name", ["machine", "cascade"])
def test_the_drawn_network_computes_the_codec(models, cat, name):
    model, image = models[name], cat[80:120, 140:180]
    network = api.to_network(model)
    _, values, _ = forward(network, np.array(network.parameters), cut(image[None], 4).reshape(-1, 48) * 1.0)
    code = api.encode(model, image)
    bits = values[:, [neuron.id.startswith("bit") for neuron in network.neurons]]
    assert np.packbits(bits.astype(bool)).tobytes() == code[38:]
    decoded = cut(api.decode(model, code)[None], 4).reshape(-1, 48)
    assert np.abs(values[:, -48:].clip(0, 255) - decoded).max() < 0.501


def test_codebooks_are_not_drawn(models):
    with pytest.raises(InputError, match="no neurons"):
        api.to_network(models["codebooks"])


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_version_1_still_decode(kind):
    decoded = api.decode(
        api.load_model(FORMATS / f"{kind}-1.model"), (FORMATS / f"{kind}-1.code").read_bytes()
    )
    assert np.abs(decoded.astype(int) - api.read_image(FORMATS / f"{kind}-1.png")).max() <= (
        kind == "machines"
    )


def test_a_bad_code_is_refused_with_the_reason(models, trained, cat):
    model = models["machine"]
    code = api.encode(model, cat[:16, :16])
    for bad, reason in [
        (b"", "not a code file"),
        (code[:20], "inside its header"),
        (code[:-1], "is 85, but should be 86"),
        (code + b"\0", "is 87, but should be 86"),
        (code[:-1] + bytes([code[-1] ^ 1]), "checksum"),
        (code[:8] + b"\2" + code[9:], "newer version"),
        (api.encode(trained("cd", 1, seed=1), cat[:16, :16]), "another model"),
    ]:
        with pytest.raises(InputError, match=reason):
            api.decode(model, bad)


def test_every_flipped_bit_of_a_code_is_noticed(models, cat):
    code = api.encode(models["cascade"], cat[:8, :9])
    for bit in range(8 * len(code)):
        with pytest.raises(InputError):
            api.decode(models["cascade"], (int.from_bytes(code) ^ 1 << bit).to_bytes(len(code)))


small = st.sampled_from([0, 1, 2, 5, 9, 65535])


@settings(max_examples=200)
@given(st.sampled_from(KINDS), small, small, small, small, st.randoms(use_true_random=False))
def test_any_code_with_a_right_checksum_decodes_or_is_refused(kind, width, height, patch, bits, random):
    model = api.load_model(FORMATS / f"{kind}-1.model")
    patch, bits = random.choice([(patch, bits), (2, 5)])
    payload = random.randbytes(min(codec.code_bytes(height, width, max(patch, 1), bits), 100))
    rest = codec.FIELDS.pack(width, height, patch, bits, model.checksum) + payload
    with suppress(InputError):
        assert api.decode(model, codec.LEAD.pack(b"NDRWCODE", 1, zlib.crc32(rest)) + rest).shape == (
            height,
            width,
            3,
        )


def test_a_bad_model_is_refused_with_the_reason(tmp_path):
    file = (FORMATS / "machines-1.model").read_bytes()
    for bad, reason in [
        (b"", "not a compression model"),
        ((FORMATS / "machines-1.code").read_bytes(), "not a compression model"),
        (file[:-1], "checksum"),
        (file[:8] + b"\2" + file[9:], "newer version"),
        (sealed(b"\x91" * 200_000), "damaged"),
        (sealed(b"\x81\xa1x" * 200_000), "damaged"),
    ]:
        (tmp_path / "bad").write_bytes(bad)
        with pytest.raises(InputError, match=reason):
            api.load_model(tmp_path / "bad")


def sealed(body):
    return model_file.HEADER.pack(b"NDRWMODL", 1, hashlib.sha256(body).digest()) + body


@pytest.mark.parametrize("kind", KINDS)
def test_any_model_with_a_right_checksum_works_or_is_refused(kind, cat, tmp_path):
    body = (FORMATS / f"{kind}-1.model").read_bytes()[model_file.HEADER.size :]
    odd = [
        None,
        -1,
        0,
        3,
        2**62,
        1.5,
        "",
        "machines",
        "codebooks",
        b"",
        [],
        [0],
        [5, 5],
        [2**40],
        [1] * 10**5,
        {},
    ]
    fields = msgspec.msgpack.decode(body)
    bodies = [msgspec.msgpack.encode(fields | {name: value}) for name in fields for value in odd]
    rng = np.random.default_rng(0)
    for _ in range(200):
        changed = np.frombuffer(body, np.uint8).copy()
        changed[rng.integers(rng.choice([70, len(body)]), size=3)] = rng.integers(256, size=3)
        bodies.append(changed.tobytes())

    worked = 0
    for each in bodies:
        (tmp_path / "model").write_bytes(sealed(each))
        try:
            model = api.load_model(tmp_path / "model")
        except InputError:
            continue
        assert api.decode(model, api.encode(model, cat[:5, :7])).shape == (5, 7, 3)
        worked += 1
    assert 0 < worked < len(bodies)


@pytest.mark.parametrize(
    "image", [np.zeros((4, 4, 3)), np.zeros((4, 4), np.uint8), np.zeros((0, 4, 3), np.uint8)]
)
def test_only_rgb_bytes_are_encoded(models, image):
    with pytest.raises(InputError, match="height × width × 3"):
        api.encode(models["machine"], image)
