import os

import pytest

from neurodraw.core.tasks import tables


@pytest.mark.parametrize("avx2", [True, False])
def test_polars_usual_build_is_preferred_only_where_it_can_run(avx2, monkeypatch):
    monkeypatch.setattr(tables, "__cpu_features__", {"AVX2": avx2, "FMA3": True})
    monkeypatch.delenv("POLARS_PREFER_PKG", raising=False)
    tables._prefer_the_faster_polars()
    assert os.environ.pop("POLARS_PREFER_PKG", None) == ("32" if avx2 else None)
