"""How long the commands keep one waiting, start-up included: `python benchmarks/commands.py`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import neurodraw.core as nd
from neurodraw.core.project import Project
from neurodraw.core.training.starts import initialize

COMMAND = Path(sys.executable).with_name("neurodraw")
EXAMPLE = Path(__file__).parents[1] / "resources/examples/N34.json"
EXPORTS = ("c", "onnx", "svg")


def seconds(*words):
    began = time.perf_counter()
    subprocess.run([COMMAND, *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - began


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    os.environ["NUMBA_CACHE_DIR"] = name
    first, later = (seconds("train", EXAMPLE, "--target", "x^3 - x", "-o", folder / "a.json") for _ in "12")
    print(f"train N34: {first:.1f} s with no kernels compiled, then {later:.1f} s\n")
    print(f"| synapses | `check` | {' | '.join(f'`export` to .{kind}' for kind in EXPORTS)} |")
    print("|--:" * (2 + len(EXPORTS)) + "|")
    for sizes in ("2-8-8-1", "10-25-25-1", "20-90-90-2"):
        network, path = initialize(nd.layered(sizes), 0), folder / "net.json"
        nd.save(Project(network), path)
        commands = [("check", path), *(("export", path, "-o", folder / f"net.{kind}") for kind in EXPORTS)]
        waits = (min(seconds(*words) for _ in range(3)) for words in commands)
        print(f"| {len(network.synapses):,} | {' | '.join(f'{wait:.2f} s' for wait in waits)} |")
