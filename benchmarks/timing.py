"""What a call or a whole process costs."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass

NEURODRAW = (sys.executable, "-P", "-m", "neurodraw.cli")
# A small process in between, since a child starts with its parent's peak memory.
WATCHER = """
import json, os, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds = time.perf_counter() - began
if os.name == "nt":
    print(json.dumps([seconds, float("nan")]))
else:
    import resource
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([seconds, used.ru_utime + used.ru_stime, megabytes]))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float | None = None
    """A process's peak."""
    stall: float | None = None
    """The longest time in which a window did not answer."""

    def __str__(self):
        return f"{self.seconds:.2f} s" + (f", {self.megabytes:.0f} MB" if self.megabytes else "")


def cost_of(work):
    began, used = time.perf_counter(), time.process_time()
    work()
    return Cost(time.perf_counter() - began, time.process_time() - used)


def cost_of_process(*words):
    """From the start of the program to its end."""
    done = subprocess.run([sys.executable, "-c", WATCHER, *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Cost(*json.loads(done.stdout))
