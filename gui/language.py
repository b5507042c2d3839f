"""The language of the window, through Qt's translators."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from neurodraw.core.messages import use_translator
from neurodraw.gui import preferences
from neurodraw.resources import ROOT

LANGUAGES = {"en": "English", "ru": "Русский"}
TRANSLATIONS = ROOT / "translations"

_code = "en"
_installed: list[QTranslator] = []


def current() -> str:
    return _code


def preferred() -> str:
    code = preferences.settings().value("language", QLocale.system().name()[:2])
    return code if isinstance(code, str) and code in LANGUAGES else "en"


def install(code: str) -> None:
    """Widgets that exist keep their texts; the window rebuilds its own."""
    global _code
    _code = code
    QLocale.setDefault(QLocale(code))
    while _installed:
        QCoreApplication.removeTranslator(_installed.pop())
    qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    for name, folder in ((f"qtbase_{code}", qt_folder), (f"neurodraw_{code}", str(TRANSLATIONS))):
        translator = QTranslator()
        if translator.load(name, folder):
            QCoreApplication.installTranslator(translator)
            _installed.append(translator)
    use_translator(_translate if code != "en" else str)


def _translate(text: str) -> str:
    return QCoreApplication.translate("neurodraw", text)
