import json
import subprocess
import sys

import numpy as np
import pytest

from neurodraw.core.compression import api, race


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cat, models):
    monkeypatch.chdir(tmp_path)
    api.write_image(cat[:99, :130], "cat.png")
    for name in ("machine", "codebooks"):
        api.save_model(models[name], name)
    return tmp_path


def test_train_encode_decode_eval(command, folder):
    code, out, _ = command("compress", "train", "photos", "--bits", 6, "--seconds", 0.1, "-o", "m", "--json")
    assert (code, json.loads(out)["method"], json.loads(out)["stop_reason"]) == (0, "best", "time")
    assert command("compress", "encode", "m", "cat.png", "-o", "c")[0] == 0
    assert command("compress", "decode", "m", "c", "-o", "back.png")[0] == 0
    code, out, _ = command("compress", "eval", "m", "cat.png", "--json")
    error = np.mean((api.read_image("back.png") - api.read_image("cat.png").astype(float)) ** 2)
    assert json.loads(out)["mse"] == pytest.approx(error)
    assert {"psnr", "psnr_hvs", "ssim", "jpeg", "mean_colour"} < set(json.loads(out))
    assert f"{error:.1f}" in command("compress", "eval", "m", "cat.png")[1]


def test_several_images_at_once(command, cat):
    api.write_image(cat[99:150], "more.png")
    assert (
        json.loads(command("compress", "eval", "machine", "cat.png", "more.png", "--json")[1])["images"] == 2
    )


def test_a_drawn_machine_is_computable(command):
    assert command("compress", "draw", "machine", "-o", "net.json")[0] == 0
    assert list(map(len, json.loads(command("check", "net.json", "--json")[1])["layers"])) == [48, 24, 48]


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("train photos --bits 0 -o old.png", "from 1 to 256"),
        ("train photos --bits 1000000000000 -o old.png", "from 1 to 256"),
        ("train photos --patch 1000 -o old.png", "from 2 to 8"),
        ("train photos --seconds nan -o old.png", "not a number"),
        ("train photos --seconds 1e12 -o old.png", "at most"),
        ("train photos --seed -1 -o old.png", "seed"),
        ("train photos --through 36 -o old.png", "Only Boltzmann machines"),
        ("train photos --method sgd -o old.png", "invalid choice"),
        ("train missing.png -o old.png", "Cannot read"),
        ("train photos --seconds 1000 -o missing/m", "Cannot write"),
        ("encode cat.png machine -o old.png", "not a compression model"),
        ("encode machine machine -o old.png", "not a PNG"),
        ("encode machine old.png -o old.png", "is an input"),
        ("train . -o old.png", "is an input"),
        ("decode machine cat.png -o old.png", "not a code file"),
        ("draw codebooks -o old.png", "no neurons"),
        ("", "required"),
    ],
)
def test_bad_input_is_one_message_and_loses_nothing(command, folder, words, reason):
    (folder / "old.png").write_text("earlier")
    code, out, err = command("compress", *words.split())
    assert (code, out, err.count("\n")) == (2, "", 1) and reason in err
    assert (folder / "old.png").read_text() == "earlier"


def test_ctrl_c_keeps_the_work_and_the_earlier_models(command, folder, monkeypatch):
    advance = race._Runner.advance

    def advance_once(runner):
        if runner.lane.curve:
            raise KeyboardInterrupt
        advance(runner)

    monkeypatch.setattr(race._Runner, "advance", advance_once)
    kept = {}
    for seed, name in enumerate(["m.model", "m-unfinished-1.model", "m-unfinished-2.model"]):
        code, _, err = command(
            "compress", "train", "cat.png", "--method", "cd", "--seed", seed, "-o", "m.model"
        )
        assert code == 130 and name in err
        kept[name] = api.load_model(name).checksum
    assert kept == {name: api.load_model(name).checksum for name in kept}


def test_coding_imports_nothing_slow():
    script = (
        "import sys; from neurodraw.cli.main import main;"
        "assert main('compress encode codebooks cat.png -o c'.split()) == 0;"
        "assert main('compress decode codebooks c -o d.png'.split()) == 0;"
        "assert not {'torch', 'numba', 'scipy', 'skimage', 'PySide6'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""
