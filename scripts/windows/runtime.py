"""A Python for Windows with Neurodraw in it, put together without running anything of Windows."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from importlib.resources import files
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
WORK = CHECKOUT / "build" / "windows"
CONDA = WORK / "conda"

PYTHON = "3.11"
QT = "PySide6-Essentials<6.10"
"""A newer Qt needs a part of Windows that Wine 10 lacks, so it could not be tested."""
CONDA_FILES = {
    "python": ("python*.exe", "python*.dll", "DLLs", "Lib"),
    "vc14_runtime": ("vcruntime140*.dll", "msvcp140*.dll"),
    "bzip2": ("Library/bin/libbz2.dll",),
    "libexpat": ("Library/bin/libexpat.dll",),
    "libffi": ("Library/bin/ffi-*.dll",),
    "liblzma": ("Library/bin/liblzma.dll",),
    "libsqlite": ("Library/bin/sqlite3.dll",),
    "libzlib": ("Library/bin/zlib.dll",),
    "openssl": ("Library/bin/libcrypto*.dll", "Library/bin/libssl*.dll"),
}
"""What is taken from each package. It all goes beside python.exe, where Windows looks first."""
UNUSED = (
    "DLLs/_tkinter.pyd",
    "DLLs/*test*.pyd",
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo", "venv")),
    "**/__pycache__",
    "Lib/site-packages/bin",
    "Lib/site-packages/*.dist-info/direct_url.json",  # It names a folder of the computer that builds.
    "Lib/site-packages/*polars_runtime_32*",  # 55 MB too many. Its other build runs on any processor.
    "Lib/site-packages/onnx/backend/test",
    "Lib/site-packages/pyqtgraph/examples",
    *(f"Lib/site-packages/{name}/**/tests" for name in ("numba", "numpy", "scipy")),
    "Lib/site-packages/**/*.lib",
)
QT_MODULES = ("Core", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Test", "Widgets")
QT_FILES = (
    *(name for module in QT_MODULES for name in (f"Qt{module}.pyd", f"Qt6{module}.dll")),
    *(
        "*.py",
        "support/*.py",
        "pyside6.abi3.dll",
        "msvcp140*.dll",
        "vcruntime140*.dll",
        "translations/qtbase_*",
    ),
    *(f"plugins/{kind}/*" for kind in ("iconengines", "imageformats", "platforms", "styles")),
)
"""The rest of Qt is three quarters of it."""


def run(*words: str | Path) -> None:
    subprocess.run(words, check=True)


def assemble(folder: Path, extras: str = "") -> None:
    """Make `folder` hold Python in `runtime`, and `neurodraw.exe` alone in `command`, fit for a PATH."""
    shutil.rmtree(folder, ignore_errors=True)
    _copy_python(folder / "runtime")
    _install_neurodraw(site_packages(folder), extras)
    _trim(folder)
    _write_command(folder / "command")


def site_packages(folder: Path) -> Path:
    return folder / "runtime" / "Lib" / "site-packages"


def conda_record(package: str) -> dict[str, str]:
    (record,) = CONDA.glob(f"conda-meta/{package}-[0-9]*.json")
    return json.loads(record.read_bytes())


def _copy_python(runtime: Path) -> None:
    shutil.rmtree(CONDA, ignore_errors=True)
    place = ("--platform", "win-64", "--prefix", CONDA, "--channel", "conda-forge")
    run("micromamba", "create", "--quiet", "--yes", *place, f"python={PYTHON}")
    runtime.mkdir(parents=True)
    for patterns in CONDA_FILES.values():
        for pattern in patterns:
            if not (paths := list(CONDA.glob(pattern))):
                sys.exit(f"conda-forge's Python no longer has {pattern}.")
            for path in paths:
                (shutil.copytree if path.is_dir() else shutil.copy2)(path, runtime / path.name)
    # With this file Python ignores PYTHONPATH, the registry, and the packages of the user's own Python.
    (runtime / f"python{PYTHON.replace('.', '')}._pth").write_text("DLLs\nLib\nLib\\site-packages\n")


def _install_neurodraw(target: Path, extras: str) -> None:
    wheels = WORK / "wheel"
    shutil.rmtree(wheels, ignore_errors=True)
    run("uv", "build", "--quiet", "--python", sys.executable, "--out-dir", wheels, CHECKOUT)
    (wheel,) = wheels.glob("*.whl")
    # Unlike pip, uv also chooses a package's dependencies for the system that it installs for.
    windows = ("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON)
    options = ("--quiet", "--python", sys.executable, "--only-binary", ":all:", "--target", target)
    # pip is for those who add torch.
    run("uv", "pip", "install", *options, *windows, f"{wheel}{extras}", QT, "pip")


def _trim(folder: Path) -> None:
    qt = site_packages(folder) / "PySide6"
    needed = {path for pattern in QT_FILES for path in qt.glob(pattern)}
    needed |= {parent for path in needed for parent in path.parents}
    unused = {path for pattern in UNUSED for path in (folder / "runtime").glob(pattern)}
    for path in sorted(unused | set(qt.rglob("*")) - needed, reverse=True):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _write_command(folder: Path) -> None:
    """As pip would, but with a path that holds wherever the user installs."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.writestr("__main__.py", "from neurodraw.cli.main import main\nraise SystemExit(main())\n")
    launcher = files("distlib").joinpath("t64.exe").read_bytes()
    folder.mkdir()
    shebang = b"#!<launcher_dir>\\..\\runtime\\python.exe\r\n"
    (folder / "neurodraw.exe").write_bytes(launcher + shebang + script.getvalue())
