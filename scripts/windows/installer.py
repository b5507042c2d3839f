"""Build the Windows installer. Run it through `build`, which brings its tools."""

import argparse
import sys
import tomllib
from pathlib import Path, PureWindowsPath
from shutil import copy

import licences
from PIL import Image
from runtime import CHECKOUT, WORK, assemble, run

HERE = Path(__file__).resolve().parent
MOST_MEGABYTES = 250
SIDE_PIXELS = (328, 628)
"""Of the picture on the last page."""
PYC = len("__pycache__\\.cpython-311c.1234567890123")
"""What Python adds to a source's path while it writes the compiled file."""


def build() -> Path:
    version = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    folder, output = WORK / "files", CHECKOUT / "dist" / f"Neurodraw-{version}-setup.exe"
    assemble(folder)
    licences.gather(folder)
    copy(HERE / "user_path.py", folder / "runtime")
    _draw_pictures(folder / "runtime" / "neurodraw.ico", WORK / "side.bmp")
    files = [path for path in folder.rglob("*") if path.is_file()]
    (WORK / "removal.nsh").write_text(removal(folder), "utf-8")
    output.parent.mkdir(exist_ok=True)
    settings = {
        "VERSION": version,
        "FILES": folder,
        "REMOVAL": WORK / "removal.nsh",
        "MUI_WELCOMEFINISHPAGE_BITMAP": WORK / "side.bmp",
        "OUTPUT": output,
        "KILOBYTES": sum(path.stat().st_size for path in files) // 1024,
        "LONGEST_PATH": max(
            len(str(path.relative_to(folder))) + PYC * (path.suffix == ".py") for path in files
        ),
    }
    defines = [f"-D{name}={value}" for name, value in settings.items()]
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "installer.nsi")
    return output


def removal(folder: Path) -> str:
    """NSIS commands that delete these very files, and each folder only if nothing else is in it."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = "$INSTDIR\\" + str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        if path.is_file():
            lines.append(f'Delete "{name}"')
            continue
        if any(path.glob("*.py")):
            lines.append(f'RMDir /r "{name}\\__pycache__"')
        lines.append(f'RMDir "{name}"')
    return "\n".join(lines)


def _draw_pictures(icon: Path, side: Path) -> None:
    drawing, picture = CHECKOUT / "resources" / "icons" / "neurodraw.svg", WORK / "icon.png"
    run("resvg", "--width", "256", drawing, picture)
    image = Image.open(picture)
    image.save(icon)
    panel = Image.new("RGB", SIDE_PIXELS, image.getpixel((128, 8)))
    panel.paste(image, ((panel.width - 256) // 2, panel.height // 4), image)
    panel.save(side)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/windows/build", description="Build the Windows installer.")
    parser.add_argument(
        "--for-tests", action="store_true", help="make only its Python, with the tests' packages"
    )
    arguments = parser.parse_args()
    if arguments.for_tests:
        assemble(WORK / "tests", "[test]")
        return
    output = build()
    megabytes = output.stat().st_size / 1e6
    print(f"{output.relative_to(CHECKOUT)}: {megabytes:.0f} MB")
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"That is more than the limit of {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
