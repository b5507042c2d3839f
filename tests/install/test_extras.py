import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from neurodraw.core import InputError, extras
from neurodraw.core.engine import devices

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]


@pytest.mark.parametrize(
    ("installer", "start"),
    [
        ("pip", ["/my tools/python", "-m", "pip", "install"]),
        ("pipx", ["pipx", "inject", "neurodraw"]),
        ("uv", ["uv", "pip", "install", "--python", "/my tools/python"]),
    ],
)
@pytest.mark.parametrize("extra", extras.EXTRAS)
def test_the_command_fits_the_installer_and_never_asks_pypi_for_neurodraw(
    installer, start, extra, tmp_path, monkeypatch
):
    prefix = tmp_path / "neurodraw"
    prefix.mkdir()
    if installer == "pipx":
        (prefix / "pipx_metadata.json").touch()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "prefix", str(prefix))
        patch.setattr(sys, "executable", "/my tools/python")
        patch.setattr(extras, "find_spec", lambda name: installer != "uv")
        words = shlex.split(extras.install_command(extra))
    assert words == start + PROJECT["optional-dependencies"][extra]
    assert not any("neurodraw" in word for word in words[len(start) :])


def test_an_extra_is_installed_only_with_all_its_packages(monkeypatch):
    monkeypatch.setattr(extras, "EXTRAS", {"whole": ["numpy>=1,<9", "numba"], "half": ["numpy", "absent>=1"]})
    assert extras.is_installed("whole") and not extras.is_installed("half")


@pytest.mark.parametrize(("installed", "advice"), [(False, "command installs"), (True, "Use auto or cpu")])
def test_without_a_card_nobody_is_told_to_install_twice(installed, advice, monkeypatch):
    monkeypatch.setattr(devices, "cuda_card", lambda: None)
    monkeypatch.setattr(devices, "gpus", tuple)
    monkeypatch.setattr(devices, "is_installed", lambda extra: installed)
    with pytest.raises(InputError, match=advice):
        devices.require_device("cuda")
