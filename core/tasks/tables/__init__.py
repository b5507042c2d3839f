"""Tables as people save them, read into typed columns. Importing these modules imports Polars."""

import importlib
import sys
import threading


def _load_polars_on_a_lasting_thread() -> None:
    """On Windows Polars uses mimalloc, which crashes new threads once the one that loaded it has ended."""
    loaded = threading.Event()

    def load_and_stay() -> None:
        try:
            importlib.import_module("polars")
        finally:
            loaded.set()
        threading.Event().wait()

    threading.Thread(target=load_and_stay, name="neurodraw-polars", daemon=True).start()
    loaded.wait()


if sys.platform == "win32":
    _load_polars_on_a_lasting_thread()
