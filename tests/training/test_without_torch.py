"""torch is an extra."""

import subprocess
import sys

WITHOUT_TORCH = """
import sys
sys.modules["torch"] = None
import neurodraw.core as nd
from neurodraw.core import *
from neurodraw.core.engine.devices import gpus
trained = train(thesis("N21"), "x^2")
assert not gpus() and trained.train_error < 1e-6
for wish in (lambda: to_torch(trained.project), lambda: train(trained.project, device="mps")):
    try:
        wish()
    except nd.InputError as error:
        print(error)
"""


def test_without_torch_the_cpu_works_and_the_rest_says_how_to_get_it():
    result = subprocess.run([sys.executable, "-c", WITHOUT_TORCH], capture_output=True, text=True)
    assert result.stdout.count(' "torch') == 2, result.stderr
