"""The wait for a first result in a new process, after set-up: `python benchmarks/first_waits.py`."""

import subprocess
import sys

PROBE = """
import tempfile, time
import neurodraw.core as nd
from neurodraw.core.engine.kernel_cache import compiler
parts = []
compiler.watchers.append(lambda: parts.append(1))
began, used = time.perf_counter(), time.process_time()
{}
used = time.process_time() - used
seconds = time.perf_counter() - began
print(f"{{seconds:.2f}} s ({{used:.2f}} s of CPU),", "with" if parts else "no", "compiling")
"""
JOBS = {
    "Train": "nd.train(nd.thesis('N34'), 'x^3 - x', epochs=1)",
    "Race": "for m in 'sgd momentum adam adamw lm anneal anneal-classic'.split():\n"
    "    nd.train(nd.thesis('N34'), 'x^3 - x', method=m, restarts=1, epochs=300 if m == 'anneal' else 1)",
    "Search": "with tempfile.TemporaryDirectory() as folder:\n"
    "    nd.find_architecture('sin(6x)', 2, progress_file=folder + '/p', on_progress=lambda _: True)",
}

subprocess.run([sys.executable, "-P", "-m", "neurodraw.core.precompile"], check=True)
for name, job in JOBS.items():
    print(f"{name}: ", end="", flush=True)
    subprocess.run([sys.executable, "-P", "-c", PROBE.format(job)], check=True)
