"""The licence of everything that the installer ships, gathered in one folder."""

import re
import sys
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

from runtime import CONDA_FILES, conda_record, site_packages

LICENCE_FILE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
OPENABLE = (".txt", ".rtf", ".docx")
GNU_LICENCES = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]
QT_PACKAGES = ("pyside6_essentials", "shiboken6")
"""Their wheels offer the LGPL without its text."""
WITHOUT_A_TEXT = ("libsqlite",)
"""It is in the public domain."""
INTRODUCTION = """\
Neurodraw is made with the programs and libraries below. Each has a folder here with its licence.

Qt and Qt for Python (PySide6, Shiboken6) are used, unchanged, under the GNU LGPL, version 3. You may
replace them: they are in runtime\\Lib\\site-packages. The Qt Company publishes their source at
https://download.qt.io/official_releases/, and the notices of their own parts at
https://doc.qt.io/qt-6/licenses-used-in-qt.html.

"""


def gather(folder: Path) -> None:
    texts: dict[str, list[Path]] = {}
    # The command's launcher comes from distlib.
    for package in [*distributions(path=[str(site_packages(folder))]), distribution("distlib")]:
        texts[f"{package.name} {package.version}"] = _of_wheel(package)
    for name in CONDA_FILES.keys() - WITHOUT_A_TEXT:
        record = conda_record(name)
        texts[f"{name} {record['version']}"] = list(
            Path(record["extracted_package_dir"]).glob("info/licenses/*")
        )
    for title, paths in texts.items():
        if not paths:
            sys.exit(f"{title} comes without the text of its licence.")
        target = folder / "licences" / title
        target.mkdir(parents=True)
        for path in paths:
            # Some packages have many files of one name, and Windows opens only what ends in a known way.
            name = (
                f"{path.parent.name}-{path.name}"
                if [p.name for p in paths].count(path.name) > 1
                else path.name
            )
            with (target / (name if path.suffix.lower() in OPENABLE else f"{name}.txt")).open("ab") as file:
                file.write(path.read_bytes())
    listing = "\n".join(sorted(texts, key=str.lower))
    (folder / "licences" / "README.txt").write_text(f"{INTRODUCTION}{listing}\n", "utf-8", newline="\r\n")


def _of_wheel(package: Distribution) -> list[Path]:
    if package.name.lower().replace("-", "_") in QT_PACKAGES:
        return GNU_LICENCES
    own = [file for file in package.files or () if file.parts[0].endswith(".dist-info")]
    return [Path(file.locate()) for file in own if LICENCE_FILE.search(str(file))]
