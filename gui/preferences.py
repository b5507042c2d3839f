"""What the application remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings

MOST_RECENT_FILES = 10


def settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "neurodraw", "neurodraw")


def flag(name: str, default: bool) -> bool:
    return bool(settings().value(name, default, bool))


def recent_files() -> list[Path]:
    names = settings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_files()]))[:MOST_RECENT_FILES]
    settings().setValue("recent", [str(each) for each in paths])


def last_folder() -> Path:
    return next((path.parent for path in recent_files() if path.parent.is_dir()), Path.cwd())
