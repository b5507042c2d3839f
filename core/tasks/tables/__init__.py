"""Tables as people save them, read into typed columns. Importing these modules imports Polars."""

import importlib
import os
import sys
import threading

from numpy._core._multiarray_umath import __cpu_features__


def _prefer_the_faster_polars() -> None:
    """Polars takes its build for old processors wherever that is installed, and reads at half the speed."""
    if __cpu_features__.get("AVX2") and __cpu_features__.get("FMA3"):
        os.environ.setdefault("POLARS_PREFER_PKG", "32")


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


_prefer_the_faster_polars()
if sys.platform == "win32":
    _load_polars_on_a_lasting_thread()
