"""./run on made-up computers, whose Python, uv, apt and sudo are scripts that only note their calls."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has the installer")

ROOT = Path(__file__).parents[2]
MAKE_VENV = 'mkdir -p .venv/bin; for name in python pip neurodraw; do cp "$0" .venv/bin/$name; done'
PYTHON = f'case "$*" in *venv*.venv) {MAKE_VENV};; *system_libraries) echo "$MISSING";; esac'


@pytest.fixture
def run(tmp_path):
    clone, tools, log = tmp_path / "my clone", tmp_path / "tools", tmp_path / "log"
    (clone / "scripts").mkdir(parents=True)
    tools.mkdir()
    for name in ("run", "scripts/setup", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, clone / name)
    for name in ("cat", "cksum", "cp", "cut", "dirname", "mkdir", "touch", "tr"):
        (tools / name).symlink_to(shutil.which(name))

    def run(programs, missing=""):
        for name, body in (programs | {"id": "echo 1000"}).items():
            (tools / name).write_text(f'#!/bin/sh\necho "${{0##*/}} $*" >>"{log}"\n{body}\n')
            (tools / name).chmod(0o755)
        log.write_text("")
        environment = {"PATH": str(tools), "MISSING": missing}
        result = subprocess.run([clone / "run", "a b"], env=environment, capture_output=True, text=True)
        return result, log.read_text()

    return run


@pytest.mark.parametrize("helper", ["python3.13", "uv"])
def test_a_mac_with_an_old_python3_is_set_up_once(run, helper):
    result, calls = run({"python3": "exit 1", helper: PYTHON})
    assert result.returncode == 0 and "pip install" in calls and calls.endswith("neurodraw a b\n")
    assert run({})[1] == "neurodraw a b\n"


def test_with_no_python_it_says_where_to_get_one(run):
    result, _ = run({"python3": "exit 1"})
    assert result.returncode == 2 and "python.org" in result.stderr


@pytest.mark.parametrize("missing", ["", "libegl1"])
def test_sudo_is_asked_only_for_what_is_missing_and_may_refuse(run, missing):
    result, calls = run({"python3": PYTHON, "apt-get": "", "sudo": "exit 1"}, missing)
    asked = [line.split("--no-install-recommends ")[1] for line in calls.splitlines() if line[:4] == "sudo"]
    assert result.returncode == 0 and asked == missing.split() and calls.endswith("neurodraw a b\n")


def test_no_script_hides_a_standard_module():
    """A script's folder comes first on the path. `compression` is standard from Python 3.14."""
    names = {
        path.stem for folder in ("benchmarks", "docs", "scripts") for path in (ROOT / folder).rglob("*.py")
    }
    assert "speed" in names and not names & {*sys.stdlib_module_names, "compression"}
