"""How to add an optional part to this very installation, whether pip, pipx or uv made it."""

import re
import sys
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

EXTRAS = {
    "cluster": ["distributed>=2025.1"],
    "cuda": ["cuda-bindings>=13,<14", "nvidia-cuda-nvrtc>=13,<14"],
    "gpu": ["torch>=2.11,<3"],
    "sklearn": ["scikit-learn>=1.6"],
}
"""As in pyproject.toml, which is not installed; a test holds them equal."""


def is_installed(extra: str) -> bool:
    return all(any(distributions(name=re.split("[<>=]", package)[0])) for package in EXTRAS[extra])


def install_command(extra: str) -> str:
    """It names the extra's own packages: on PyPI, `neurodraw[extra]` could be a stranger's."""
    packages = " ".join(f'"{package}"' for package in EXTRAS[extra])
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject {Path(sys.prefix).name} {packages}"
    python = sys.executable.replace("pythonw.exe", "python.exe")  # pythonw would show nothing.
    python = f'"{python}"' if " " in python else python
    if find_spec("pip"):
        return f"{python} -m pip install {packages}"
    return f"uv pip install --python {python} {packages}"
